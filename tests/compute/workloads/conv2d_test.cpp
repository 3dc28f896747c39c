#include <cmath>

#include "compute/core/text.hpp"
#include "compute/engine/planner.hpp"
#include "compute/engine/trial.hpp"
#include "compute/workloads/conv2d/conv2d.hpp"
#include "compute/workloads/conv2d/methods.hpp"
#include "compute/workloads/conv2d/tensor_cores.hpp"
#include "tests/support/direct_run.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {

constexpr conv2d::Chip h100{132, 228 << 10};
namespace {

/// From "batch height width channels filters kernel stride padding".
Settings layer(const QString& sizes) {
  const auto values = split(sizes.toStdString(), " ");
  Settings settings;
  for (std::size_t i = 0;
       const char* key : {"batch", "height", "width", "channels", "filters", "kernel", "stride", "padding"})
    settings[key] = values.at(i++);
  return settings;
}

void add_edge_shapes() {
  QTest::addColumn<QString>("sizes");
  for (int kernel = 1; kernel <= 11; ++kernel) {
    for (const int filters : {2, 3, 6, 8, 36, 37, 63, 64})
      QTest::addRow("%d filters of side %d", filters, kernel)
          << QString("2 35 29 4 %1 %2 1 same").arg(filters).arg(kernel);
  }
  QTest::newRow("more tiles than blocks") << "70 49 51 1 5 3 1 valid";
  QTest::newRow("more tiles than blocks, in passes") << "80 70 66 5 32 3 2 same";
  QTest::newRow("rows longer than a region") << "1 9 211 2 32 5 1 same";
  QTest::newRow("a stem") << "2 57 64 3 64 7 2 same";
  QTest::newRow("a stride past the filter") << "3 40 41 3 7 2 5 valid";
  QTest::newRow("a strided filter in pieces") << "1 60 70 2 33 23 2 same";
  QTest::newRow("many channels") << "1 18 17 67 65 3 1 same";
  QTest::newRow("many channels, in several waves") << "9 88 90 16 40 3 1 same";
  QTest::newRow("many channels, strided, with uneven padding") << "5 22 31 36 70 4 3 same";
  QTest::newRow("many channels, with pixels left over") << "7 12 9 20 3 2 2 valid";
  QTest::newRow("many channels, a pixel an image") << "201 3 3 16 8 3 8 valid";
  QTest::newRow("many channels, a filter past the image") << "2 1 2 16 8 5 1 same";
  QTest::newRow("many channels, in wide tiles") << "32 14 14 40 250 3 1 same";
  QTest::newRow("many channels, in the largest tiles") << "32 28 28 32 127 3 1 same";
  QTest::newRow("many channels, in pieces") << "1 7 7 200 131 3 1 same";
  QTest::newRow("a filter past the image") << "2 3 2 3 4 9 1 same";
  QTest::newRow("a streamed result") << "3 211 209 1 32 2 1 valid";
  QTest::newRow("bands across images, one without a partner") << "23 13 12 3 21 7 1 valid";
  QTest::newRow("bands within an image") << "3 47 41 2 20 6 1 same";
  QTest::newRow("bands of many channels") << "5 11 11 9 17 3 1 same";
  for (const int channels : {1, 2, 3, 4, 6, 8, 10})
    QTest::addRow("few filters on %d channels", channels) << QString("3 21 19 %1 2 4 2 same").arg(channels);
  QTest::newRow("one output") << "1 3 3 1 1 3 1 valid";
  QTest::newRow("one pixel an image") << "301 9 9 3 131 9 1 valid";
  QTest::newRow("the largest gathered filter") << "2 19 5 2 2 16 1 same";
  QTest::newRow("a filter too wide to gather") << "2 19 5 1 2 17 1 same";
  QTest::newRow("too many taps to gather") << "2 5 7 57 1 3 2 same";
}

PlannedRun plan(const Catalog& catalog, DeviceId device, const QString& sizes) {
  return plan_run(catalog, machine().environment(), once_on(device, "conv2d", layer(sizes)), {});
}

/// What cards before Hopper run.
Variant by_mma(bool split) {
  Variant variant{.id = split ? "split by mma" : "TF32 by mma",
                  .code = {},
                  .lesson = "",
                  .precision = split ? Precision::Full : Precision::Tf32};
#if GPULAB_WITH_CUDA
  variant.code.prepare = [=](Execution& execution) {
    return conv2d::on_gpu(
        execution, [&](const conv2d::Layer& layer) { return conv2d::with_mma(execution, layer, split); });
  };
#endif
  return variant;
}

Variant tuned_by([[maybe_unused]] std::size_t method) {
  Variant variant{.id = "method " + std::to_string(method), .code = {}, .lesson = ""};
#if GPULAB_WITH_CUDA
  variant.code.prepare = [=](Execution& execution) { return conv2d::cuda_tuned_by(method, execution); };
#endif
  return variant;
}

}  // namespace

