// The first five minutes of each of the window's three users, and the states that anyone can land in, in
// light and in dark. docs/take-pictures keeps some of the pictures for the manual.
#include <QListWidget>
#include <QSettings>
#include <QSlider>
#include <QTextBrowser>

#include <QStatusBar>
#include "compute/client/recorded.hpp"
#include "compute/core/stopwatch.hpp"
#include "compute/formats/npy.hpp"
#include "tests/support/direct_run.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/charts/bar_chart.hpp"
#include "ui/pages/overview/pictures_card.hpp"

namespace gpulab::test {

class TourTest : public DeviceSuite {
  Q_OBJECT
 public:
  using DeviceSuite::DeviceSuite;

 private:
  void begin(const WindowDriver& driver) const {
    if (!on_gpu()) driver.choose("device", "CPU only");
  }

  /// Whatever is on show, the window stays the size of the screen.
  static void look(WindowDriver& driver, const QString& name) {
    driver.screenshot(QString("tour-%1-%2").arg(name, QTest::currentDataTag()));
    QCOMPARE(driver.window.size(), WindowDriver::screen_size());
  }

  static void in_both_themes() {
    QTest::addColumn<bool>("dark");
    QTest::newRow("light") << false;
    QTest::newRow("dark") << true;
  }

  /// Of the window, what a side's picture covers.
  static double share_of(const WindowDriver& driver, const QString& view) {
    const Layout& layout = driver.comparison()->layout;
    const QSizeF drawn =
        QSizeF(layout.width, layout.height)
            .scaled(driver.find<QWidget>(view)->size().shrunkBy(QMargins() + 2), Qt::KeepAspectRatio);
    return drawn.width() * drawn.height() / (driver.window.width() * driver.window.height());
  }

 private slots:
  void init() {
    QSettings().clear();
    Preferences preferences;
    preferences.theme = QTest::currentDataTag() == QByteArray("dark") ? Theme::Dark : Theme::Light;
    preferences.save();
  }

  void cleanup() {
    QSettings().clear();
    apply_theme(Theme::System);
  }

  void one_click_gives_a_whole_result_data() { in_both_themes(); }
  void one_click_gives_a_whole_result() {
    QFETCH(const bool, dark);
    if (on_gpu() == machine().environment().gpus.empty())
      QSKIP("the first click takes the GPU where there is one");
    WindowDriver driver({}, WindowDriver::Start::AsItOpens);
    QCOMPARE(driver.window.palette().window().color().lightness() < 128, dark);
    look(driver, "gallery");
    driver.run_to_the_end("first_run");
    AWAIT_TEXT(driver.text("qualifiers"), "The results agree to the last bits");
    look(driver, "overview");
    VERIFY_CONTAINS(driver.text("headline"), on_gpu() ? "The GPU" : "than one plain thread");
    const bool recorded = QFile::exists(":/outputs/hue-images.json");
    COMPARE_TEXT(driver.text("map_title"), on_gpu() || recorded ? "CPU − GPU" : "Difference");
    VERIFY_CONTAINS(driver.text("after_title"), on_gpu()   ? "on the GPU"
                                                : recorded ? "on a recorded H"
                                                           : "on the CPU");
    VERIFY_CONTAINS(driver.text("pictures_caption"), "of the values differ, by rounding");
    const auto* pictures = driver.find<PicturesCard>();
    QCOMPARE_GT(pictures->comparison()->map.differing_pixels, 512 * 768 / 20);
    for (const char* part : {"before_picture", "after_picture", "map_picture", "time_chart", "why"}) {
      const auto* widget = driver.find<QWidget>(part);
      const auto* stage = driver.find<Stage>();
      QVERIFY2(widget->isVisible() &&
                   stage->rect().contains(QRect(widget->mapTo(stage, QPoint()), widget->size())),
               part);
    }

    // Another shift is another problem, which the recording does not answer.
    const Tensor before = pictures->comparison()->right.values;
    QTest::keyClick(driver.find<QSlider>("delta_slider"), Qt::Key_PageUp);
    AWAIT_TEXT(driver.text("pictures_caption"), QRegularExpression("Preview of .* by rounding"));
    QVERIFY(!pictures->comparison()->right.values.same_bits(before));
    COMPARE_TEXT(driver.text("after_title"), on_gpu() ? "After, on the GPU" : "After, on the CPU");
    VERIFY_CONTAINS(driver.text("needs"), "Changed since the times on show");
    look(driver, "slider");
    driver.click("all_figures");
    look(driver, "figures");
  }

