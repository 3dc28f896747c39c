// The window without a GPU: a kernel in the simulator, a look inside it, a problem file and a class's grades.
#include <QListWidget>
#include <QSettings>
#include <QSlider>

#include "tests/support/client_run.hpp"
#include "tests/support/program.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/pages/code/code_view.hpp"
#include "ui/pages/code/grade_view.hpp"
#include "ui/pages/code/warp_picture.hpp"
#include "ui/pages/overview/pictures_card.hpp"

namespace gpulab::test {

class InsideTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private:
  static const WarpAccess& drawn(const WindowDriver& driver) {
    return dynamic_cast<WarpPicture&>(*driver.find<QWidget>("inside_warp_picture")).access();
  }

 private slots:
  void init() { QSettings().clear(); }

  void a_lecturer_shows_coalescing_and_bank_conflicts() {
    WindowDriver driver;
    driver.choose_workload("transpose");
    driver.go_to("Code");
    driver.click_tab("code_mode", "Look inside");
    AWAIT_TEXT(driver.text("headline"), "costs the most: 32 sectors a request");
    driver.screenshot("inside-uncoalesced");
    QVERIFY(drawn(driver).store && drawn(driver).cost == 32 && drawn(driver).least_cost == 4);
    QTest::keyClick(driver.find<QWidget>("inside_source"), Qt::Key_Up);
    VERIFY_CONTAINS(driver.text("inside_warp_reading"), "it is coalesced");
    driver.screenshot("inside-coalesced");

    driver.choose("inside_kernel", "cuda/shared");
    AWAIT_TEXT(driver.text("headline"), "32-way bank conflicts");
    QVERIFY(drawn(driver).shared);
    driver.screenshot("inside-conflicts");
    driver.choose("inside_kernel", "cuda/padded");
    AWAIT_TEXT(driver.text("headline"), "No load or store costs much more");
    driver.click_tab("inside_warp_samples", "load tile");
    driver.screenshot("inside-padded");
    QCOMPARE(driver.rows("history").rowCount(), 0);
    driver.choose("code_workload", "histogram");
    driver.choose("inside_kernel", "cuda/naive");
    AWAIT_TEXT(driver.answer(), "It makes 1,048,576 global atomics");
    driver.screenshot("inside-atomics");
    driver.choose("code_workload", "mlp");
    AWAIT_TEXT(driver.text("headline"), "no kernel to look inside");
  }

  void a_size_that_is_too_large_gives_way_to_the_first_preset() {
    WindowDriver driver;
    driver.choose_workload("matmul");
    // Its inputs are small enough to try, and the fastest CPU would take several minutes over it.
    for (const char* side : {"m", "n", "k"}) driver.type(side, "2816");
    driver.choose("dtype", "bfloat16");
    driver.go_to("Code");
    driver.click_tab("code_mode", "Look inside");
    AWAIT_TEXT(driver.answer(), "256x256x256 bfloat16, in the simulator, since the size under Settings");
    driver.screenshot("inside-smaller");
    COMPARE_TEXT(driver.find<QLineEdit>("m")->text(), "2816");
    driver.choose_workload("scan");
    driver.type("n", "2^27");
    driver.go_to("Code");
    AWAIT_TEXT(driver.answer(), "262,144 float32, in the simulator, since the size under Settings");
  }

  void a_student_finds_a_race_and_a_wrong_value() {
    WindowDriver driver;
    driver.choose_workload("axpy");
    driver.choose("device", "CPU + simulator");
    driver.type("n", "4096");
    driver.go_to("Code");
    driver.click_tab("code_mode", "Write your own");
    auto* editor = driver.find<QPlainTextEdit>("kernel_source");
    AWAIT_TEXT(editor->toPlainText(), "Your code goes here");
    editor->setPlainText(text_of(
        axpy_kernel(
            "  __shared__ T s[256];\n  s[threadIdx.x] = x[i];\n  out[i] = a * s[threadIdx.x ^ 32] + y[i];")
            .source));
    driver.click("kernel_run");
    AWAIT_TEXT(driver.text("kernel_outcome"), "a race on s[32]");
    driver.screenshot("inside-editor-race");
    driver.click_tab("code_mode", "Look inside");
    AWAIT_TEXT(driver.text("headline"), "a fault on line 5");
    driver.screenshot("inside-race");

    driver.click_tab("code_mode", "Write your own");
    editor->setPlainText(text_of(
        axpy_kernel(
            "  if (i == 0) printf(\"n is %lld\\n\", n);\n  out[i] = a * x[i] + y[i] + (i == 777 ? 500 : 0);")
            .source));
    driver.click("kernel_run");
    AWAIT_TEXT(driver.text("kernel_outcome"), "out[777] is");
    COMPARE_TEXT(driver.find<QListWidget>("kernel_messages")->item(0)->text(), "n is 4096");
    driver.go_to("Differences");
    AWAIT_TEXT(driver.answer(), "1 of 4,096");
    driver.click("worst");
    AWAIT_TEXT(driver.text("probe_bits"), "written by thread 9 of block 3, on line 4");
    driver.screenshot("inside-writer");
  }

