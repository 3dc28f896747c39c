// A lecturer changes a lesson in the window, and takes it away as slides.
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QSettings>

#include "compute/client/input_matching.hpp"
#include "compute/client/lessons/figures.hpp"
#include "compute/client/lessons/lesson_draft.hpp"
#include "compute/formats/npy.hpp"
#include "tests/ui/window_driver.hpp"

namespace gpulab::test {

class LessonEditingTest : public QObject {
  Q_OBJECT

 private:
  static QAction* entry_of(QMenu* menu, const QStringList& path) {
    emit menu->aboutToShow();
    for (QAction* action : menu->actions()) {
      if (action->text().startsWith(path[0]))
        return path.size() == 1 ? action : entry_of(action->menu(), path.mid(1));
    }
    throw std::runtime_error("the menu has no " + path[0].toStdString());
  }

  Client client_{{program_path("gpulab-engine")}};

 private slots:
  void initTestCase() {
    client_.start_engine();
    QTRY_VERIFY(client_.connected());
  }
  void init() { QSettings().clear(); }

  void a_lesson_passes_through_the_editor_unchanged() {
    for (const QString& path : shipped_lessons() + QStringList{data_path("lesson-v1.json")}) {
      const Lesson lesson = read_lesson(path);
      const LessonDraft draft(lesson);
      COMPARE_TEXT(draft.problem(client_), "");
      QVERIFY2(lesson_json(draft.lesson()) == lesson_json(lesson), qPrintable(path));
    }
  }

  void a_step_keeps_its_run_when_the_steps_before_it_change() {
    const Lesson lesson = read_lesson(":/lessons/16-find-the-bug.json");
    LessonDraft draft(lesson);
    std::swap(draft.steps[1], draft.steps[3]);
    draft.steps.erase(draft.steps.begin());
    const Lesson saved = parse_lesson(lesson_json(draft.lesson()), "f");
    COMPARE_TEXT(saved.steps[0].runs.at(0).workload, "conv2d");
    QVERIFY(saved.steps[1].runs.empty() && !saved.steps[0].recorded->state.tensors.empty());
    COMPARE_TEXT(saved.steps[2].runs.at(0).workload, "hue");
  }

  void bars_of_different_counts_are_refused() {
    LessonDraft draft(read_lesson(":/lessons/8-tiling-a-matrix-product.json"));
    draft.steps[2].content.bars.push_back({"Other", "cuda/shared.sectors"});
    VERIFY_CONTAINS(draft.problem(client_), "Step 3: its bars measure different things");
  }

  void lines_are_read_as_people_type_them() {
    for (const char* text : {"3, 7-9", "7 - 9,3,", "3; 7–9", "3,7..9"})
      QCOMPARE(line_numbers(text), std::vector({3, 7, 8, 9}));
    for (const char* text : {"0", "3-", "x", "1-99999999", "1.5", "1-2-3"})
      VERIFY_CONTAINS(thrown_by([&] { line_numbers(text); }), "names no lines");
  }

