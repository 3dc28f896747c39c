#include <QElapsedTimer>
#include <QListWidget>
#include <QMenuBar>
#include <QPlainTextEdit>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QSettings>
#include <QTextBlock>

#include "compute/client/lessons/figures.hpp"
#include "tests/support/direct_run.hpp"
#include "tests/support/program.hpp"
#include "tests/support/sample_results.hpp"
#include "tests/ui/window_driver.hpp"

namespace gpulab::test {
namespace {

std::string lesson_with(const std::string& step) {
  return R"({"format": "gpulab-lesson", "version": 1, "title": "T", "steps": [{"text": "t", )" + step + "}]}";
}

QString lesson_words(const WindowDriver& driver) {
  return driver.text("lesson_text") + driver.text("lesson_question") + driver.text("lesson_answer");
}

/// Without the mark that a live step gets when other tests run beside it.
QString origin_stamp(const WindowDriver& driver) {
  return driver.text("lesson_stamp").remove("Timed while other programs used the CPU");
}

}  // namespace

class LessonFilesTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { QSettings().clear(); }

  void text_takes_its_figures_from_the_run() {
    const Record record = record_of(made_up_sweep(), "x");
    const auto filled = [&](const char* text) { return with_figures(text, &record); };
    COMPARE_TEXT(filled("{cuda/tuned.kernel@1}, {cpu.kernel@1} {{x}"), "5.00 µs, 410 ns {x}");
    COMPARE_TEXT(filled("{gpu.kernel@1 vs cpu.kernel@1} it"), "12.2× slower than it");
    COMPARE_TEXT(filled("{cpu/simple.kernel@2 / cpu.kernel@2} {cpu.kernel@2 % cpu/simple.kernel@2}"),
                 "10.0× 10%");
    COMPARE_TEXT(filled("{gpu.kernel} {cpu.kernel@99}"), "[not measured] [not measured]");
    COMPARE_TEXT(with_figures("at {run.size}", nullptr), "at …");
  }

  void our_lessons_state_no_time_or_ratio_of_their_own() {
    QCOMPARE(shipped_lessons().size(), 16);
    const QRegularExpression figure(R"(\d ?(×|%|[µmn]?s\b|GB/s))");
    for (const QString& path : shipped_lessons()) {
      for (const LessonStep& step : read_lesson(path).steps) {
        QVERIFY2(!text_of(step.text + step.question + step.answer)
                      .remove(QRegularExpression("{[^}]*}"))
                      .contains(figure),
                 step.answer.c_str());
        if (step.runs.empty()) continue;
        QVERIFY2(step.recorded && step.recorded->environment.host.empty(), qPrintable(path));
        for (const GpuInfo& gpu : step.recorded->environment.gpus) COMPARE_TEXT(gpu.uuid, "");
      }
    }
  }

  void a_bad_lesson_says_what_is_wrong_and_where() {
    const std::string runs = R"("runs": [{"workload": "axpy"}])";
    for (const auto& [text, why] : std::vector<std::pair<std::string, QString>>{
             {"{}", "f: it is not a gpulab lesson"},
             {lesson_with(runs).substr(0, 60), "f: the lesson is damaged"},
             {R"({"format": "gpulab-lesson", "version": 2})", "a newer gpulab"},
             {lesson_with(R"("view": "code")"), "f: step 1: its view or its figures need a run"},
             {lesson_with(R"("view": "text", "answer": "{gpu.kernel}")"), "need a run"},
             {lesson_with(runs + R"(, "lines": "9-4")"), "'9-4' names no lines"},
             {lesson_with(runs + R"(, "view": "movie")"), "'movie' is not a view"},
             {lesson_with(runs + R"(, "answer": "{gpu.speed}")"), "no figure 'speed'"},
             {lesson_with(runs + ", \"answer\": \"{gpu.kernel\""), "never closed"},
             {lesson_with(runs + R"(, "question": 3)"),
              "step 1: the lesson is damaged: 'question': type must be string"}}) {
      VERIFY_CONTAINS(thrown_by([file = text] { parse_lesson(file, "f"); }), why);
    }
  }

