// cuda/split claims float32's accuracy: an error within twice that of NVIDIA's own float32, against float64.
#include "compute/core/random.hpp"
#include "compute/workloads/conv2d/terms.hpp"
#include "compute/workloads/matmul/range.hpp"
#include "tests/support/direct_run.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {
namespace {

/// Normal noise times `scale`, and times a power of ten from up to `decades` below to as many above.
Tensor noise(const Shape& shape, int stream, bool positive, double scale = 1, double decades = 0) {
  Tensor tensor({DType::Float32, shape});
  const Random values(1, stream);
  const Random sizes(2, stream);
  for (std::int64_t i = 0; i < tensor.elements(); ++i) {
    const double value = scale * values.normal(i) * std::pow(10, decades * (2 * sizes.uniform(i) - 1));
    tensor.data<float>()[i] = static_cast<float>(positive ? std::abs(value) : value);
  }
  return tensor;
}

/// With zeros in all but a `share` of the places.
Tensor thinned(Tensor tensor, double share) {
  const Random kept(3, 0);
  for (std::int64_t i = 0; i < tensor.elements(); ++i) {
    if (kept.uniform(i) >= share) tensor.data<float>()[i] = 0;
  }
  return tensor;
}

Tensor with_outlier(Tensor tensor, std::int64_t place) {
  tensor.data<float>()[place] = 1e12F;
  return tensor;
}

std::string verdict_of(const std::function<void()>& require) {
  try {
    require();
    return "taken";
  } catch (const Unsupported& refusal) {
    return refusal.what();
  }
}

constexpr const char* too_few_terms = "too small to matter";
constexpr const char* too_unequal = "very unequal size";

}  // namespace

class SplitTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void the_error_is_within_twice_the_library_s_data() {
    QTest::addColumn<Shape>("left");
    QTest::addColumn<Shape>("right");
    QTest::newRow("the shortest sums") << Shape{300, 64} << Shape{64, 300};
    QTest::newRow("short sums in a small result") << Shape{17, 128} << Shape{128, 17};
    QTest::newRow("short sums in a narrow result") << Shape{300, 128} << Shape{128, 17};
    QTest::newRow("odd sizes") << Shape{257, 1001} << Shape{1001, 515};
    QTest::newRow("long sums") << Shape{1024, 8192} << Shape{8192, 1024};
    QTest::newRow("thin") << Shape{17, 1024} << Shape{1024, 17};
    QTest::newRow("long sums in pieces") << Shape{64, 65536} << Shape{65536, 64};
    QTest::newRow("a few pieces") << Shape{500, 4096} << Shape{4096, 501};
    QTest::newRow("the fewest rows") << Shape{17, 4096} << Shape{4096, 1024};
    QTest::newRow("the fewest columns") << Shape{1024, 4096} << Shape{4096, 17};
    QTest::newRow("few rows, and sums in one piece") << Shape{17, 2048} << Shape{2048, 16384};
    QTest::newRow("the shortest sums in wide tiles") << Shape{2048, 256} << Shape{256, 2048};
    QTest::newRow("sums that cuBLAS cuts short") << Shape{130, 4096} << Shape{4096, 1024};
    QTest::newRow("the same in a larger result") << Shape{1024, 4096} << Shape{4096, 1030};
    QTest::newRow("one filter") << Shape{4, 40, 40, 128} << Shape{3, 3, 128, 1};
    QTest::newRow("one pixel") << Shape{1, 1, 1, 4096} << Shape{1, 1, 4096, 1024};
    QTest::newRow("few taps") << Shape{4, 40, 40, 4} << Shape{4, 4, 4, 16};
    QTest::newRow("one channel") << Shape{4, 120, 120, 1} << Shape{9, 9, 1, 32};
    QTest::newRow("two channels") << Shape{4, 120, 120, 2} << Shape{8, 8, 2, 32};
    QTest::newRow("the longest chains") << Shape{4, 50, 50, 3} << Shape{9, 9, 3, 32};
    QTest::newRow("the classic layer") << Shape{4, 100, 100, 3} << Shape{7, 7, 3, 32};
    QTest::newRow("64 channels") << Shape{2, 28, 28, 64} << Shape{3, 3, 64, 64};
    QTest::newRow("1,023 channels") << Shape{2, 9, 9, 1023} << Shape{3, 3, 1023, 33};
  }

  void the_error_is_within_twice_the_library_s() {
    QFETCH(const Shape, left);
    QFETCH(const Shape, right);
    const bool is_matmul = left.size() == 2;
    Request request = once_on(device(), is_matmul ? "matmul" : "conv2d", {});
    request.variants = {"cuda/split", is_matmul ? "cuda/cublas" : "cuda/cudnn"};
    QString ratios;
    double worst = 0;
    const std::int64_t terms = TensorSpec{DType::Float32, right}.elements() / right.back();
    const bool small = is_matmul && left[0] * terms * right[1] < 1 << 28;
    for (const auto& [name, may_decline, a, b] : std::vector<std::tuple<const char*, bool, Tensor, Tensor>>{
             {"normal", false, noise(left, 0, false), noise(right, 1, false)},
             {"positive", false, noise(left, 0, true), noise(right, 1, true)},
             {"1e-20 by 1e20", false, noise(left, 0, false, 1e-20), noise(right, 1, false, 1e20)},
             {"1e-20 to 1e20", terms <= 256, noise(left, 0, false, 1, 20), noise(right, 1, false)},
             {"the same, positive", terms <= 256 || small, noise(left, 0, true, 1, 20),
              noise(right, 1, true)},
             {"1e-6 to 1e6, positive", terms <= 96 || small, noise(left, 0, true, 1, 6),
              noise(right, 1, true)},
             {"mostly zeros", terms <= 1024, thinned(noise(left, 0, false), 0.05), noise(right, 1, false)}}) {
      const DirectRun result =
          run_directly(request, {{is_matmul ? "a" : "x", a}, {is_matmul ? "b" : "w", b}});
      COMPARE_TEXT(faults_of(result), "");
      const Measurement& ours = result.of(request.variants[0]);
      const Measurement& theirs = result.of(request.variants[1]);
      if (ours.reason.find(too_few_terms) != std::string::npos ||
          ours.reason.find(too_unequal) != std::string::npos) {
        QVERIFY2(may_decline, name);
        continue;
      }
      if (!ours.check || !theirs.check) QSKIP((ours.reason + theirs.reason).c_str());
      QVERIFY2(ours.exact(), outcome_of(ours).c_str());
      const double ratio = ours.check->relative_l2 / theirs.check->relative_l2;
      ratios +=
          QString("%1: %2 (%3); ").arg(name).arg(ratio, 0, 'f', 2).arg(ours.check->relative_l2, 0, 'e', 1);
      worst = std::max(worst, ratio);
    }
    qInfo() << ratios;
    QVERIFY(worst <= 2);
  }

  void what_it_cannot_keep_is_declined() {
    for (auto [request, why] : {std::pair{once_on(device(), "conv2d", {{"kernel", "3"}}), "these have 27"},
                                {once_on(device(), "matmul", {{"k", "63"}}), "these have 63"},
                                {once_on(device(), "matmul", {{"m", "16"}}), "16 rows or columns"},
                                {once_on(device(), "matmul", {{"n", "1"}}), "16 rows or columns"}}) {
      request.variants = {"cuda/split"};
      const Measurement m = run_directly(request).of("cuda/split");
      QCOMPARE(m.status, Status::Unsupported);
      VERIFY_CONTAINS(m.reason, QRegularExpression(QString(why) + "|compute capability"));
    }
  }
};

GPULAB_GPU_SUITE(SplitTest, "split");

class SplitRangeTest : public QObject {
  Q_OBJECT

  /// For a product of matrices, or a layer.
  static std::string verdict(const Tensor& left, const Tensor& right) {
    const Shape& x = left.shape();
    const Shape& w = right.shape();
    if (x.size() == 2) {
      return verdict_of([&] {
        matmul::require_range_of_parts({x[0], w[1], x[1]}, left.data<float>(), right.data<float>());
      });
    }
    const conv2d::Sizes sizes(Parameters{{{"batch", x[0]},
                                          {"height", x[1]},
                                          {"width", x[2]},
                                          {"channels", x[3]},
                                          {"kernel", w[0]},
                                          {"filters", w[3]},
                                          {"stride", 1},
                                          {"padding", "valid"}}});
    return verdict_of([&] {
      conv2d::require_terms_that_matter({sizes, left.data<float>(), right.data<float>(), nullptr, nullptr});
    });
  }

