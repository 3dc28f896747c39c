// What is particular to matmul, transpose, histogram, scan and stencil. The conformance suite has their
// shapes.
#include <hwy/targets.h>

#include "compute/core/random.hpp"
#include "tests/support/client_run.hpp"

namespace gpulab::test {

class CourseWorkloadsTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private:
  /// Every variant must give just these values.
  void verify_answer(const char* workload, const Settings& settings, const Tensors& files,
                     const Tensor& answer) const {
    const DirectRun result = run_directly(once_on(device(), workload, settings), files);
    COMPARE_TEXT(faults_of(result), "");
    for (const Measurement& m : result.run.measurements)
      QVERIFY2(is_absent(m) || result.tensors.at(m.variant).begin()->second.same_bits(answer),
               m.variant.c_str());
  }

 private slots:
  void answers_that_were_worked_out_by_arithmetic() {
    const Tensor six = tensor_of<float>({2, 3}, {1, 2, 3, 4, 5, 6});
    verify_answer("matmul", {}, {{"a", six}, {"b", tensor_of<float>({3, 1}, {1, 10, 100})}},
                  tensor_of<float>({2, 1}, {321, 654}));
    verify_answer("transpose", {}, {{"x", six}}, tensor_of<float>({3, 2}, {1, 4, 2, 5, 3, 6}));
    verify_answer("scan", {}, {{"x", six}}, tensor_of<float>({6}, {1, 3, 6, 10, 15, 21}));
    constexpr int most = std::numeric_limits<int>::max();
    verify_answer("scan", {}, {{"x", tensor_of<int>({3}, {most, 1, -5})}},
                  tensor_of<int>({3}, {most, -most - 1, most - 4}));
    verify_answer("stencil", {{"steps", "2"}, {"rate", "0.125"}},
                  {{"u", tensor_of<float>({3, 4}, {0, 8, 0, 0, 0, 16, 0, 0, 0, 0, 0, 3})}},
                  tensor_of<float>({3, 4}, {0, 8, 0, 0, 0, 5.75, 2.125, 0, 0, 0, 0, 3}));
    Tensor counts({DType::Int64, {256}});
    for (int bin = 0; bin < 256; ++bin)
      counts.data<std::int64_t>()[bin] = bin == 7 ? 4 : bin == 0 || bin == 255 ? 1 : 0;
    verify_answer("histogram", {}, {{"x", tensor_of<std::uint8_t>({1, 1, 2, 3}, {7, 255, 7, 0, 7, 7})}},
                  counts);
  }

  void equal_terms_that_all_round_one_way_are_not_wrong() {
    for (const std::int64_t k : {1024, 5000}) {
      Tensor a({DType::Float32, {17, k}});
      Tensor b({DType::Float32, {k, 17}});
      for (Tensor* factor : {&a, &b}) std::fill_n(factor->data<float>(), 17 * k, 0.1F);
      Request request = once_on(device(), "matmul", {});
      if (device().is_simulator()) request.variants = {"cuda/coalesced"};
      COMPARE_TEXT(faults_of(run_directly(request, {{"a", a}, {"b", b}})), "");
    }
  }

  void thin_products_are_right_in_each_tile() {
    for (const auto& [m, n, k] : {std::tuple{"32", "132", "48"},
                                  {"33", "131", "35"},
                                  {"64", "132", "48"},
                                  {"130", "28", "48"},
                                  {"130", "63", "35"},
                                  {"2", "4099", "3"}}) {
      Request request = once_on(device(), "matmul", {{"m", m}, {"n", n}, {"k", k}});
      if (device().is_simulator()) request.variants = {"cuda/tuned"};
      COMPARE_TEXT(faults_of(run_directly(request)), "");
    }
  }

  void a_picture_is_transposed_as_its_brightness() {
    verify_answer("transpose", {}, {{"x", tensor_of<std::uint8_t>({1, 1, 2, 3}, {255, 255, 255, 0, 0, 0})}},
                  tensor_of<float>({2, 1}, {1, 0}));
  }

  void what_cannot_be_computed_is_refused_with_its_numbers() {
    VERIFY_CONTAINS(
        refusal_of("matmul", {}, {{"a", {DType::Float32, {2, 3}}}, {"b", {DType::Float32, {4, 5}}}}),
        "a is 2x3 and b is 4x5");
    VERIFY_CONTAINS(refusal_of("stencil", {{"rate", "0.26"}}), "0.25");
    VERIFY_CONTAINS(refusal_of("transpose", {{"rows", "2M"}, {"columns", "2M"}}), "needs");
    VERIFY_CONTAINS(refusal_of("histogram", {}, {{"x", {DType::Float32, {4}}}}), "holds float32");
    VERIFY_CONTAINS(refusal_of("scan", {}, {{"x", {DType::Int64, {4}}}}), "holds int64");
  }

  void several_steps_a_pass_move_fewer_bytes() {
    const DirectRun result =
        run_directly(once_on(device(), "stencil", {{"height", "20"}, {"width", "10"}, {"steps", "21"}}));
    QCOMPARE(result.of(variant(device().is_cpu() ? "simple" : "naive")).bytes, 21 * 1600);
    QCOMPARE(result.of(variant("tuned")).bytes, 3 * 1600);
  }
};

GPULAB_DEVICE_SUITE(CourseWorkloadsTest, "course_workloads");
GPULAB_SIMULATED_SUITE(CourseWorkloadsTest, "course_workloads");

class CpuCourseWorkloadsTest : public QObject {
  Q_OBJECT