class Conv2dTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void pixels_that_a_stride_passes_over_are_not_counted() {
    const auto bytes = [&](const char* stride, const char* padding) {
      const Settings settings{{"batch", "1"},   {"height", "10"}, {"width", "10"},    {"channels", "1"},
                              {"filters", "1"}, {"kernel", "2"},  {"stride", stride}, {"padding", padding}};
      return run_directly(once_on(device(), "conv2d", settings)).of(variant("tuned")).bytes;
    };
    // Pixels read, four weights and a bias, and pixels written.
    QCOMPARE(bytes("1", "valid"), 4.0 * (100 + 5 + 81));
    QCOMPARE(bytes("4", "valid"), 4.0 * (36 + 5 + 9));
    QCOMPARE(bytes("3", "same"), 4.0 * (49 + 5 + 16));
  }

  void shapes_at_the_edges_of_the_tuned_kernels_data() { add_edge_shapes(); }
  void shapes_at_the_edges_of_the_tuned_kernels() {
    QFETCH(const QString, sizes);
    COMPARE_TEXT(faults_of(run_directly(once_on(device(), "conv2d", layer(sizes)))), "");
  }

  void float32_stays_float32() {
    const DirectRun result = run_directly(
        once_on(device(), "conv2d", {}),
        {{"x", tensor_of<float>({1, 1, 1}, {1024.5})}, {"w", tensor_of<float>({1, 1, 1, 1}, {1})}});
    COMPARE_TEXT(faults_of(result), "");
    for (const auto& m : result.run.measurements) {
      if (m.precision == Precision::Full && !is_absent(m))
        QCOMPARE(result.tensors.at(m.variant).at("y").at(0), 1024.5);
    }
  }

  void an_infinity_reaches_only_the_outputs_above_it() {
    Tensor x({DType::Float32, {1, 20, 20, 3}});
    std::fill_n(x.data<float>(), x.elements(), 0.5F);
    x.data<float>()[(10 * 20 + 10) * 3] = INFINITY;
    Request request = once_on(device(), "conv2d", {{"kernel", "3"}});
    request.variants = {variant("tuned")};
    if (on_gpu()) request.variants.insert(request.variants.end(), {"cuda/shared", "cuda/tuned-tf32"});
    const DirectRun result = run_directly(request, {{"x", x}});
    COMPARE_TEXT(faults_of(result), "");
    const Tensor& y = result.tensors.at(variant("tuned")).at("y");
    QCOMPARE(std::count_if(y.data<float>(), y.data<float>() + y.elements(),
                           [](float value) { return std::isinf(value); }),
             9 * 32);
  }

  void the_pipeline_sums_the_layer_and_ten_runs() {
    Request request{.workload = "conv2d",
                    .settings = layer("2 20 20 3 8 5 1 valid"),
                    .variants = {variant("tuned")},
                    .sampling = {.budget = 1e-4}};
    request.settings["stage"] = "pipeline";
    const DirectRun result = run_directly(request);
    COMPARE_TEXT(faults_of(result), "");
    const Measurement& m = result.of(variant("tuned"));
    const auto& samples = m.end_to_end->samples;
    QVERIFY(samples.size() >= 10);
    QCOMPARE(result.line(on_gpu() ? "gpu_ten_runs_seconds" : "cpu_ten_runs_seconds").value,
             std::accumulate(samples.begin(), samples.begin() + 10, 0.0));
    COMPARE_TEXT(join(names_of(m.stages, &StageTime::name), " "), "draw convolve sum");
    QVERIFY(result.run.working_set >
            4 * 2 * 16 * 16 * 8);  // The outputs count, though only their sum leaves.
  }

  void bad_input_is_refused_with_the_numbers() {
    const auto floats = [](Shape shape) { return TensorSpec{DType::Float32, std::move(shape)}; };
    VERIFY_CONTAINS(refusal_of("conv2d", {{"height", "5"}}),
                    "a filter of 7x7 does not fit in an image of 5x100");
    VERIFY_CONTAINS(refusal_of("conv2d", {}, {{"x", floats({1, 9, 9, 3})}, {"w", floats({3, 3, 4, 8})}}),
                    "has channels 4, but x has 3");
    VERIFY_CONTAINS(refusal_of("conv2d", {}, {{"w", floats({3, 5, 3, 8})}}), "has kernel 5, but w has 3");
    VERIFY_CONTAINS(refusal_of("conv2d", {}, {{"w", floats({3, 3, 3, 8})}, {"b", floats({9})}}),
                    "has filters 9, but w has 8");
    VERIFY_CONTAINS(refusal_of("conv2d", {}, {{"x", floats({9, 9})}}),
                    "needs [batch, height, width, channels]");
    VERIFY_CONTAINS(refusal_of("conv2d", {{"stage", "pipeline"}}, {{"b", floats({9})}}), "set stage=layer");
    VERIFY_CONTAINS(refusal_of("conv2d", {{"batch", "2^53"}, {"height", "2^30"}, {"width", "2^30"}}),
                    "is available");
  }
};

