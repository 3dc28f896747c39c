// A benchmark: many runs in one window. It prints memory and stalls, and asserts only that all runs are
// there. GPULAB_SOAK_RUNS says how many.

#include <QSettings>

#include "compute/core/stopwatch.hpp"
#include "tests/app/program.hpp"
#include "tests/ui/window_driver.hpp"

namespace gpulab::test {

class SoakBenchmark : public QObject {
  Q_OBJECT

  static int resident_kb(qint64 process) {
    const QByteArray status = read_whole(QString("/proc/%1/status").arg(process)).simplified();
    return status.mid(status.indexOf("VmRSS:")).split(' ').at(1).toInt();
  }

 private slots:
  void many_runs_in_one_window() {
    QSettings().clear();
    const int runs = std::max(qEnvironmentVariableIntValue("GPULAB_SOAK_RUNS"), 10);
    WindowDriver driver;
    driver.choose_workload("reduce");
    driver.type("n", "2^18");
    driver.type("budget", "0.01");
    // That leaves a tuned kernel on each side and a library's.
    for (const char* variant : {"cpu/simple", "cuda/naive", "cuda/shared"})
      driver.find<QAbstractButton>(variant)->setChecked(false);
    const qint64 window = QCoreApplication::applicationPid();
    const qint64 engine = engines_of(window).at(0);
    Stopwatch since_tick;
    int run = 1;
    // Seconds, and the run that it fell in.
    std::pair<double, int> longest_stall;
    QTimer ticks;
    connect(&ticks, &QTimer::timeout, this, [&] {
      longest_stall = std::max(longest_stall, {since_tick.seconds(), run});
      since_tick.restart();
    });
    ticks.start(5);
    for (; run <= runs; ++run) {
      driver.run_to_the_end();
      if (run != 1 && run % (runs / 10) != 0) continue;
      const auto [stall, in_run] = std::exchange(longest_stall, {});
      qInfo("after %d runs: window %d kB, engine %d kB, longest stall %.0f ms in run %d, %s", run,
            resident_kb(window), resident_kb(engine), 1e3 * stall, in_run,
            qPrintable(driver.text("gpu_line")));
    }
    QCOMPARE(driver.rows("history").rowCount(), runs);
  }
};

GPULAB_SUITE(SoakBenchmark, "soak_benchmark");

}  // namespace gpulab::test

#include "soak_benchmark_test.moc"