  void a_saved_lesson_of_version_1_opens_whole() {
    const Lesson lesson = read_lesson(data_path("lesson-v1.json"));
    const Lesson again = parse_lesson(lesson_json(lesson), "f");
    QCOMPARE(again.steps.size(), 2);
    COMPARE_TEXT(with_figures(again.steps[0].answer, again.steps[0].recorded.get()), "12 values: identical.");
    QCOMPARE(again.steps[0].recorded->state.tensors.at("cpu/simple@cpu").at("out").at(11), 22);
    COMPARE_TEXT(again.steps[1].bars.at(0).figure, "cpu/simple.kernel");
  }

  void a_script_plays_a_lesson() {
    VERIFY_CONTAINS(gpulab("lesson").out, "16-find-the-bug");
    for (const QString name : {"16", "find-the-bug", "8-find-the-bug"})
      VERIFY_CONTAINS(gpulab("lesson " + name).out, "Find the bug\n");
    const Ended played = gpulab("lesson 1");
    QCOMPARE(played.code, 0);
    VERIFY_CONTAINS(played.out, "Step 4 (Recorded: ");
    write_scratch("needs a gpu.json", QByteArray::fromStdString(lesson_with(
                                          R"("runs": [{"workload": "axpy", "variants": ["cuda/tuned"]}])")));
    QCOMPARE(gpulab("lesson \"needs a gpu.json\"").code, 3);
    QCOMPARE(gpulab("lesson 99").code, 2);
  }

  void other_results_never_stand_beneath_a_lesson() {
    WindowDriver driver;
    driver.type("budget", "0.01");
    driver.find<QAction>("play_recorded")->trigger();
    driver.window.open({shipped_lessons()[3]});
    driver.click("lesson_next");
    QTRY_VERIFY(driver.find<QWidget>("lesson_bars")->isVisible());
    VERIFY_CONTAINS(driver.export_to({"Chart", "SVG"}, "bars.svg"),
                    QRegularExpression("Without waiting[^$]*Recorded"));
    driver.go_to("Overview");
    driver.run_to_the_end();
    COMPARE_TEXT(lesson_words(driver) + driver.text("lesson_stamp") + driver.text("stamp"), "");
    QVERIFY(!driver.text("headline").isEmpty());
    driver.screenshot("lesson-aside");
    const QSize with_room_for_a_frame(1260, 680);
    driver.window.resize(with_room_for_a_frame);
    driver.press(Qt::Key_F5);
    driver.press(Qt::Key_F5);
    QTest::qWait(100);
    QCOMPARE(driver.window.size(), with_room_for_a_frame);
    driver.go_to("Lessons");
    driver.click("lesson_resume");
    VERIFY_CONTAINS(driver.text("lesson_answer") + driver.text("lesson_stamp"),
                    QRegularExpression("queue.*Recorded on"));
  }

