#include <QApplication>
#include <QClipboard>
#include <QSettings>
#include <QSlider>

#include "tests/support/direct_run.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/charts/bar_chart.hpp"

namespace gpulab::test {
namespace {

QString red_picture(const QString& name) {
  QImage image(30, 20, QImage::Format_ARGB32);
  image.fill(QColor(255, 0, 0, 128));
  image.save(scratch_path(name), "png");
  return scratch_path(name);
}

void choose_planted(const WindowDriver& driver, const QString& fault) {
  driver.choose("device", "CPU only");
  driver.choose_workload("planted");
  driver.choose("fault", fault);
  driver.click("cpu/coarse");
  driver.type("budget", "0.01");
}

}  // namespace

/// A newcomer's way through the window.
class WalkthroughTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private:
  void choose_device(const WindowDriver& driver) const {
    if (!on_gpu()) driver.choose("device", "CPU only");
  }

 private slots:
  void init() { QSettings().clear(); }

  void the_classic_preset_is_identical_and_offers_a_pair_that_differs() {
    WindowDriver driver;
    QCOMPARE(driver.text("machine").startsWith("Running on the CPU: "), machine().environment().gpus.empty());
    VERIFY_CONTAINS(driver.text("timings_empty"), "Press Run");
    choose_device(driver);
    driver.choose("preset", "quick");
    driver.run_to_the_end();
    VERIFY_CONTAINS(driver.text("headline"), on_gpu() ? "The GPU's kernel is" : "than one plain thread");
    AWAIT_TEXT(driver.text("qualifiers"), "The results are identical");
    driver.screenshot("identical");
    const int variants = on_gpu() ? 7 : 3;
    QCOMPARE(driver.rows("table").rowCount(), variants);
    const auto& rows = driver.find<BarChart>("time_chart")->bars().rows;
    QCOMPARE(std::ranges::count_if(
                 rows, [](const BarRow& row) { return !row.bars.empty() && !row.verdict.isEmpty(); }),
             variants);

    driver.go_to("Differences");
    AWAIT_TEXT(driver.answer(), "The two are identical. Identical: all 3,145,728 values");
    COMPARE_TEXT(driver.find<QWidget>("map_view")->accessibleDescription(), "identical");
    driver.screenshot("identical-differences");
    driver.click("other_side");
    AWAIT_TEXT(driver.answer(), "values differ");
    QVERIFY(!driver.answer().contains("identical", Qt::CaseInsensitive));
    QVERIFY(driver.comparison()->map.differing_pixels > 0);
    VERIFY_CONTAINS(driver.find<QWidget>("map_legend")->accessibleName(), QRegularExpression("\\d levels?"));
  }

  void the_slider_updates_the_pictures_live() {
    WindowDriver driver;
    choose_device(driver);
    driver.window.open({red_picture("red.png")});
    driver.go_to("Differences");
    QTRY_VERIFY_WITH_TIMEOUT(
        driver.text("difference_source").contains(QRegularExpression("1x20x30 .*Hue shift.*: 0.1")),
        patience_ms);
    // A preview of the built-in picture, on the CPU alone, may come first.
    QTRY_VERIFY_WITH_TIMEOUT(
        driver.comparison() != nullptr && driver.comparison()->choice.right.starts_with(variant("tuned")),
        patience_ms);

    auto* slider = driver.find<QSlider>("live_slider");
    const QPoint handle(slider->width() * 55 / 100, slider->height() / 2);
    QTest::mousePress(slider, Qt::LeftButton, {}, handle);
    for (int step = 1; step <= 3; ++step) {
      QTest::mouseMove(slider, handle - QPoint(slider->width() * step / 12, 0));
      const double delta = slider->value() / 1000.0;
      QVERIFY(delta < 0.1);
      QTRY_COMPARE_WITH_TIMEOUT(driver.text("difference_source").section(": ", -1).toDouble(), delta,
                                patience_ms);
    }
    QVERIFY(driver.comparison()->right.values.at(2) >
            0);  // Red has turned towards blue, with the button still down.
    QTest::mouseRelease(slider, Qt::LeftButton, {}, handle);
    QTRY_COMPARE_WITH_TIMEOUT(std::ssize(driver.comparison()->subject->sources), on_gpu() ? 8 : 4,
                              patience_ms);
    QCOMPARE(driver.rows("history").rowCount(), 0);
  }