/// cuda/tuned picks one method for a layer, and for a test's small layers never the largest. This runs them
/// all.
class Conv2dMethodsTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void every_method_is_right_data() { add_edge_shapes(); }
  void every_method_is_right() {
    QFETCH(const QString, sizes);
    const Catalog catalog = standard_catalog();
    const PlannedRun run = plan(catalog, device(), sizes);
    const Workload& workload = *run.entry->workload;
    Pacer pacer({}, [](const std::string& /*progress*/) {});
    const Workers workers(pacer, 1);
    const Tensors inputs = workload.make_inputs(run.problem, {}, workers);
    const References references = workload.reference(run.problem, inputs, workers);
    const Bench bench{
        workload,         run.request,
        inputs,           references,
        workers,          1,
        machine().nvml(), [](const std::string& /*activity*/, double /*share*/, double /*then*/) {}};
    std::vector<Variant> methods;
    if (machine().backend(device()).architecture() >= 80) methods = {by_mma(false), by_mma(true)};
    for (std::size_t i = 0; i < conv2d::tuned_methods.size(); ++i) {
      if (can_make(conv2d::tuned_methods.at(i), conv2d::Sizes(run.problem.parameters), h100))
        methods.push_back(tuned_by(i));
    }
    DirectRun result;
    for (const Variant& forced : methods) {
      Measurement& m = result.run.measurements.emplace_back(
          Measurement{.variant = forced.id, .device = {}, .precision = forced.precision});
      Trial(bench, run.problem, forced, machine().backend(device())).check(m);
    }
    COMPARE_TEXT(faults_of(result), "");
  }
};

class Conv2dChoiceTest : public QObject {
  Q_OBJECT

  static conv2d::Method chosen_for(const QString& sizes) {
    const conv2d::Sizes planned(plan(standard_catalog(), cpu_device, sizes).problem.parameters);
    return conv2d::tuned_methods.at(fastest_method(planned, h100));
  }

 private slots:
  void the_classic_layer_gets_the_largest_tiles() {
    const conv2d::Method method = chosen_for("100 100 100 3 32 7 1 valid");
    QCOMPARE(method.scheme, conv2d::Scheme::Tiles);
    QCOMPARE(method.filters, 32);
  }

  void layers_that_tiles_suit_badly_get_none() {
    QCOMPARE(chosen_for("100 25 25 3 127 9 1 valid").scheme, conv2d::Scheme::Bands);
    QCOMPARE(chosen_for("222 25 25 4 69 9 1 valid").scheme, conv2d::Scheme::Bands);
    QCOMPARE(chosen_for("222 25 25 4 69 9 2 valid").scheme, conv2d::Scheme::Strips);
    QCOMPARE(chosen_for("20 100 100 1 67 3 1 valid").scheme, conv2d::Scheme::Strips);
    QCOMPARE(chosen_for("100 101 101 1 1 3 1 valid").scheme, conv2d::Scheme::WholePixels);
  }

  void a_filter_too_large_to_gather_gets_tiles_however_wasteful() {
    QCOMPARE(chosen_for("500 17 17 1 8 17 1 valid").scheme, conv2d::Scheme::Tiles);
    QCOMPARE(chosen_for("500 3 3 57 8 3 1 valid").scheme, conv2d::Scheme::Tiles);
  }
};

GPULAB_DEVICE_SUITE(Conv2dTest, "conv2d");
GPULAB_GPU_SUITE(Conv2dMethodsTest, "conv2d_methods");
GPULAB_SUITE(Conv2dChoiceTest, "conv2d_choice");

}  // namespace gpulab::test

#include "conv2d_test.moc"