  void an_engineer_measures_a_workstation_data() { in_both_themes(); }
  void an_engineer_measures_a_workstation() {
    QFETCH(const bool, dark);
    WindowDriver driver;
    begin(driver);
    look(driver, "form");
    driver.choose_workload("axpy");
    driver.type("budget", "0.01");
    driver.go_to("Scaling");
    QTRY_COMPARE(driver.find<QComboBox>("sweep_key")->currentData(), "n");
    driver.find<QLineEdit>("sweep_values")
        ->setText(on_gpu() ? "2^10,2^13,2^16,2^19,2^22,2^25" : "2^10,2^14,2^18");
    driver.run_to_the_end("sweep");
    VERIFY_CONTAINS(driver.text("headline"), on_gpu() ? "GPU" : "The time goes from");
    look(driver, "sweep");
    driver.go_to("Roofline");
    AWAIT_TEXT(driver.roofline_words(), text_of(variant("tuned")));
    look(driver, "roofline");
    for (const QString page : {"Breakdown", "Monitor", "Devices", "Check-up"}) {
      driver.go_to(page);
      look(driver, page.toLower());
    }
    if (dark) return;
    const Stopwatch checking;
    driver.run_to_the_end("start_check");
    AWAIT_TEXT(driver.text("qualifiers"), QRegularExpression("^\\d+ passed"));
    qInfo("the check took %.1f s: %s", checking.seconds(), qUtf8Printable(driver.answer()));
    QVERIFY(!driver.answer().contains("fail"));
    look(driver, "checked");
    VERIFY_CONTAINS(driver.export_to({"Table", "Markdown"}, "suite.md"), "float64");
  }

  void someone_looks_for_a_difference_data() { in_both_themes(); }
  void someone_looks_for_a_difference() {
    WindowDriver driver;
    begin(driver);
    driver.type("budget", "0.02");
    driver.run_to_the_end();
    driver.click("inspect");
    AWAIT_TEXT(driver.text("headline"), "This is last-bit rounding");
    look(driver, "differences");
    QCOMPARE_GE(share_of(driver, "left_view") + share_of(driver, "right_view"), 0.3);

    // The same picture from another program, which gets its two left columns wrong.
    const Tensor& ours = driver.comparison()->right.values;
    Tensor theirs(ours.spec());
    for (std::int64_t i = 0; i < theirs.elements(); ++i)
      theirs.data<float>()[i] = ours.data<float>()[i] * (i / 3 % 768 < 2 ? 0.5F : 1);
    write_npy(scratch_path("gpu.npy").toStdString(), theirs);
    write_npy(scratch_path("cpu.npy").toStdString(), driver.comparison()->left.values);
    driver.drop({scratch_path("gpu.npy"), scratch_path("cpu.npy")});
    AWAIT_TEXT(driver.text("headline"), "a real fault");
    look(driver, "fault");
    const DifferenceMap& map = driver.comparison()->map;
    QVERIFY(map.faint_up_to > 0 && map.faint_up_to < 1e-6 && map.bright_from > 1e-3);
    const QImage& drawn = map.pyramid.levels.front();
    for (int x = 0; x < drawn.width(); ++x)
      QCOMPARE(drawn.pixelIndex(x, 100) > DifferenceMap::brightest_faint, x < 2);

    driver.click("fill_map");
    QVERIFY(!driver.find<QWidget>("left_view")->isVisible());
    QTRY_VERIFY(share_of(driver, "map_view") > 0.4);
    look(driver, "filled");
    driver.click("fill_map");
    driver.click("worst");
    look(driver, "probe");
    driver.choose("view", "Wipe");
    look(driver, "wipe");
    driver.click("show_history");
    QCOMPARE(driver.rows("history").rowCount(), 2);
    look(driver, "history");
    driver.press(Qt::Key_Escape);
    QVERIFY(!driver.find<QWidget>("history")->isVisible());
  }