  void a_picture_is_opened_turned_and_saved() {
    WindowDriver driver;
    choose_device(driver);
    driver.choose("preset", "quick");
    driver.answer_file_dialog(red_picture("<b>mine.png"));
    driver.click("open_images");
    QTRY_COMPARE(driver.find<QLineEdit>("width")->text(), "30");
    QVERIFY(!driver.find<QLineEdit>("width")->isEnabled());
    driver.type("delta", "0.25");
    driver.type("budget", "0.01");
    driver.run_to_the_end();
    VERIFY_CONTAINS(driver.rows("history").index(0, 0).data(Qt::ToolTipRole).toString(), "&lt;b&gt;mine.png");
    driver.go_to("Differences");
    driver.wait_until([&] { return driver.comparison() != nullptr; });
    const QString saved = scratch_path(text_of(device()) + " turned");
    driver.activate();
    driver.answer_file_dialog(saved);
    driver.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
    QTRY_COMPARE(QImage(saved + ".png").size(), QSize(30, 20));
    QCOMPARE(QImage(saved + ".png").pixelColor(3, 3), QColor(127, 255, 0, 128));

    driver.click("show_form");
    driver.click("clear_images");
    QTRY_COMPARE(driver.find<QLineEdit>("width")->text(), "512");
  }
};

GPULAB_DEVICE_SUITE(WalkthroughTest, "walkthrough");

class PhotoTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void a_real_photo_goes_all_the_way() {
    if (qEnvironmentVariableIsEmpty("GPULAB_TEST_IMAGES")) QSKIP("GPULAB_TEST_IMAGES is not set");
    QSettings().clear();
    WindowDriver driver;
    if (!on_gpu()) driver.choose("device", "CPU only");
    driver.window.open({qEnvironmentVariable("GPULAB_TEST_IMAGES") + "/kodak/23.png"});
    AWAIT_TEXT(driver.text("file_images"), "23.png");
    driver.choose("dtype", "float32");
    driver.run_to_the_end();
    AWAIT_TEXT(driver.text("headline"), "faster than");
    driver.screenshot("photo-timings");
    driver.go_to("Differences");

    QTRY_VERIFY_WITH_TIMEOUT(driver.answer().contains("of 1,179,648 values differ"), patience_ms);
    QVERIFY(driver.comparison()->map.scale < 2e-6);
    driver.screenshot("photo-differences");
  }
};

GPULAB_DEVICE_SUITE(PhotoTest, "photo");

class WindowTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { QSettings().clear(); }

  void a_bad_field_is_marked_before_run() {
    WindowDriver driver;
    driver.type("delta", "7");
    QTRY_COMPARE(driver.text("delta_error"), "7 is too large; use at most 1");
    QVERIFY(!driver.find<QWidget>("run")->isEnabled());
    driver.type("delta", "-0.5");
    driver.type("batch", "2^40");
    QTRY_VERIFY(driver.text("needs").contains("is available"));
    COMPARE_TEXT(driver.text("delta_error"), "");
    driver.choose("preset", "classic-random");
    QTRY_VERIFY(driver.find<QWidget>("run")->isEnabled());
    QVERIFY(!driver.find<QWidget>("delta")->isEnabled());
    QVERIFY(driver.find<QLineEdit>("delta")->text() != "0.1");
  }

  void escape_stops_and_keeps_what_has_finished() {
    WindowDriver driver;
    choose_planted(driver, "slow");
    driver.click("run_slow");
    driver.press(Qt::Key_R, Qt::ControlModifier);
    QTRY_VERIFY_WITH_TIMEOUT(driver.text("activity").startsWith("cpu/planted"), patience_ms);
    // A burst of results is drawn once, so the table can be a moment behind the activity.
    QTRY_COMPARE_WITH_TIMEOUT(driver.rows("table").rowCount(), 1, 1000);
    driver.press(Qt::Key_Escape);
    QTRY_VERIFY(driver.find<QWidget>("run")->isEnabled());
    COMPARE_TEXT(driver.rows("table").index(0, 7).data().toString(), "identical");
    COMPARE_TEXT(driver.rows("table").index(1, 7).data().toString(), "cancelled");
    COMPARE_TEXT(driver.text("error") + driver.faults(), "");
  }

  void another_workload_s_form_never_stands_beside_a_run_under_way() {
    WindowDriver driver;
    choose_planted(driver, "slow");
    driver.click("run_slow");
    driver.click("run");
    AWAIT_TEXT(driver.text("activity"), "cpu/planted");
    driver.choose_workload("axpy");
    QVERIFY(!driver.find<QWidget>("time_chart")->isVisible());
    driver.press(Qt::Key_Escape);
  }

  void a_photo_of_one_s_own_keeps_the_first_look_s_type() {
    WindowDriver driver;
    driver.drop({data_path("pictures/baseline.jpg")});
    QTRY_VERIFY(!driver.find<QWidget>("width")->isEnabled());
    COMPARE_TEXT(driver.find<QComboBox>("dtype")->currentText(), "float32");
    AWAIT_TEXT(driver.text("pictures_caption"), "of the values differ");
  }

  void no_two_actions_share_a_key() {
    const WindowDriver driver;
    QStringList keys;
    for (const QAction* action : driver.window.findChildren<QAction*>()) {
      const QString key = action->shortcut().toString();
      QVERIFY2(key.isEmpty() || !keys.contains(key), qPrintable(key));
      keys.push_back(key);
    }
    QVERIFY(keys.contains("Ctrl+E") && keys.contains("Ctrl+B"));
  }

  void nothing_is_compared_while_something_is_timed() {
    WindowDriver driver;
    choose_planted(driver, "slow");
    driver.click("run_slow");
    driver.click("run");
    driver.wait_until([&] { return driver.text("activity").startsWith("cpu/planted"); });
    driver.drop({data_path("pictures/clean.png"), data_path("pictures/clean.png")});
    QTest::qWait(500);
    QVERIFY(driver.comparison() == nullptr);
    driver.press(Qt::Key_Escape);
    driver.wait_until([&] { return driver.comparison() != nullptr; });
  }

  void a_dead_engine_is_reported_and_replaced() {
    WindowDriver driver;
    choose_planted(driver, "none");
    driver.run_to_the_end();
    driver.choose("fault", "crash");
    driver.run_to_the_end();
    VERIFY_CONTAINS(driver.text("error"), "The engine was restarted, and your results are kept");
    COMPARE_TEXT(driver.faults(), "cpu/planted failed");
    COMPARE_TEXT(driver.rows("table").index(2, 7).data().toString(), "identical");
    driver.screenshot("crash");
    driver.click_history(1);
    COMPARE_TEXT(driver.rows("table").index(1, 7).data().toString(), "identical");
  }

  void the_pictures_share_one_zoom() {
    WindowDriver driver;
    driver.choose("preset", "quick");
    driver.go_to("Differences");
    driver.wait_until([&] { return driver.comparison() != nullptr; });
    const auto look = [&](const char* view) { return driver.find<QWidget>(view)->grab().toImage(); };
    const QImage before = look("left_view");
    for (int i = 0; i < 3; ++i) QTest::keyClick(driver.find<QWidget>("map_view"), Qt::Key_Plus);
    QVERIFY(look("left_view") != before);
    QCOMPARE(look("left_view"), look("right_view"));
    QTest::keyClick(driver.find<QWidget>("right_view"), Qt::Key_0);
    QCOMPARE(look("left_view"), before);
  }

  void results_are_saved_and_open_marked_as_recorded() {
    WindowDriver driver;
    driver.choose("preset", "quick");
    driver.type("batch", "1");
    driver.type("budget", "0.01");
    driver.run_to_the_end();
    const QString headline = driver.text("headline");
    driver.wait_until([&] { return driver.window.isActiveWindow(); });
    driver.answer_file_dialog(scratch_path("mine.json"));
    QTest::keyClick(&driver.window, Qt::Key_S, Qt::ControlModifier);
    QTRY_VERIFY(QFile::exists(scratch_path("mine.json")));
    driver.window.open({scratch_path("mine.json")});
    QTRY_VERIFY(driver.text("stamp").contains("from mine.json"));
    COMPARE_TEXT(driver.text("headline"), headline);
    driver.go_to("Differences");
    VERIFY_CONTAINS(driver.text("difference_words"), "are identical");
    driver.click("compute_again");
    QTRY_VERIFY_WITH_TIMEOUT(driver.text("difference_source").contains("1x512x512"), patience_ms);
    COMPARE_TEXT(driver.text("stamp"), "");
  }

  void a_dropped_file_that_is_no_picture_changes_nothing() {
    WindowDriver driver;
    driver.drop({write_scratch("notes.png", "not a picture")});
    QTRY_VERIFY(driver.text("error").contains("notes.png: it is neither a picture"));
    QVERIFY(driver.find<QWidget>("run")->isEnabled());
  }

  void choices_are_remembered_and_copied_as_a_command() {
    {
      WindowDriver driver;
      driver.choose("device", "CPU only");
      driver.choose("preset", "classic");
      driver.type("batch", "2^3");
      driver.click("cpu/simple");
      driver.window.close();
    }
    WindowDriver driver;
    driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    COMPARE_TEXT(
        QApplication::clipboard()->text(),
        "gpulab run hue --preset classic --set 'batch=2^3' --variant cpu/tuned,cpu/opencv --device cpu");
  }
};

GPULAB_SUITE(WindowTest, "window");

}  // namespace gpulab::test

#include "window_test.moc"