  void a_lecturer_makes_a_shipped_lesson_their_own() {
    WindowDriver driver;
    driver.find<QAction>("play_recorded")->trigger();
    driver.window.open({":/lessons/6-coalescing.json"});
    driver.in_dialog(
        [&] { driver.click("lesson_edit"); },
        [&](QDialog& editor) {
          auto* add = driver.find<QMenu>("step_add_menu");
          driver.find<QPlainTextEdit>("step_text")->setPlainText("Good <b>morning</b>.");
          driver.find<QListView>("lesson_steps")->setCurrentIndex(driver.rows("lesson_steps").index(2, 0));
          driver.find<QLineEdit>("step_highlight")->setText("ten");
          VERIFY_CONTAINS(driver.text("step_preview"), "Step 3: 'ten' names no lines");
          driver.find<QLineEdit>("step_highlight")->setText("6, 600");
          VERIFY_CONTAINS(driver.text("step_preview"), "lines, so line 600 cannot be highlighted");
          driver.find<QLineEdit>("step_highlight")->setText("1");
          VERIFY_CONTAINS(driver.text("step_preview"), "line 1 is highlighted, but is not among those shown");
          driver.find<QLineEdit>("step_highlight")->setText("10, 6");
          driver.screenshot("lesson-editor-code", &editor);
          driver.click("step_earlier");
          entry_of(add, {"A recorded run", "H100", "Sweep axpy", ""})->trigger();
          driver.choose("step_view", "warp");
          VERIFY_CONTAINS(driver.text("step_preview"), "Step 3: only a run in the simulator has a warp");
          driver.choose("step_view", "differences");
          VERIFY_CONTAINS(driver.text("step_preview"), "Step 3: this recording has no outputs");
          driver.choose("step_view", "bars");
          VERIFY_CONTAINS(driver.text("step_preview"), "Step 3: tick at least one bar");
          auto* bars = driver.find<QListWidget>("step_bars");
          for (const char* label : {"cpu/tuned: kernel", "cuda/tuned: end to end"})
            bars->findItems(label, Qt::MatchExactly).at(0)->setCheckState(Qt::Checked);
          driver.screenshot("lesson-editor-bars", &editor);
          entry_of(add, {"Text alone"})->trigger();
          driver.find<QPlainTextEdit>("step_text")->setPlainText("A pause.");
          editor.accept();
          driver.answer_file_dialog(scratch_path("own.json"));
        });
    QTRY_COMPARE(driver.text("lesson_text"), "A pause.");
    driver.click("lesson_back");
    QTRY_VERIFY(driver.find<QWidget>("lesson_bars")->isVisible());
    VERIFY_CONTAINS(driver.text("lesson_stamp"), "Recorded on NVIDIA H100");

    const Lesson saved = read_lesson(scratch_path("own.json"));
    QCOMPARE(saved.steps.size(), 7);
    COMPARE_TEXT(saved.steps[0].text + saved.steps[1].highlight + saved.steps[2].bars.at(1).figure,
                 "Good <b>morning</b>.10, 6cuda/tuned.end_to_end");
    COMPARE_TEXT(with_figures(saved.steps[4].answer, saved.steps[4].recorded.get()).substr(0, 13),
                 "It touches 4.");

    QTimer replace;
    connect(&replace, &QTimer::timeout, this, [] {
      if (auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
        question->button(QMessageBox::Yes)->click();
    });
    driver.in_dialog([&] { driver.click("lesson_edit"); },
                     [&](QDialog& editor) {
                       driver.find<QLineEdit>("new_lesson_title")->setText("Week 2");
                       editor.accept();
                       driver.answer_file_dialog(scratch_path("own.json"));
                       replace.start(20);
                     });
    QTRY_COMPARE(driver.text("lesson_title"), "Week 2  ·  step 3 of 7");
    COMPARE_TEXT(read_lesson(scratch_path("own.json")).title, "Week 2");
  }

  void saving_offers_to_copy_the_inputs_beside_the_lesson() {
    for (const char* folder : {"data", "course"}) QDir().mkpath(scratch_path(folder));
    write_npy(scratch_path("data/x.npy").toStdString(), tensor_of<float>({3}, {1, 2, 4}));
    WindowDriver driver;
    driver.choose("device", "CPU only");
    driver.choose_workload("reduce");
    driver.type("budget", "0.01");
    driver.drop({scratch_path("data/x.npy")});
    QTRY_COMPARE(driver.find<QLineEdit>("n")->text(), "3");
    driver.run_to_the_end();
    QString question;
    QTimer agree;
    connect(&agree, &QTimer::timeout, this, [&] {
      auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
      if (box == nullptr) return;
      question = box->text();
      driver.screenshot("lesson-copy-inputs", box);
      box->findChild<QPushButton*>("confirm")->click();
    });
    agree.start(20);
    driver.in_dialog([&] { driver.find<QAction>("make_lesson")->trigger(); },
                     [&](QDialog& editor) {
                       editor.accept();
                       driver.answer_file_dialog(scratch_path("course/sums.json"));
                     });
    AWAIT_TEXT(driver.text("lesson_text"), "This is reduce: sum of 3 float32.");
    VERIFY_CONTAINS(question, "it needs x.npy in its own folder");
    QCOMPARE(Preferences::load().own_lessons.size(), 1);
    COMPARE_TEXT(driver.text("lesson_status"), "");
    QCOMPARE(read_whole(scratch_path("course/x.npy")), read_whole(scratch_path("data/x.npy")));
  }

  void a_folder_of_inputs_is_copied_under_its_public_name_and_replaces_nothing() {
    for (const char* folder : {"holiday", "week"}) QDir().mkpath(scratch_path(folder));
    for (const char* file : {"holiday/a.png", "y.npy", "week/y.npy"}) write_scratch(file, file);
    Request run{.workload = "hue"};
    run.input_files = {{"images", scratch_path("holiday").toStdString()}, {"y", "y.npy"}, {"z", "gone.npy"}};
    const Copies copies = inputs_to_copy(run, scratch_path("old.json"), scratch_path("week/new.json"));
    QCOMPARE(copies, (Copies{{scratch_path("week/images"), scratch_path("holiday")}}));
    make_copies(copies);
    QCOMPARE(read_whole(scratch_path("week/images/a.png")), "holiday/a.png");
    VERIFY_CONTAINS(thrown_by([] { make_copies({{scratch_path("week/y.npy"), scratch_path("y.npy")}}); }),
                    "cannot be copied");
    QCOMPARE(read_whole(scratch_path("week/y.npy")), "week/y.npy");
  }

  void a_slide_says_that_the_cpu_was_shared() {
    LessonDraft draft(read_lesson(":/lessons/1-is-the-gpu-faster.json"));
    Record busy = *draft.steps[0].source->results;
    for (Measurement& m : busy.state.run.measurements) {
      if (m.device.is_cpu()) m.conditions.emplace().other_cpu_load = 0.5;
    }
    draft.steps = {LessonDraft::step_about(std::make_shared<Record>(busy))};
    WindowDriver driver;
    driver.find<QAction>("play_recorded")->trigger();
    driver.window.open({write_scratch("busy.json", QByteArray::fromStdString(lesson_json(draft.lesson())))});
    AWAIT_TEXT(driver.text("lesson_stamp"), "while other programs used the CPU");
    driver.screenshot("lesson-shared-cpu");
  }

  void own_lessons_are_listed_in_learn_while_their_files_exist() {
    Lesson lesson = read_lesson(data_path("lesson-v1.json"));
    {
      WindowDriver driver;
      for (const auto& [file, title] : {std::pair{"one.json", "Old title"},
                                        {"gone.json", "Gone"},
                                        {"two.json", "Week 2, <b>tiles</b>"},
                                        {"one.json", "Week 1"}}) {
        lesson.title = title;
        driver.window.open({write_scratch(file, QByteArray::fromStdString(lesson_json(lesson)))});
        AWAIT_TEXT(driver.text("lesson_title"), title);
      }
      driver.window.close();
    }
    QVERIFY(QFile::remove(scratch_path("gone.json")));
    WindowDriver later;
    later.go_to("Lessons");
    later.screenshot("own-lessons");
    COMPARE_TEXT(later.find<QWidget>("own_lesson_1")->accessibleName(), "Week 1");
    QVERIFY(later.window.findChild<QWidget*>("own_lesson_3") == nullptr);
    later.click("own_lesson_2");
    AWAIT_TEXT(later.text("lesson_title"), "Week 2, <b>tiles</b>");
  }

  void every_question_and_answer_becomes_a_slide_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<int>("pages");
    QTest::newRow("warps and bars") << "7-bank-conflicts" << 11;
    QTest::newRow("maps and code") << "16-find-the-bug" << 8;
    QTest::newRow("charts") << "1-is-the-gpu-faster" << 8;
  }
  void every_question_and_answer_becomes_a_slide() {
    QFETCH(const QString, name);
    QFETCH(const int, pages);
    WindowDriver driver;
    driver.find<QAction>("play_recorded")->trigger();
    driver.window.open({":/lessons/" + name + ".json"});
    const QString path = scratch_path(name + ".pdf");
    driver.answer_file_dialog(path);
    driver.click("lesson_slides");
    QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(path), patience_ms);
    QCOMPARE(read_whole(path).count("/Type /Page\n"), pages);
    QVERIFY(!driver.window.isFullScreen() && driver.find<QWidget>("lesson_next")->isVisible());
    VERIFY_CONTAINS(driver.text("lesson_title"), "step 1 of");
    if (!qEnvironmentVariableIsEmpty("GPULAB_SCREENSHOTS"))
      QFile::copy(path, qEnvironmentVariable("GPULAB_SCREENSHOTS") + "/" + name + ".pdf");
  }

  void escape_ends_an_export_and_writes_nothing() {
    WindowDriver driver;
    driver.window.open({shipped_lessons()[0]});
    driver.answer_file_dialog(scratch_path("never.pdf"));
    driver.click("lesson_slides");
    driver.press(Qt::Key_Escape);
    QTRY_VERIFY(driver.find<QWidget>("lesson_slides")->isVisible());
    QTest::qWait(500);
    QVERIFY(!QFile::exists(scratch_path("never.pdf")));
    VERIFY_CONTAINS(driver.text("lesson_title"), "step 1 of");
  }
};

GPULAB_SUITE(LessonEditingTest, "lesson_editing");

}  // namespace gpulab::test

#include "lesson_editing_test.moc"
