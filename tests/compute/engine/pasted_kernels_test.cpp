// CUDA as textbooks write it, on a GPU and in the simulator.
#include <QDir>

#include "compute/harness/launcher.hpp"
#include "compute/harness/sources.hpp"
#include "tests/support/client_run.hpp"

namespace gpulab::test {

class PastedKernelsTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private:
  Measurement outcome(const std::string& workload, const std::string& text, const Settings& settings) const {
    return run_directly(alone_on(device(), workload, kernel_from(text), settings)).run.measurements.at(0);
  }

  static Settings floats() { return {{"n", "5000"}, {"dtype", "float32"}, {"fill", "normal"}}; }

 private slots:
  void right_kernels_pass_data() {
    QTest::addColumn<QString>("text");
    for (const QFileInfo& file : QDir(data_path("kernels/right")).entryInfoList(QDir::Files))
      QTest::newRow(qPrintable(file.baseName())) << text_of(read_whole(file.filePath()));
    QTest::newRow("no-break space") << text_of(sample_kernel("mistyped/nbsp"));
    QTest::newRow("any name") << R"(
      #include <cuda_runtime.h>
      #include <cmath>
      #include <cstdint>
      #include <float.h>
      // __global__ void old(int n) {}
      namespace course::week1 {
      constexpr float none = NAN;
      static float twice(float v) { return std::fmin(std::fmax(2 * v, none), FLT_MAX); }
      __global__ __launch_bounds__(256) void saxpy(double a, float* x, float* __restrict__ y, float* out, std::size_t n) {
        const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) out[i] = float(a) * x[i] + twice(y[i]) / 2;
      }
      })";
    QTest::newRow("three dimensions") << R"(
      template <class Real, int Step> __global__ void first(Real a, Real* x, Real* y, Real* out, unsigned n) {
        const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        const unsigned i = block * 64 + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x * Step;
        if (i < n) out[i] = a * x[i] + y[i];
      }
      __global__ void second() {}
      // gpulab: block=8x4x2 grid=(n + 383) / 384, 3, 2
      // gpulab: entry=first<T, 1>)";
  }
  void right_kernels_pass() {
    QFETCH(const QString, text);
    const Measurement m = outcome("axpy", text.toStdString(), floats());
    QVERIFY2(conforms(m) && m.cases.size() >= 4, outcome_of(m).c_str());
  }

  void wrong_kernels_do_not() {
    QVERIFY(outcome("axpy", sample_kernel("wrong/ignores-y"), {{"n", "1024"}}).faulty());
    QVERIFY(outcome("axpy", sample_kernel("wrong/no-bound"), {{"n", "1024"}}).faulty());
    VERIFY_CONTAINS(outcome_of(outcome("axpy", R"(__global__ void kernel(T a, T* x, T* y, T* out, int n) {
      const int i = global_thread();
      if (i < n) out[i] = y[i] += a * x[i]; })",
                                       floats())),
                    "must leave its inputs as they are");
  }

  void a_block_of_one_dimension_is_named_as_the_cause() {
    const std::string text = R"(__global__ void kernel(const T* x, T* y, int rows, int columns) {
      const int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
      if (row < rows && column < columns && threadIdx.x < 16) y[column * rows + row] = x[row * columns + column]; })";
    const Settings sizes{{"rows", "40"}, {"columns", "40"}};
    VERIFY_CONTAINS(outcome_of(outcome("transpose", text, sizes)), "its block of 256 has one dimension");
    QVERIFY(conforms(outcome("transpose", text + "\n// gpulab: block=16x16", sizes)));
  }

  void what_it_prints_is_kept_from_its_first_call() {
    const Measurement m =
        outcome("axpy",
                axpy_kernel(std::string(right_axpy) +
                            R"(if (i == 3) printf("%d %5.2f %s %lld%% %x\n", -7, 0.5F, "of", n, 255U);)")
                    .source,
                floats());
    COMPARE_TEXT(m.printed, "-7  0.50 of 5000% ff\n");
    const Measurement flood = outcome(
        "axpy", axpy_kernel(std::string(right_axpy) + R"(printf("thread %d\n", int(i));)").source, floats());
    VERIFY_CONTAINS(flood.printed, "[the rest is left out]");
    QCOMPARE(flood.cases.size(), 3U);
  }

  void a_size_that_its_type_cannot_hold_is_refused() {
    VERIFY_CONTAINS(
        outcome_of(outcome("axpy", "__global__ void kernel(T, T*, T*, T*, short) {}", {{"n", "32768"}})),
        "argument 5 is 32,768, which its type, short, cannot hold");
  }

  void starters_are_right_and_templates_are_not() {
    const std::map<std::string, Settings> cases{
        {"hue",
         {{"batch", "1"}, {"height", "17"}, {"dtype", "float32"}, {"source", "noise"}, {"iterations", "3"}}},
        {"axpy", floats()},
        {"reduce", {{"n", "999"}, {"dtype", "float32"}, {"fill", "normal"}, {"op", "min"}}},
        {"conv2d", {{"batch", "2"}, {"height", "17"}, {"width", "9"}, {"padding", "same"}, {"stride", "2"}}},
        {"matmul", {{"m", "33"}, {"n", "35"}, {"k", "37"}, {"dtype", "bfloat16"}}},
        {"transpose", {{"rows", "33"}, {"columns", "70"}}},
        {"histogram", {{"n", "5001"}}},
        {"scan", {{"n", "700"}, {"dtype", "int32"}}},
        {"stencil", {{"height", "35"}, {"width", "40"}, {"steps", "2"}}}};
    for (const auto& [workload, settings] : cases) {
      for (const std::string& name : starter_names(embedded_sources(), workload)) {
        if (name.starts_with("bug")) continue;  // The lessons show those.
        const Measurement m =
            run_directly(alone_on(device(), workload, {name}, settings)).run.measurements.at(0);
        QVERIFY2(m.status == Status::Ok && conforms(m) == (name != "template"),
                 qPrintable(text_of(workload) + " " + text_of(name + ": " + outcome_of(m))));
      }
    }
  }
};

GPULAB_GPU_SUITE(PastedKernelsTest, "pasted_kernels");
GPULAB_SIMULATED_SUITE(PastedKernelsTest, "pasted_kernels");

}  // namespace gpulab::test

#include "pasted_kernels_test.moc"
