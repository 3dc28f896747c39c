#include <thread>

#include <pthread.h>
#include "compute/analysis/headline.hpp"
#include "compute/backends/cpu/other_load.hpp"
#include "compute/backends/cpu/team.hpp"
#include "compute/formats/results_file.hpp"
#include "tests/support/program.hpp"

namespace gpulab::test {

class BusyMachineTest : public QObject {
  Q_OBJECT

 private slots:
  void the_cpu_s_time_grows_only_with_the_load_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addRow("our threads") << "run axpy --set n=2^17 --variant cpu/tuned";
    QTest::addRow("a library's") << "run mlp --set batch=16 --set widths=256,256,256 --variant cpu/onednn";
  }

  void the_cpu_s_time_grows_only_with_the_load() {
    QFETCH(const QString, arguments);
    const auto measured = [&](const char* threads) {
      const Ended ended = gpulab(arguments + threads + " --budget 0.5 --json -");
      return ended.code == 0 ? std::optional(parse_results(ended.out.toStdString(), "its output").runs.at(0))
                             : std::nullopt;
    };
    const auto alone = measured(" --threads 1");
    if (!alone && arguments.contains("onednn")) QSKIP("oneDNN is not built");
    std::vector<std::jthread> rivals(2 * allowed_cpus().size());
    for (std::jthread& rival : rivals) {
      rival = std::jthread([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
        }
      });
    }
    const Run busy = measured("").value();
    const Measurement& m = busy.measurements.at(0);
    // A wait for a time slice would be a hundred times this.
    QVERIFY2(m.kernel->median < 5 * alone.value().measurements.at(0).kernel->median,
             qPrintable(QString::number(m.kernel->median)));
    if (!m.conditions) QSKIP("this system does not count CPU time");
    QVERIFY(m.conditions->other_cpu_load > 0.4);
    VERIFY_CONTAINS(headline(busy).warning, "other programs took");
  }

  void a_thread_that_is_still_running_counts_as_our_own() {
    std::jthread spinner([](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    });
    clockid_t clock{};
    QCOMPARE(pthread_getcpuclockid(spinner.native_handle(), &clock), 0);
    std::vector<double> missed;
    for (int i = 0; i < 41; ++i) {
      std::this_thread::sleep_for(std::chrono::microseconds(2300));
      const double counted = own_cpu_seconds();
      timespec unused{};
      clock_gettime(clock, &unused);
      missed.push_back(static_cast<double>(std::clock()) / CLOCKS_PER_SEC - counted);
    }
    QVERIFY2(median_of(missed) < 3e-4, qPrintable(QString::number(median_of(missed))));
  }

  void variants_take_turns_and_the_interval_is_of_their_rounds() {
    const Ended ended = gpulab("run axpy --set n=2^16 --budget 0.1 --json -");
    const Results results = parse_results(ended.out.toStdString(), "its output");
    for (const Measurement& m : results.runs.at(0).measurements) {
      if (!m.timed()) continue;
      std::vector<double> rounds = m.kernel->rounds;
      std::ranges::sort(rounds);
      QCOMPARE(rounds.size(), 9);
      QVERIFY(m.kernel->low <= rounds[1] && m.kernel->high >= rounds[7]);
      QCOMPARE(m.kernel->median, median_of(m.kernel->samples));
    }
  }
};

GPULAB_SUITE(BusyMachineTest, "busy_machine");

}  // namespace gpulab::test

#include "busy_machine_test.moc"
