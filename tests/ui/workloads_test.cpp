// What the window does for workloads that have no pictures: series, array files, stages and differences in
// words.
#include <QClipboard>
#include <QMenu>
#include <QSettings>
#include <QTextEdit>

#include "compute/client/input_matching.hpp"
#include "compute/formats/npy.hpp"
#include "compute/formats/results_file.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/charts/bar_chart.hpp"

namespace gpulab::test {
namespace {

QString array_file(const QString& name, const Tensor& tensor) {
  write_npy(scratch_path(name).toStdString(), tensor);
  return scratch_path(name);
}

/// Through the Save output menu, by the entry's text.
Tensor save_output(WindowDriver& driver, const QString& entry, const QString& name) {
  auto* menu = driver.find<QMenu>("outputs");
  menu->popup({});
  const auto actions = menu->actions();
  const auto action = std::ranges::find(actions, entry, &QAction::text);
  if (action == actions.end()) throw std::runtime_error("the menu has no " + entry.toStdString());
  driver.answer_file_dialog(scratch_path(name));
  QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
  driver.wait_until([&] { return QFile::exists(scratch_path(name)); });
  return read_npy(scratch_path(name).toStdString()).tensor;
}

const std::vector<BarRow>& chart_rows(const WindowDriver& driver, const QString& name) {
  return driver.find<BarChart>(name)->bars().rows;
}

std::string copied_command(WindowDriver& driver) {
  driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
  return QApplication::clipboard()->text().toStdString();
}

}  // namespace

class WorkloadWindowTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private:
  void prepare(const WindowDriver& driver, const QString& workload) const {
    if (!on_gpu()) driver.choose("device", "CPU only");
    if (!on_gpu()) driver.type("budget", "0.05");
    driver.choose_workload(workload);
  }

  void screenshot(WindowDriver& driver, const QString& name) const {
    driver.screenshot(on_gpu() ? name : name + "-cpu");
  }

 private slots:
  void init() { QSettings().clear(); }

  void without_a_gpu_each_workload_leads_to_its_own_recording() {
    if (!machine().environment().gpus.empty()) QSKIP("the link is for machines without a GPU");
    WindowDriver driver;
    for (const QString workload : {"matmul", "transpose", "histogram", "scan", "stencil"}) {
      prepare(driver, workload);
      driver.run_to_the_end();
      screenshot(driver, workload + "-own");
      QCOMPARE(driver.text("bins_title").isEmpty(), workload != "histogram");
      driver.click("see_recorded");
      AWAIT_TEXT(driver.text("stamp"), "Recorded on NVIDIA H100");
      driver.go_to("Overview");
      screenshot(driver, workload + "-recorded");
      QVERIFY(!chart_rows(driver, "time_chart").empty());
      QVERIFY(driver.text("warning").count("programs took") <= 1);
      // The form has taken the size of the sweep's last point.
      AWAIT_TEXT(qt(copied_command(driver)), QRegularExpression(workload + R"( .*=2\^)"));
    }
  }

  void the_size_of_a_product_counts_both_factors() {
    const WindowDriver driver;
    prepare(driver, "matmul");
    driver.type("n", "768");
    AWAIT_TEXT(driver.text("a+b_size"), "1.00 MiB");
  }

  void a_recording_explains_a_known_limit_and_names_the_size_of_its_times() {
    WindowDriver driver;
    driver.window.open({":/recorded/h100/sweep-scan.json"});
    AWAIT_TEXT(driver.text("stamp"), "Recorded on NVIDIA H100");
    driver.go_to("Overview");
    const QString why = driver.find<QWidget>("why")->accessibleDescription();
    VERIFY_CONTAINS(why, "is past a known limit: The running total");
    QVERIFY(!why.contains("Close "));
    screenshot(driver, "known-limit");
    driver.go_to("Code");
    AWAIT_TEXT(driver.answer(), "Kernel times for 134,217,728 float32");
    screenshot(driver, "recorded-code");
  }

