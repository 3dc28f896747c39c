// cuda/split claims float32's accuracy: an error within twice that of NVIDIA's own float32, against float64.
#include "compute/core/random.hpp"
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
    QTest::newRow("the classic layer") << Shape{4, 50, 50, 3} << Shape{7, 7, 3, 32};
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
    for (const auto& [name, a, b] : std::vector<std::tuple<const char*, Tensor, Tensor>>{
             {"normal", noise(left, 0, false), noise(right, 1, false)},
             {"positive", noise(left, 0, true), noise(right, 1, true)},
             {"1e-20 by 1e20", noise(left, 0, false, 1e-20), noise(right, 1, false, 1e20)},
             {"1e-20 to 1e20", noise(left, 0, false, 1, 20), noise(right, 1, false)}}) {
      const DirectRun result =
          run_directly(request, {{is_matmul ? "a" : "x", a}, {is_matmul ? "b" : "w", b}});
      COMPARE_TEXT(faults_of(result), "");
      const Measurement& ours = result.of(request.variants[0]);
      const Measurement& theirs = result.of(request.variants[1]);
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

 private slots:
  void small_values_are_declined_only_where_they_matter() {
    const Problem problem{.parameters = {{{"m", 70}, {"n", 90}, {"k", 128}}},
                          .outputs = {{"c", {DType::Float32, {70, 90}}}}};
    const auto verdict = [&](const Tensor& a, const Tensor& b) {
      try {
        matmul::require_range_of_parts(matmul::Sizes(problem), a.data<float>(), b.data<float>());
        return std::string("taken");
      } catch (const Unsupported& refusal) {
        return std::string(refusal.what());
      }
    };
    COMPARE_TEXT(verdict(noise({70, 128}, 0, false, 1e-20), noise({128, 90}, 1, false, 1e20)), "taken");
    COMPARE_TEXT(verdict(noise({70, 128}, 0, false, 1, 20), noise({128, 90}, 1, false)), "taken");
    VERIFY_CONTAINS(verdict(noise({70, 128}, 0, false, 1, 15), noise({128, 90}, 1, false, 1, 15)),
                    "would lose digits");
    VERIFY_CONTAINS(verdict(noise({70, 128}, 0, false, 1e37), noise({128, 90}, 1, false, 1e-20)),
                    "could overflow");
  }
};

GPULAB_SUITE(SplitRangeTest, "split_range");

}  // namespace gpulab::test

#include "split_test.moc"
