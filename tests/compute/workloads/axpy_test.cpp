#include <cmath>

#include "compute/core/closeness.hpp"
#include "tests/support/direct_run.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {

class AxpyTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void the_smoke_test_shows_twelve_values_doubled() {
    Request request = once_on(device(), "axpy", {});
    request.preset = "smoke";
    const DirectRun result = run_directly(request);
    const std::string side = on_gpu() ? "gpu" : "cpu";
    COMPARE_TEXT(faults_of(result), "");
    COMPARE_TEXT(result.line(side + "_values").text, "0 2 4 6 8 10 12 14 16 18 20 22");
    COMPARE_TEXT(result.line(side + "_allclose").text, "true");
    COMPARE_TEXT(result.line(side + "_ulps").text, "0 ULP");
  }

  void files_keep_their_shape() {
    const DirectRun result = run_directly(once_on(device(), "axpy", {{"a", "-0.5"}}),
                                          {{"x", tensor_of<float>({2, 2}, {2, 4, INFINITY, NAN})},
                                           {"y", tensor_of<float>({2, 2}, {1, 5, 0, 0})}});
    COMPARE_TEXT(faults_of(result), "");
    const Tensor& out = result.tensors.at(variant("tuned")).at("out");
    QCOMPARE(compare(out, tensor_of<float>({2, 2}, {0, 3, -INFINITY, NAN})).differing, 0);
  }

  void a_result_too_large_for_the_cache_has_its_odd_end() {
    COMPARE_TEXT(faults_of(run_directly(once_on(
                     device(), "axpy", {{"n", "4200007"}, {"dtype", "float32"}, {"fill", "normal"}}))),
                 "");
  }

  void vectors_of_two_lengths_are_refused() {
    VERIFY_CONTAINS(refusal_of("axpy", {}, {{"x", {DType::Float32, {10}}}, {"y", {DType::Float32, {12}}}}),
                    "y: it has 12 elements, and x has 10");
    VERIFY_CONTAINS(refusal_of("axpy", {{"n", "2^50"}}), "PiB");
  }

  void distances_in_ulps() {
    QCOMPARE(ulp_distance(1.0F, std::nextafter(1.0F, 2.0F)), 1.0);
    QCOMPARE(ulp_distance(1.0, 2.0), 0x1p52);
    QCOMPARE(ulp_distance(0.0F, -0.0F), 0.0);
    QCOMPARE(ulp_distance(-0x1p-149F, 0x1p-149F), 2.0);
    QVERIFY(std::isinf(ulp_distance(1.0F, NAN)));
    QVERIFY(is_close(100.0009, 100) && !is_close(100.0011, 100) && !is_close(NAN, 1) &&
            !is_close(1, INFINITY));
  }
};

GPULAB_DEVICE_SUITE(AxpyTest, "axpy");

}  // namespace gpulab::test

#include "axpy_test.moc"
