#include <QJsonArray>
#include <QSettings>
#include <csignal>
#include "compute/analysis/burn_verdict.hpp"
#include "tests/support/program.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/charts/plot.hpp"
#include "ui/pages/burn/burn_page.hpp"

namespace gpulab::test {

class BurnTest : public DeviceSuite {
  Q_OBJECT
 public:
  using DeviceSuite::DeviceSuite;

 private:
  Ended burn(const QString& options) const { return gpulab("burn " + options, !on_gpu()); }

  /// Sends a signal once the log is on disk.
  std::pair<Ended, BurnLog> disturbed(int signal, bool to_the_engine) const {
    const QString path = scratch_path("disturbed.json");
    QFile::remove(path);
    QProcess process;
    launch(process, "burn --seconds 50 --json disturbed.json", !on_gpu());
    WindowDriver::wait_until([&] { return QFile::exists(path); });
    kill(static_cast<pid_t>(to_the_engine ? engines_of(process.processId()).at(0) : process.processId()),
         signal);
    const Ended ended = wait_for(process);
    return {ended, read_burn_log(path.toStdString())};
  }

 private slots:
  void a_sound_device_passes() {
    const Ended ended = burn("--seconds 2 --json -");
    const QJsonObject json = ended.json();
    QCOMPARE(ended.code, 0);
    COMPARE_TEXT(json["verdict"].toString(), "pass");
    QVERIFY(json["seconds"].toDouble() >= 2 && json["checks"].toInt() > 10 && json["errors"] == 0);
    COMPARE_TEXT(json["devices"][0]["device"].toString(), text_of(device()));
    QVERIFY(json["devices"][0]["memory_bytes"].toDouble() > 0);
  }

  void planted_bits_fail_it_with_their_place_and_time() {
    const Ended ended = burn("--seconds 1 --self-test");
    QCOMPARE(ended.code, 1);
    VERIFY_CONTAINS(ended.out, QRegularExpression("^Fail: .*\n.*on purpose"));
    VERIFY_CONTAINS(ended.out,
                    QRegularExpression("s +a product differs from the first: .* bits 0x10 at byte 4,096"));
    VERIFY_CONTAINS(ended.out, QRegularExpression(
                                   "s +block 0 of the memory .*: 1 word, such as bits 0x10 at byte 4,096"));
  }

  void its_log_outlasts_a_stop_and_a_death() {
    const auto [stopped, short_log] = disturbed(SIGINT, false);
    QVERIFY(stopped.code == 130 && burn_verdict(short_log).grade == Grade::Warn &&
            burn_verdict(short_log).checks > 0);
    const auto [lost, cut_log] = disturbed(SIGKILL, true);
    QVERIFY(lost.code == 1 && burn_verdict(cut_log).grade == Grade::Fail);
    VERIFY_CONTAINS(lost.out, "the engine ");
    VERIFY_CONTAINS(burn_verdict(disturbed(SIGKILL, false).second).causes.back(), "went down");
  }

  void bad_options_are_refused() {
    QCOMPARE(burn("--seconds 0").code, 2);
    QCOMPARE(burn("--json missing/log.json").code, 2);
    QCOMPARE(gpulab("burn --device cuda:0").code, 3);
  }

  void a_saved_log_of_version_1_opens_whole() {
    const BurnLog log = read_burn_log(data_path("burn-v1.json").toStdString());
    COMPARE_TEXT(burn_json(log), read_whole(data_path("burn-v1.json")));
    VERIFY_CONTAINS(thrown_by([] { read_burn_log(data_path("lesson-v1.json").toStdString()); }),
                    "not a burn-in's log");
  }

  void the_window_draws_it_and_has_it_after_a_restart() {
    QSettings().clear();
    const QString name = "burn " + text_of(device());
    {
      WindowDriver driver(name);
      driver.go_to("Burn-in");
      driver.screenshot("burn-empty");
      if (!on_gpu()) driver.choose("burn_devices", "the CPU");
      driver.click("burn_start");
      driver.wait_until([&] {
        const auto* plot = driver.window.findChild<Plot*>("burn_chart");
        return plot != nullptr && plot->plot().curves.at(0).points.size() >= 5;
      });
      VERIFY_CONTAINS(driver.answer(), "Burning in…. 0 errors in");
      QCOMPARE(driver.window.findChild<Plot*>("burn_chart4") != nullptr, on_gpu());
      driver.screenshot("burn-running");
      driver.press(Qt::Key_Escape);
      AWAIT_TEXT(driver.answer(), "Unfinished: no error");
    }
    WindowDriver later(name);
    later.go_to("Burn-in");
    VERIFY_CONTAINS(later.answer(), "stopped after");
    later.screenshot("burn-stopped");
  }
};

GPULAB_DEVICE_SUITE(BurnTest, "burn");

}  // namespace gpulab::test

#include "burn_test.moc"