  void a_step_that_fails_falls_back_on_its_recording_data() {
    QTest::addColumn<QString>("fault");
    QTest::addColumn<QString>("why");
    QTest::newRow("crash") << "crash" << "crashed";
    QTest::newRow("too slow") << "slow" << "no result of cpu/planted: one run would take about";
  }
  void a_step_that_fails_falls_back_on_its_recording() {
    QFETCH(const QString, fault);
    QFETCH(const QString, why);
    Lesson lesson = read_lesson(data_path("lesson-v1.json"));
    lesson.steps[0].runs = {{.workload = "planted",
                             .settings = {{"fault", fault.toStdString()}},
                             .variants = {"cpu/planted"},
                             .sampling = {.budget = 0.1}}};
    lesson.steps[0].answer = "It takes {cpu/planted.kernel}.";
    Record recorded = *lesson.steps[0].recorded;
    recorded.state.run.measurements.at(0).variant = "cpu/planted";
    lesson.steps[0].recorded = std::make_shared<Record>(recorded);
    WindowDriver driver;
    driver.window.open({write_scratch("fails.json", QByteArray::fromStdString(lesson_json(lesson)))});
    QTRY_VERIFY_WITH_TIMEOUT(driver.text("lesson_status").endsWith("These are recorded results."),
                             patience_ms);
    VERIFY_CONTAINS(driver.text("lesson_status") + driver.text("lesson_stamp"),
                    QRegularExpression(why + ".*Recorded on"));
    const QString play = "lesson fails.json --engine \"" + program_path("gpulab-test-engine") + '"';
    QCOMPARE(gpulab(play).code, 1);

    // Code that is withheld excuses only its own step.
    LessonStep untrusted = lesson.steps[0];
    untrusted.runs = {{.workload = "axpy",
                       .variants = {"cpu/tuned"},
                       .sampling = {.budget = 0.01},
                       .kernels = {{.name = "k", .source = "// Foreign."}}}};
    lesson.steps = {untrusted, lesson.steps[0]};
    write_scratch("fails.json", QByteArray::fromStdString(lesson_json(lesson)));
    const Ended ended = gpulab(play);
    VERIFY_CONTAINS(ended.error, "not run without --trust");
    QCOMPARE(ended.code, 1);
  }

  void a_lecturer_makes_one_from_the_history() {
    WindowDriver driver;
    driver.choose("device", "CPU only");
    driver.choose_workload("axpy");
    driver.type("budget", "0.01");
    driver.run_to_the_end();
    driver.in_dialog([&] { driver.find<QAction>("make_lesson")->trigger(); },
                     [&](QDialog& dialog) {
                       driver.find<QLineEdit>("new_lesson_title")->setText("<b>Mine</b>");
                       driver.find<QPlainTextEdit>("step_answer")->setPlainText("{cpu.kernl}");
                       VERIFY_CONTAINS(driver.text("step_preview"),
                                       "Step 1: a variant has no figure 'kernl'");
                       driver.find<QPlainTextEdit>("step_answer")->setPlainText("It takes {cpu.kernel}.");
                       driver.choose("step_view", "Breakdown");
                       dialog.accept();
                       driver.answer_file_dialog(scratch_path("mine.json"));
                     });
    QTRY_COMPARE(driver.text("lesson_title"), "<b>Mine</b>  ·  step 1 of 1");
    driver.click("lesson_next");
    QTRY_VERIFY_WITH_TIMEOUT(driver.text("lesson_answer").contains(QRegularExpression(R"(It takes \d)")),
                             patience_ms);
    COMPARE_TEXT(driver.page() + origin_stamp(driver), "Breakdown");
    QCOMPARE(driver.rows("history").rowCount(), 2);
    QVERIFY(!read_whole(scratch_path("mine.json")).contains("\"host\""));
  }
};

GPULAB_SUITE(LessonFilesTest, "lesson_files");