 private slots:
  void both_ways_of_counting_bytes_are_right() {
    const auto restore = qScopeGuard([] { hwy::SetSupportedTargetsForTest(0); });
    const Random random(1, 0);
    for (const std::int64_t targets : {std::int64_t{0}, std::int64_t{HWY_STATIC_TARGET}}) {
      hwy::SetSupportedTargetsForTest(targets);
      // The values from `least` up fill the four lists evenly, unevenly, and only one of them.
      for (const int least : {0, 127, 192, 255}) {
        for (const std::int64_t n : {4095, 4096, 4097, 4607, 8255, 32768, 2'200'003}) {
          Tensor x({DType::UInt8, {n}});
          for (std::int64_t i = 0; i < n; ++i)
            x.data<std::uint8_t>()[i] = static_cast<std::uint8_t>(least + random.below(i, 256 - least));
          COMPARE_TEXT(
              outcome_of(run_directly(once_on(cpu_device, "histogram", {}), {{"x", x}}).of("cpu/tuned")),
              "ok identical");
        }
      }
    }
  }

  void a_product_is_right_in_slices_in_bands_and_in_tiles() {
    for (const auto& [m, n, k, threads] : {std::tuple{"301", "1001", "20011", 1},
                                           {"70001", "255", "301", 1},
                                           {"4001", "3001", "301", 1},
                                           {"1001", "833", "301", 3},
                                           {"2051", "577", "515", 3},
                                           {"2049", "256", "7", 3},
                                           {"513", "513", "17001", 2}}) {
      Request request = once_on(cpu_device, "matmul", {{"m", m}, {"n", n}, {"k", k}});
      request.variants = {"cpu/onednn"};
      request.sampling.threads = threads;
      COMPARE_TEXT(faults_of(run_directly(request)), "");
    }
  }
};

GPULAB_SUITE(CpuCourseWorkloadsTest, "cpu_course_workloads");

class LargeCourseWorkloadsTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void sampled_references_and_streaming_stores() {
    for (const auto& [workload, settings] : std::multimap<std::string, Settings>{
             {"matmul", {{"m", "4500"}, {"n", "3001"}, {"k", "203"}}},
             {"matmul", {{"m", "1500"}, {"n", "1001"}, {"k", "1003"}, {"dtype", "bfloat16"}}},
             {"stencil", {{"height", "2100"}, {"width", "1100"}, {"steps", "500"}}},
             {"stencil", {{"height", "2100"}, {"width", "1101"}, {"steps", "500"}}},
             {"transpose", {{"rows", "2064"}, {"columns", "2051"}}},
             {"transpose", {{"rows", "2051"}, {"columns", "2064"}}}}) {
      Request request = once_on(device(), workload, settings);
      if (!on_gpu() && workload == "stencil") request.variants = {"cpu/tuned"};
      const DirectRun result = run_directly(request);
      COMPARE_TEXT(faults_of(result), "");
      const Check& check = result.run.measurements[0].check.value();
      QCOMPARE(check.compared < check.elements, workload != "transpose");
    }
  }

  void a_running_total_stalls_where_a_tree_does_not() {
    const DirectRun result = run_directly(once_on(device(), "scan", {{"n", "40000003"}}));
    QVERIFY2(conforms(result.of(variant("tuned"))), outcome_of(result.of(variant("tuned"))).c_str());
    if (!on_gpu())
      VERIFY_CONTAINS(outcome_of(result.of("cpu/simple")),
                      "expected-failure (the running total ends at 16777216");
  }
};

GPULAB_DEVICE_SUITE(LargeCourseWorkloadsTest, "large_course_workloads");

class LongCourseWorkloadsTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void products_in_pieces_and_in_tiles_of_each_width() {
    for (const char* dtype : {"float32", "bfloat16"}) {
      for (const auto& [m, n, k] : {std::tuple{"70", "45", "20011"},
                                    {"300", "264", "4096"},
                                    {"2000", "2041", "136"},
                                    {"2100", "2041", "290"},
                                    {"1000", "1024", "8200"},
                                    {"19", "8200", "1000"},
                                    {"1530", "1531", "520"},
                                    {"64", "1028", "4112"},
                                    {"1030", "28", "4112"},
                                    {"1000", "1001", "70"}}) {
        Request request = once_on(device(), "matmul", {{"m", m}, {"n", n}, {"k", k}, {"dtype", dtype}});
        request.variants = {"cuda/tuned", "cuda/wgmma", "cuda/split"};
        COMPARE_TEXT(faults_of(run_directly(request)), "");
      }
    }
    for (const char* batch : {"2001", "37"}) {
      Request network = once_on(device(), "mlp", {{"batch", batch}, {"widths", "70,1900,1901,3000,5"}});
      network.variants = {"cuda/tuned", "cuda/split"};
      COMPARE_TEXT(faults_of(run_directly(network)), "");
    }
  }

  void past_two_to_the_31() {
    COMPARE_TEXT(
        faults_of(run_directly(once_on(device(), "histogram", {{"n", "4294967311"}, {"fill", "one-value"}}))),
        "");
    Request request = once_on(device(), "scan", {{"n", "2147483659"}, {"dtype", "int32"}});
    for (const char* variant : {"cuda/shared", "cuda/tuned"}) {
      request.variants = {variant};
      COMPARE_TEXT(faults_of(run_directly(request)), "");
    }
  }
};

GPULAB_GPU_SUITE(LongCourseWorkloadsTest, "long_course_workloads");

}  // namespace gpulab::test

#include "course_test.moc"
