// A benchmark: many runs in one window. It prints memory and stalls, and asserts only that all runs are
// there. GPULAB_SOAK_RUNS says how many.

#include <QSettings>

#include "compute/core/stopwatch.hpp"
#include "tests/ui/window_driver.hpp"

namespace gpulab::test {

class SoakBenchmark : public QObject {
  Q_OBJECT

 private slots:
  void many_runs_in_one_window() {
    QSettings().clear();
    const int runs = std::max(qEnvironmentVariableIntValue("GPULAB_SOAK_RUNS"), 10);
    WindowDriver driver;
    driver.choose_workload("reduce");
    driver.type("n", "2^18");
    driver.type("budget", "0.01");
    Stopwatch since_tick;
    double longest_stall = 0;
    QTimer ticks;
    connect(&ticks, &QTimer::timeout, this, [&] {
      longest_stall = std::max(longest_stall, since_tick.seconds());
      since_tick.restart();
    });
    ticks.start(5);
    for (int run = 1; run <= runs; ++run) {
      driver.run_to_the_end();
      if (run % (runs / 5) != 0) continue;
      const QByteArray status = read_whole("/proc/self/status").simplified();
      qInfo("after %d runs: %s kB resident, longest stall %.0f ms, %s", run,
            status.mid(status.indexOf("VmRSS:")).split(' ').at(1).constData(),
            1e3 * std::exchange(longest_stall, 0), qPrintable(driver.text("gpu_line")));
    }
    QCOMPARE(driver.rows("history").rowCount(), runs);
  }
};

GPULAB_SUITE(SoakBenchmark, "soak_benchmark");

}  // namespace gpulab::test

#include "soak_benchmark_test.moc"