/// On the CPU they play from their recordings, and on a GPU they run.
class LessonsTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void cleanup() { set_zoom(1); }

  void every_lesson_is_presented_data() {
    QTest::addColumn<int>("number");
    for (int i = 0; i < shipped_lessons().size(); ++i) QTest::addRow("%d", i + 1) << i;
  }
  void every_lesson_is_presented() {
    QFETCH(const int, number);
    QSettings().clear();
    const Lesson lesson = read_lesson(shipped_lessons()[number]);
    WindowDriver driver;
    if (!on_gpu() && !machine().environment().gpus.empty()) driver.find<QAction>("play_recorded")->trigger();
    driver.find<QMenu>("lessons_menu")->actions().at(number)->trigger();
    QTRY_VERIFY(!driver.text("lesson_title").isEmpty());
    const double usual_type = QApplication::font().pointSizeF();
    driver.press(Qt::Key_F5);
    QVERIFY(driver.window.isFullScreen() && !driver.find<QWidget>("place_learn")->isVisible());
    QVERIFY(QApplication::font().pointSizeF() > 1.4 * usual_type);
    bool simulated = false;
    std::set<bool> kinds;
    for (int index = 1; const LessonStep& step : lesson.steps) {
      const QString name = QString("lesson-%1-%2").arg(number + 1).arg(index++);
      QElapsedTimer clock;
      clock.start();
      QTRY_VERIFY_WITH_TIMEOUT(driver.text("lesson_status") != "Measuring…", patience_ms);
      COMPARE_TEXT(driver.text("lesson_status"), "");
      if (on_gpu()) qInfo() << name << clock.elapsed() << "ms";
      COMPARE_TEXT(driver.text("lesson_answer"), "");
      if (!step.has_reveal()) {
        driver.screenshot(name);
        driver.press(Qt::Key_Right);
        continue;
      }
      QCOMPARE(driver.find<Stage>()->isVisible() || driver.find<QWidget>("code_slide")->isVisible(),
               step.view_first);
      if (step.recorded) simulated = step.recorded->is_simulated();
      kinds.insert(simulated);
      QCOMPARE(driver.text("lesson_stamp").startsWith("Recorded on NVIDIA"), !on_gpu() && !simulated);
      QCOMPARE(driver.text("lesson_stamp").endsWith("the simulator"), simulated);
      if (index == 2 || step.view_first) driver.screenshot(name + "-question");
      driver.press(index % 2 == 0 ? Qt::Key_Right : Qt::Key_PageDown);
      QVERIFY(!driver.text("lesson_answer").isEmpty());
      QVERIFY2(
          !lesson_words(driver).contains(missing_figure) && !lesson_words(driver).contains(pending_figure),
          qUtf8Printable(lesson_words(driver)));
      QCOMPARE(driver.find<QWidget>("lesson_bars")->isVisible(), step.shows_bars());
      QCOMPARE(driver.find<QWidget>("code_slide")->isVisible(), step.shows_code());
      QCOMPARE(driver.find<QWidget>("slide_warp_picture")->isVisible(), step.view == "warp");
      const Stage& stage = *driver.find<Stage>();
      QCOMPARE(std::string(stage.isVisible() ? page_info(stage.page().id()).key : ""),
               std::string(step.page()));
      if (!step.lines.empty()) {
        const auto* code = driver.find<QPlainTextEdit>("slide_source");
        QTRY_VERIFY2(code->verticalScrollBar()->maximum() == 0 && code->horizontalScrollBar()->maximum() == 0,
                     qPrintable(name));
        for (const int line : line_numbers(step.highlight))
          QVERIFY(code->document()->findBlockByNumber(line - 1).isVisible());
      }
      if (step.page() == "differences") QTRY_VERIFY_WITH_TIMEOUT(driver.comparison() != nullptr, patience_ms);
      driver.screenshot(name);
      for (const auto* area : driver.window.findChildren<QScrollArea*>())
        QTRY_VERIFY2(!area->horizontalScrollBar()->isVisible(), qPrintable(name));
      QCOMPARE(driver.window.size(), driver.window.screen()->size());
      driver.press(Qt::Key_Right);
    }
    driver.press(Qt::Key_Left);
    COMPARE_TEXT(driver.text("lesson_answer"), "");
    driver.press(Qt::Key_Escape);
    QVERIFY(!driver.window.isFullScreen() && driver.find<QWidget>("place_learn")->isVisible());
    // An entry is of one machine, and without a GPU a lesson can go from the simulator to a recording.
    const bool changes_machine = !on_gpu() && kinds.size() == 2 && can_simulate(machine().environment());
    QCOMPARE(driver.rows("history").rowCount(), changes_machine ? 2 : 1);
    QCOMPARE(QApplication::font().pointSizeF(), usual_type);
  }
};

GPULAB_DEVICE_SUITE(LessonsTest, "lessons");

}  // namespace gpulab::test

#include "lessons_test.moc"