 private slots:
  void small_values_are_declined_only_where_they_matter() {
    COMPARE_TEXT(verdict(noise({70, 512}, 0, false, 1e-20), noise({512, 90}, 1, false, 1e20)), "taken");
    COMPARE_TEXT(verdict(noise({70, 512}, 0, false, 1, 20), noise({512, 90}, 1, false)), "taken");
    VERIFY_CONTAINS(verdict(noise({70, 512}, 0, false, 1, 15), noise({512, 90}, 1, false, 1, 15)),
                    "would lose digits");
    VERIFY_CONTAINS(verdict(noise({70, 512}, 0, false, 1e37), noise({512, 90}, 1, false, 1e-20)),
                    "could overflow");
  }

  void sums_of_few_terms_that_matter_are_declined() {
    const auto wide = [](const Shape& shape) { return noise(shape, 0, false, 1, 20); };
    const auto plain = [](const Shape& shape) { return noise(shape, 1, false); };
    VERIFY_CONTAINS(verdict(wide({300, 64}), plain({64, 300})), too_few_terms);
    VERIFY_CONTAINS(verdict(wide({17, 192}), plain({192, 300})), too_few_terms);
    VERIFY_CONTAINS(verdict(thinned(plain({300, 512}), 0.01), plain({512, 300})), too_few_terms);
    VERIFY_CONTAINS(verdict(plain({300, 512}), thinned(plain({512, 300}), 0.01)), too_few_terms);
    VERIFY_CONTAINS(verdict(wide({4, 120, 120, 1}), plain({9, 9, 1, 32})), too_few_terms);
    VERIFY_CONTAINS(verdict(wide({1, 10, 10, 3}), plain({7, 7, 3, 32})), too_few_terms);

    COMPARE_TEXT(verdict(wide({1000, 192}), plain({192, 300})), "taken");
    COMPARE_TEXT(verdict(wide({4, 100, 100, 3}), plain({7, 7, 3, 32})), "taken");
    COMPARE_TEXT(verdict(thinned(plain({300, 64}), 0.5), plain({64, 300})), "taken");
    COMPARE_TEXT(verdict(thinned(plain({300, 64}), 0), plain({64, 300})), "taken");
  }

  void unequal_terms_of_one_sign_are_declined_in_a_small_product() {
    const auto unequal = [](const Shape& shape, bool positive) { return noise(shape, 0, positive, 1, 6); };
    VERIFY_CONTAINS(verdict(unequal({200, 192}, true), noise({192, 40}, 1, true)), too_unequal);
    COMPARE_TEXT(verdict(unequal({200, 192}, false), noise({192, 40}, 1, true)), "taken");
    COMPARE_TEXT(verdict(noise({200, 192}, 0, true), noise({192, 40}, 1, true)), "taken");
    COMPARE_TEXT(verdict(unequal({1024, 256}, true), noise({256, 1024}, 1, true)), "taken");
  }

  void one_huge_value_is_found_wherever_it_lies() {
    for (const std::int64_t place : {0, 54'321, 119'999}) {
      VERIFY_CONTAINS(verdict(with_outlier(noise({1000, 120}, 0, false), place), noise({120, 300}, 1, false)),
                      too_few_terms);
      VERIFY_CONTAINS(verdict(noise({300, 120}, 0, false), with_outlier(noise({120, 1000}, 1, false), place)),
                      too_few_terms);
      VERIFY_CONTAINS(
          verdict(with_outlier(noise({4, 100, 100, 3}, 0, false), place), noise({7, 7, 3, 32}, 1, false)),
          too_few_terms);
    }
  }
};

GPULAB_SUITE(SplitRangeTest, "split_range");

}  // namespace gpulab::test

#include "split_test.moc"