  void a_laptop_maps_the_cpu_against_a_simulated_gpu() {
    WindowDriver driver;
    driver.choose("device", "CPU + simulator");
    driver.type("budget", "0.02");
    driver.run_to_the_end();
    AWAIT_TEXT(driver.text("map_title"), "CPU − simulated GPU");
    AWAIT_TEXT(driver.text("pictures_caption"), "by rounding");
    QVERIFY(!driver.answer().contains("GPU's"));
    driver.screenshot("simulated-overview");
  }

  void each_course_workload_has_its_overview() {
    WindowDriver driver;
    driver.choose("device", "CPU only");
    driver.type("budget", "0.02");
    for (const QString workload : {"matmul", "transpose", "scan", "histogram", "stencil"}) {
      driver.choose_workload(workload);
      driver.run_to_the_end();
      AWAIT_TEXT(driver.text("headline"), "one plain thread");
      QCOMPARE(driver.text("bins_title").isEmpty(), workload != "histogram");
      driver.screenshot("course-" + workload);
    }
    const auto* pictures = driver.find<PicturesCard>();
    QTRY_VERIFY(pictures->comparison() != nullptr);
    const Tensor before = pictures->comparison()->right.values;
    QTest::keyClick(driver.find<QSlider>("steps_slider"), Qt::Key_PageUp);
    AWAIT_TEXT(driver.text("pictures_caption"), "Preview of");
    COMPARE_TEXT(driver.find<QLineEdit>("steps")->text(), "110");
    QVERIFY(!pictures->comparison()->right.values.same_bits(before));
  }

  void a_teacher_opens_a_problem_and_grades_it() {
    WindowDriver driver;
    driver.drop({write_scratch("row-sums.cu", QByteArray::fromStdString(sample_kernel("row-sums")))});
    QTRY_VERIFY(driver.window.findChild<QLineEdit*>("columns") != nullptr);
    driver.choose("device", "CPU + simulator");
    driver.type("columns", "10");
    driver.in_dialog([&] { driver.click("run"); }, [&](QDialog& /*consent*/) { driver.click("confirm"); });
    AWAIT_TEXT(driver.text("headline"), "1 variant checked in the simulator");
    driver.screenshot("problem");

    driver.go_to("Code");
    driver.click_tab("code_mode", "Write your own");
    AWAIT_TEXT(driver.find<QPlainTextEdit>("kernel_source")->toPlainText(),
               "kernel(const float* m, float* sums, int64_t rows, int64_t columns)");
    driver.click_tab("code_mode", "Grade");
    driver.screenshot("grade-empty");
    for (const QString student : {"alice", "bob", "carol"}) {
      QDir().mkpath(scratch_path("hand-in/" + student));
      write_scratch("hand-in/" + student + "/hw1.cu",
                    text_of(sample_kernel("row-sums"))
                        .replace("r >= rows", student == "bob" ? "r > rows" : "r >= rows")
                        .toUtf8());
    }
    driver.find<GradeView>()->grade(scratch_path("hand-in"));
    AWAIT_TEXT(driver.text("headline"), "2 of 3 submissions pass");
    driver.screenshot("grades");
    driver.answer_file_dialog(scratch_path("class.csv"));
    driver.click("grade_save");
    QTRY_VERIFY(read_whole(scratch_path("class.csv")).contains("out of bounds"));
  }

  void a_lecturer_names_the_block_of_the_class() {
    WindowDriver driver;
    driver.choose_workload("transpose");
    driver.go_to("Code");
    driver.click_tab("code_mode", "Grade");
    QDir().mkpath(scratch_path("turned"));
    for (const QString student : {"alice", "bob"}) {
      write_scratch("turned/" + student + ".cu",
                    R"(__global__ void kernel(const float* x, float* y, int rows, int columns) {
        const int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
        if (row < rows && column < columns) y[column * rows + row] = x[row * columns + column]; })");
    }
    driver.find<GradeView>()->grade(scratch_path("turned"));
    AWAIT_TEXT(driver.answer(), "If the class wrote for a certain block");
    AWAIT_TEXT(driver.text("headline"), "0 of 2 submissions pass");
    driver.screenshot("grades-flat");
    driver.type("grade_block", "16 x 16");
    driver.find<GradeView>()->grade(scratch_path("turned"));
    AWAIT_TEXT(driver.text("headline"), "2 of 2 submissions pass");
  }
};

GPULAB_SIMULATED_SUITE(InsideTest, "inside");

class SassTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void a_line_shows_its_machine_code() {
    const Ended traced = gpulab("trace transpose --variant cuda/shared --set rows=64 --sass");
    if (traced.error.contains("needs NVRTC and nvdisasm")) QSKIP("there is no nvdisasm");
    VERIFY_CONTAINS(traced.out, QRegularExpression("17: __syncthreads[^\n]*\n( .*\n)* +BAR.SYNC"));
    WindowDriver driver;
    driver.choose_workload("transpose");
    driver.go_to("Code");
    driver.click_tab("code_mode", "Look inside");
    driver.click("show_sass");
    AWAIT_TEXT(driver.text("sass_title"), "Line 10: SASS");
    VERIFY_CONTAINS(driver.find<QPlainTextEdit>("sass_source")->toPlainText(), "STG.E");
    driver.screenshot("inside-sass");
  }
};

GPULAB_SIMULATED_SUITE(SassTest, "sass");

}  // namespace gpulab::test

#include "inside_test.moc"
