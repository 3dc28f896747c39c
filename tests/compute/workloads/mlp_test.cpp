#include "compute/workloads/mlp/mlp.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "tests/support/direct_run.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {
namespace {

Tensor weights_noise(const Shape& shape, float deviation) {
  Tensor tensor({DType::Float32, shape});
  const Random random(tensor.elements(), 0);
  for (std::int64_t i = 0; i < tensor.elements(); ++i) tensor.data<float>()[i] = deviation * random.normal(i);
  return tensor;
}

}  // namespace

class MlpTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private:
  DirectRun run(const Settings& settings, const Tensors& files = {}) const {
    return run_directly(once_on(device(), "mlp", settings), files);
  }
  std::string library() const { return variant(on_gpu() ? "cublas" : "onednn"); }

 private slots:
  void a_network_worked_by_hand() {
    // (1, 2) -> relu(1 - 4 + 1, 3 + 2 + 0.5) = (0, 5.5) -> (11 - 11, -5.5 + 5.5).
    const DirectRun result = run({}, {{"x", tensor_of<float>({1, 2}, {1, 2})},
                                      {"w1", tensor_of<float>({2, 2}, {1, 3, -2, 1})},
                                      {"b1", tensor_of<float>({2}, {1, 0.5})},
                                      {"w2", tensor_of<float>({2, 2}, {7, 7, 2, -1})},
                                      {"b2", tensor_of<float>({2}, {-11, 5.5})}});
    COMPARE_TEXT(faults_of(result), "");
    for (const auto& [name, outputs] : result.tensors) {
      QCOMPARE(compare(outputs.at("logits"), tensor_of<float>({1, 2}, {0, 0})).differing, 0);
      QCOMPARE(compare(outputs.at("probs"), tensor_of<float>({1, 2}, {0.5, 0.5})).differing, 0);
    }
  }

  void odd_widths_with_biases() {
    const Tensors biases{
        {"b1", weights_noise({131}, 1)}, {"b2", weights_noise({257}, 1)}, {"b3", weights_noise({11}, 1)}};
    COMPARE_TEXT(faults_of(run({{"batch", "67"}, {"widths", "35,131,257,11"}}, biases)), "");
  }

  void float32_stays_float32() {
    Tensor identity({DType::Float32, {64, 64}});
    Tensor x({DType::Float32, {64, 64}});
    for (int i = 0; i < 64 * 64; ++i) identity.data<float>()[i] = i % 65 == 0 ? 1 : 0;
    std::fill_n(x.data<float>(), 64 * 64, 1024.5F);
    const DirectRun result = run({}, {{"x", x}, {"w1", identity}});
    for (const auto& m : result.run.measurements) {
      if (m.precision == Precision::Full && !is_absent(m))
        QVERIFY2(result.tensors.at(m.variant).at("logits").same_bits(x), m.variant.c_str());
    }
  }

  void fp16_overflow_names_its_layer() {
    DirectRun result = run({}, {{"x", weights_noise({40, 64}, 1)},
                                {"w1", weights_noise({64, 48}, 50)},
                                {"w2", weights_noise({48, 56}, 50)},
                                {"w3", weights_noise({56, 10}, 1)}});
    if (on_gpu()) {
      VERIFY_CONTAINS(outcome_of(result.of("cuda/cublas-fp16")),
                      "expected-failure (fp16 overflows at layer 2,");
      std::erase_if(result.run.measurements,
                    [](const Measurement& m) { return m.precision == Precision::Fp16; });
    }
    COMPARE_TEXT(faults_of(result), "");
  }

  void steps_fed_from_the_host_are_timed_by_layer() {
    const DirectRun result =
        run_directly({.workload = "mlp",
                      .settings = {{"batch", "32"}, {"widths", "16,64,8"}, {"steps", "20"}, {"feed", "host"}},
                      .variants = {library()},
                      .sampling = {.budget = 0.05}});
    COMPARE_TEXT(faults_of(result), "");
    const Measurement& m = result.of(library());
    COMPARE_TEXT(join(names_of(m.stages, &StageTime::name), "; "),
                 "feed; layer 1, 16x64; layer 2, 64x8; softmax");
    QCOMPARE(m.flops, 2.0 * 32 * (16 * 64 + 64 * 8) * 20);
    QCOMPARE(result.line(m.key() + "_steps_per_second").value, 20 / m.kernel->median);
  }

  void bad_input_is_refused_with_the_numbers() {
    const auto floats = [](Shape shape) { return TensorSpec{DType::Float32, std::move(shape)}; };
    VERIFY_CONTAINS(refusal_of("mlp", {}, {{"x", floats({2000, 500, 1})}}),
                    "x: the shape is 2000x500x1, of rank 3");
    VERIFY_CONTAINS(refusal_of("mlp", {}, {{"w1", floats({4, 8})}, {"w2", floats({9, 2})}}),
                    "w2: it is 9x2, so it takes 9 inputs, but w1 gives 8");
    VERIFY_CONTAINS(refusal_of("mlp", {}, {{"w1", floats({4, 8})}, {"w3", floats({8, 2})}}),
                    "w2: it is missing");
    VERIFY_CONTAINS(refusal_of("mlp", {}, {{"w1", floats({4, 8})}, {"x", floats({3, 5})}}),
                    "x: it has 5 columns, but w1 takes 4");
    VERIFY_CONTAINS(refusal_of("mlp", {}, {{"w1", floats({4, 8})}, {"b1", floats({4})}}),
                    "needs a vector of 8");
    VERIFY_CONTAINS(refusal_of("mlp", {}, {{"b99999999999999999999", floats({4})}}), "only 5 layers");
    VERIFY_CONTAINS(refusal_of("mlp", {{"bias", "off"}}, {{"b1", floats({256})}}), "bias: it is off");
    VERIFY_CONTAINS(refusal_of("mlp", {{"widths", "500"}}), "widths: these make 0 layers");
    VERIFY_CONTAINS(refusal_of("mlp", {{"widths", "1e6,1e6,1e6"}}), "is available");
  }
};

GPULAB_DEVICE_SUITE(MlpTest, "mlp");

class MlpSplitTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void it_is_right_on_a_card_without_wgmma() {
    Environment environment = machine().environment();
    // Hopper then passes for a later card, which calls cuBLASLt.
    if (std::string& capability = environment.gpus.front().compute_capability; capability == "9.0")
      capability = "10.0";
    Machine other(environment);
    for (const Shape& widths : {Shape{35, 131, 257, 11}, Shape{1, 1}, Shape{640, 1024, 384, 1000}}) {
      Tensors files{{"x", weights_noise({67, widths[0]}, 1)}};
      for (std::size_t i = 1; i < widths.size(); ++i) {
        files[mlp::weights_name(i)] = weights_noise({widths[i - 1], widths[i]}, 0.1F);
        files[mlp::bias_name(i)] = weights_noise({widths[i]}, 1);
      }
      Request request = once_on(device(), "mlp", {});
      request.variants = {"cuda/split"};
      const Measurement m = run_directly(request, files, other).of("cuda/split");
      if (is_absent(m)) QSKIP(m.reason.c_str());
      QVERIFY2(conforms(m), outcome_of(m).c_str());
    }
  }
};

GPULAB_GPU_SUITE(MlpSplitTest, "mlp_split");

}  // namespace gpulab::test

#include "mlp_test.moc"