  void a_series_is_one_chart_one_row_and_one_file() {
    WindowDriver driver;
    prepare(driver, "transfer");
    driver.choose("preset", "classic");
    COMPARE_TEXT(driver.find<QTextEdit>("shape")->toPlainText(), "");
    driver.run_to_the_end();
    screenshot(driver, "transfer");
    COMPARE_TEXT(driver.faults() + driver.text("error"), "");
    QCOMPARE(driver.rows("history").rowCount(), 1);
    QCOMPARE(std::ssize(chart_rows(driver, "time_chart")), on_gpu() ? 9 : 1);
    const auto bars = chart_rows(driver, "time_chart").back().bars;
    QCOMPARE(std::ranges::count_if(bars, [](const Bar& bar) { return bar.value.has_value(); }), 4);
    COMPARE_TEXT(bars.at(1).remark, "128x16384");
    driver.choose("part", "shape 128x16384");
    driver.click("all_figures");
    VERIFY_CONTAINS(driver.text("part_title"), "128x16384");

    const QString path = scratch_path(text_of(device()) + " series.json");
    driver.answer_file_dialog(path);
    QTest::keyClick(&driver.window, Qt::Key_S, Qt::ControlModifier);
    QTRY_VERIFY(QFile::exists(path));
    QCOMPARE(read_results(path.toStdString()).runs.size(), 4U);
    driver.window.open({path});
    QTRY_VERIFY(driver.text("stamp").contains("Recorded"));
    QCOMPARE(driver.rows("history").rowCount(), 2);
    QCOMPARE(driver.find<QComboBox>("part")->count(), 4);
  }

  void a_network_shows_its_layers_and_differences() {
    WindowDriver driver;
    prepare(driver, "mlp");
    driver.run_to_the_end();
    screenshot(driver, "mlp");
    COMPARE_TEXT(driver.faults() + driver.text("error"), "");
    QVERIFY(driver.find<QWidget>("stage_chart")->isVisible());
    QVERIFY(chart_rows(driver, "stage_chart").size() > 2);
    QVERIFY(driver.find<QComboBox>("stage_variant")->currentText().startsWith(text_of(variant(""))));
    driver.go_to("Differences");
    QTRY_VERIFY_WITH_TIMEOUT(driver.answer().contains("25,600 values"), patience_ms);
    screenshot(driver, "mlp-differences");
  }

  void a_reduction_shows_the_plain_copy_of_a_gpu() {
    WindowDriver driver;
    prepare(driver, "reduce");
    driver.run_to_the_end();
    screenshot(driver, "reduce");
    QCOMPARE(chart_rows(driver, "time_chart").back().bars.back().ink, on_gpu() ? Ink::Neutral : Ink::Cpu);
  }
};

GPULAB_DEVICE_SUITE(WorkloadWindowTest, "workload_window");

class FormTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { QSettings().clear(); }

  void arrays_are_dropped_together_and_a_result_is_saved() {
    WindowDriver driver;
    driver.choose("device", "CPU only");
    driver.choose_workload("axpy");
    driver.drop({array_file("y.npy", tensor_of<double>({3}, {1, 2, 3})),
                 array_file("X.NPY", tensor_of<double>({3}, {4, 5, 6}))});
    QTRY_COMPARE(driver.find<QLineEdit>("n")->text(), "3");
    COMPARE_TEXT(driver.text("file_y"), "y: y.npy");
    driver.type("budget", "0.01");
    driver.run_to_the_end();
    QVERIFY(save_output(driver, "out of cpu/tuned…", "small.npy")
                .same_bits(tensor_of<double>({3}, {41, 52, 63})));

    driver.drop(
        {scratch_path("X.NPY"), scratch_path("y.npy"), array_file("mine.npy", tensor_of<double>({1}, {0}))});
    QTRY_VERIFY(driver.text("error").contains("mine.npy: its name does not say which input of axpy it is"));
    driver.click("clear_x");
    COMPARE_TEXT(driver.text("file_x") + driver.text("file_y"), "y: y.npy");
  }

  void a_whole_network_is_opened_at_once() {
    WindowDriver driver;
    driver.choose("device", "CPU only");
    driver.choose_workload("mlp");
    driver.type("widths", "7,7");
    const QDir folder(data_path("golden/mlp-small"));
    QStringList paths;
    for (const QString& name : folder.entryList({"x.npy", "w*.npy", "b*.npy"}))
      paths.push_back(folder.filePath(name));
    driver.drop(paths);
    QTRY_COMPARE(driver.text("file_w"), QString("w: %1 files").arg(paths.size() / 2));
    driver.type("budget", "0.01");
    driver.run_to_the_end();
    driver.screenshot("network-files");
    const Tensor expected = read_npy(folder.filePath("expected.logits.npy").toStdString()).tensor;
    const Tensor saved = save_output(driver, "logits of cpu/simple…", "logits.npy");
    QVERIFY(saved.shape() == expected.shape());
    ErrorStats difference;
    for (std::int64_t i = 0; i < saved.elements(); ++i) difference.add(saved.at(i), expected.at(i));
    QVERIFY(difference.relative_l2() < 2e-5);
  }

  void a_large_output_stays_in_the_engine_until_it_is_saved() {
    WindowDriver driver;
    driver.choose("device", "CPU only");
    driver.choose_workload("axpy");
    driver.type("n", "17e6");
    driver.type("budget", "0.01");
    QTRY_VERIFY(driver.text("needs").contains("GiB"));
    driver.run_to_the_end();
    const Tensor saved = save_output(driver, "out of cpu/tuned (runs again)…", "large.npy");
    QCOMPARE(saved.at(16'999'999), 11 * 16'999'999.0);
    QCOMPARE(driver.rows("history").rowCount(), 1);
  }

  void numbered_inputs_go_by_name_or_take_the_next_number() {
    WorkloadInfo workload;
    workload.inputs = {{"x"}, {.name = "w", .numbered = true}};
    const auto names = [&](const QStringList& paths, const std::string& wanted) {
      std::vector<InputFile> files;
      for (const QString& path : paths) files.push_back({path, {}});
      std::string text;
      for (const auto& [name, file] : match_inputs(workload, files, wanted, {{"w1", {}}})) text += name + " ";
      return text;
    };
    COMPARE_TEXT(names({"a/w12.npy", "x.npy", "W2.npy"}, ""), "w12 w2 x ");
    COMPARE_TEXT(names({"weights.npy"}, "w"), "w2 ");
    COMPARE_TEXT(names({"w3.npy"}, "x"), "x ");
    COMPARE_TEXT(names({"w3.npy"}, ""), "w3 ");
    COMPARE_TEXT(names({"data.npy"}, ""), "x ");
    VERIFY_CONTAINS(thrown_by([&] { names({"a/x.npy", "b/x.npy"}, ""); }), "also for x");
  }

  void a_picture_goes_to_a_workload_that_takes_pictures() {
    WindowDriver driver;
    driver.choose_workload("reduce");
    QImage image(30, 20, QImage::Format_RGB32);
    image.fill(Qt::red);
    QVERIFY(image.save(scratch_path("dropped.png")));
    driver.drop({scratch_path("dropped.png")});
    QTRY_COMPARE(driver.text("workload_title"), "Hue adjustment");
    QTRY_COMPARE(driver.find<QLineEdit>("width")->text(), "30");
  }

  void a_preset_ticks_its_own_variants_and_says_why_they_cannot_run() {
    WindowDriver driver;
    driver.choose("device", "CPU only");
    driver.choose_workload("mlp");
    driver.choose("preset", "classic-stress");
    QTRY_VERIFY(driver.text("needs").startsWith("classic-stress runs cuda/cublas, which cannot run here: "));
    QVERIFY(!driver.find<QWidget>("run")->isEnabled());
    driver.click("cpu/simple");
    VERIFY_CONTAINS(copied_command(driver), "--variant cpu/simple ");
    const auto* widths = driver.find<QTextEdit>("widths");
    QVERIFY(widths->toPlainText().endsWith("8192, 1000"));
    QVERIFY(widths->document()->size().height() <= widths->viewport()->height());
    driver.choose("preset", "quick");
    COMPARE_TEXT(copied_command(driver), "gpulab run mlp --preset quick --device cpu");
  }

  void typing_a_value_replaces_the_series_and_escape_ends_it() {
    WindowDriver driver;
    driver.choose("device", "CPU only");
    driver.choose_workload("transfer");
    driver.choose("preset", "classic");
    driver.type("shape", "4x4");
    VERIFY_CONTAINS(copied_command(driver), "--set shape=4x4");
    for (int i = 0; i < 3; ++i) QTest::keyClick(driver.find<QWidget>("shape"), Qt::Key_Backspace);
    COMPARE_TEXT(copied_command(driver), "gpulab run transfer --preset classic --device cpu");

    driver.type("budget", "10");
    driver.click("run");
    QTRY_COMPARE_WITH_TIMEOUT(driver.find<QComboBox>("part")->count(), 2, patience_ms);
    driver.press(Qt::Key_Escape);
    QTRY_VERIFY(driver.find<QWidget>("run")->isEnabled());
    const auto bars = chart_rows(driver, "time_chart").at(0).bars;
    QCOMPARE(bars.size(), 2U);
    QVERIFY(bars[0].value);
    COMPARE_TEXT(bars[1].label, "cancelled");
  }
};

GPULAB_SUITE(FormTest, "form");

}  // namespace gpulab::test

#include "workloads_test.moc"