  void a_lecturer_shows_a_card_data() { in_both_themes(); }
  void a_lecturer_shows_a_card() {
    WindowDriver driver;
    const QString suite = recorded_files().at(0).path;
    driver.window.open({suite});
    AWAIT_TEXT(driver.text("qualifiers"), "passed");
    look(driver, "recorded-suite");
    driver.go_to("Overview");
    VERIFY_CONTAINS(driver.text("stamp"), "Recorded on");
    look(driver, "recorded-timings");
    driver.in_dialog([&] { driver.export_entry({"Chart", "Choose"})->trigger(); },
                     [&](QDialog& dialog) {
                       driver.find<QLineEdit>("chart_title")->setText("For Monday");
                       driver.find<QListWidget>("chart_parts")->item(0)->setCheckState(Qt::Unchecked);
                       driver.click("chart_linear");
                       driver.screenshot(QString("tour-chart-dialog-") + QTest::currentDataTag(), &dialog);
                       driver.click("chart_save");
                       driver.answer_file_dialog(
                           scratch_path(QTest::currentDataTag() + text_of(variant(".svg")).remove('/')));
                     });
    const QString chosen = scratch_path(QTest::currentDataTag() + text_of(variant(".svg")).remove('/'));
    QTRY_VERIFY(read_whole(chosen).contains("For Monday"));
    QVERIFY(read_whole(chosen).contains("GPU, tuned") && !read_whole(chosen).contains("one thread") &&
            !read_whole(chosen).contains("log scale"));

    driver.window.open({suite.section('/', 0, -2) + "/sweep-conv2d.json"});
    QTRY_COMPARE_WITH_TIMEOUT(driver.page(), "Scaling", patience_ms);
    driver.window.findChild<QStatusBar*>()->clearMessage();  // It names a temporary file.
    look(driver, "recorded-sweep");
    for (const QString page : {"Roofline", "Breakdown", "Code"}) {
      driver.go_to(page);
      look(driver, "recorded-" + page.toLower());
    }
    driver.click("with_next_step");
    AWAIT_TEXT(driver.text("next_source_time"), "faster than cuda/naive");
    look(driver, "code-beside");
    driver.click_tab("code_mode", "Write your own");
    look(driver, "editor");

    if (!on_gpu()) driver.find<QAction>("play_recorded")->trigger();
    driver.go_to("Lessons");
    look(driver, "course");
    driver.click("lesson_2");
    QTRY_VERIFY(!driver.text("lesson_title").isEmpty());
    QTRY_COMPARE_WITH_TIMEOUT(driver.text("lesson_status"), "", patience_ms);
    look(driver, "lesson");
    driver.press(Qt::Key_F5);
    driver.press(Qt::Key_Right);
    QVERIFY(!driver.text("lesson_answer").isEmpty());
    look(driver, "presenting");
    driver.press(Qt::Key_Escape);
    look(driver, "lesson-answer");
  }

  void each_state_says_what_to_do_next_data() { in_both_themes(); }
  void each_state_says_what_to_do_next() {
    WindowDriver driver;
    driver.choose_workload("planted");
    driver.go_to("Differences");
    VERIFY_CONTAINS(driver.text("differences_message"), "Drop two pictures");
    look(driver, "empty");
    driver.go_to("Overview");
    driver.choose("device", "CPU only");
    driver.choose("fault", "slow");
    driver.click("run_slow");
    driver.click("run");
    AWAIT_TEXT(driver.text("activity"), "cpu/planted");
    VERIFY_CONTAINS(driver.answer(), "Esc stops");
    look(driver, "running");
    driver.click("stop");
    AWAIT_TEXT(driver.answer(), "press Run for all of them");
    look(driver, "stopped");
    driver.choose("fault", "crash");
    driver.type("budget", "0.01");
    driver.run_to_the_end();
    VERIFY_CONTAINS(driver.text("error"), "your results are kept");
    look(driver, "failed");
    driver.in_dialog([&] { driver.find<QAction>("connect_to")->trigger(); },
                     [&](QDialog& dialog) {
                       driver.screenshot(QString("tour-connect-") + QTest::currentDataTag(), &dialog);
                       dialog.reject();
                     });
    driver.press(Qt::Key_F1);
    AWAIT_TEXT(driver.find<QTextBrowser>("manual")->toPlainText(), "Using the window");
    driver.screenshot(QString("tour-manual-") + QTest::currentDataTag(),
                      driver.find<QWidget>("manual")->window());

    MainWindow alone({"no-such-engine"});
    alone.resize(WindowDriver::screen_size());
    alone.show();
    QTRY_VERIFY(alone.findChild<QWidget*>("restart_engine")->isVisible());
    QVERIFY(alone.findChild<QWidget*>("connect_elsewhere")->isVisible());
    driver.screenshot(QString("tour-disconnected-") + QTest::currentDataTag(), &alone);
  }
};

GPULAB_DEVICE_SUITE(TourTest, "tour");

}  // namespace gpulab::test

#include "tour_test.moc"
