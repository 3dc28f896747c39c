#include <fmt/format.h>
#include <QRegularExpression>
#include <QSignalSpy>

#include <fmt/ranges.h>
#include "compute/engine/planner.hpp"
#include "compute/engine/user_variants.hpp"
#include "compute/formats/results_file.hpp"
#include "compute/harness/jit.hpp"
#include "compute/harness/sources.hpp"
#include "tests/support/client_run.hpp"
#include "tests/support/program.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {
namespace {

constexpr std::array jit_workloads{"hue",       "axpy",      "reduce", "conv2d", "matmul",
                                   "transpose", "histogram", "scan",   "stencil"};

Compilation compiled(const std::string& workload, const UserKernel& kernel, const Settings& settings = {}) {
  static const Catalog catalog = standard_catalog();
  const PlannedRun planned = plan_run(
      catalog, machine().environment(),
      {.workload = workload, .settings = settings, .sampling = {.mode = Mode::Compile}, .kernels = {kernel}},
      {});
  return compile_for(machine().environment(), {}, *planned.entry->workload, planned.problem,
                     planned.request.kernels[0]);
}

}  // namespace

class KernelFilesTest : public QObject {
  Q_OBJECT

 private slots:
  void settings_survive_the_file_and_move_no_line() {
    const KernelFile file{{"my_sum-2", "// one\nint two;\n", "16x16", "100", false, true}, "reduce"};
    const KernelFile read = parse_kernel_file(kernel_file_text(file), "/a/my_sum-2.cu");
    QVERIFY(read.kernel == file.kernel);
    COMPARE_TEXT(read.workload, "reduce");
    const KernelFile resaved =
        parse_kernel_file("\xEF\xBB\xBF// gpulab: block=64\r\nint two;\r\n", "my sum.cu");
    COMPARE_TEXT(resaved.kernel.name + "|" + resaved.kernel.block + "|" + resaved.kernel.source,
                 "my-sum|64|// gpulab: block=64\nint two;\n");
    QVERIFY(!resaved.kernel.may_run());
  }

  void bad_settings_are_refused_with_the_mend() {
    for (const auto& [text, why] :
         {std::pair{"x\n// gpulab: block=2048", "k.cu: block: 2,048 is too large along x; use at most 1,024"},
          {"x\n// gpulab: block=64x32", "2,048 threads"},
          {"x\n// gpulab: grid=0", "too small"},
          {"x\n// gpulab: grid=1x1x1x1", "over three sides"},
          {"x\n// gpulab: fma=maybe", "is not a setting"},
          {" \n", "k.cu: it has no code"}}) {
      VERIFY_CONTAINS(thrown_by([file = text] { parse_kernel_file(file, "k.cu"); }), why);
    }
    VERIFY_CONTAINS(thrown_by([] { compiled("mlp", axpy_kernel("")); }), "takes no kernel");
    VERIFY_CONTAINS(thrown_by([] { compiled("axpy", {"../x"}); }), "letters, digits");
    VERIFY_CONTAINS(thrown_by([] { compiled("axpy", {"absent"}); }), "no starter 'absent'");
  }

  void trust_is_never_saved() {
    std::string json = request_json({.workload = "axpy", .kernels = {axpy_kernel(right_axpy)}});
    json.insert(json.find("\"block\""), "\"trusted\":true,");
    const UserKernel read = parse_request(json).value().kernels.at(0);
    QVERIFY(read.source == axpy_kernel(right_axpy).source && !read.may_run());
  }

  void a_grid_can_be_a_formula_of_the_sizes() {
    const Parameters parameters{{{"filters", std::int64_t{70}}}};
    const auto grid = [&](const char* text, std::int64_t items) {
      const Dimensions sides =
          Launcher({}, {.name = "k", .block = "32x3", .grid = text}, DType::Float64, parameters)
              .grid_for(items);
      return fmt::format("{}", fmt::join(sides, " "));
    };
    COMPARE_TEXT(grid("auto", 97), "2 1 1");
    COMPARE_TEXT(grid("ceil(items*element_bytes/16/block)", 192), "1 1 1");
    COMPARE_TEXT(grid("ceil(items*element_bytes/16/block)", 193), "2 1 1");
    COMPARE_TEXT(grid("ceil(items/filters/7),ceil(filters/32)", 490), "1 3 1");
    COMPARE_TEXT(grid("min(items,2^31-1)", std::int64_t{1} << 33U), "2147483647 1 1");
    VERIFY_CONTAINS(thrown_by([&] { grid("ceil(rows)", 1); }), "a formula may use");
    VERIFY_CONTAINS(thrown_by([&] { grid("1,ceil(items)", 70000); }), "too large along y");
    COMPARE_TEXT(grid("(items+255)/256,filters", 257), "2 70 1");
    VERIFY_CONTAINS(thrown_by([&] { grid("items/0", 3); }), "is no size");
  }

  void every_variant_has_its_source() {
    for (const WorkloadInfo& workload : standard_catalog().describe(machine().environment())) {
      for (const VariantInfo& variant : workload.variants)
        QVERIFY2(embedded_sources().contains(variant.source_file), variant.source_file.c_str());
    }
    VERIFY_CONTAINS(embedded_sources().at("compute/workloads/axpy/kernels/naive.cu"),
                    "__global__ void kernel");
  }
};

GPULAB_SUITE(KernelFilesTest, "kernel_files");

class CompilerTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() {
    if (!has_nvrtc()) QSKIP("NVRTC is not installed");
  }

  void every_starter_compiles_without_a_warning() {
    const std::map<std::string, Settings> other_type{{"hue", {{"dtype", "float32"}}},
                                                     {"axpy", {{"dtype", "float32"}}},
                                                     {"reduce", {{"dtype", "float32"}, {"op", "min"}}}};
    for (const char* workload : jit_workloads) {
      QVERIFY(starter_names(embedded_sources(), workload).size() >= 2);
      for (const std::string& name : starter_names(embedded_sources(), workload)) {
        for (const Settings& settings :
             {Settings(), other_type.contains(workload) ? other_type.at(workload) : Settings()}) {
          const Compilation result = compiled(workload, {name}, settings);
          if (!result.diagnostics.empty()) QFAIL((name + ": " + result.diagnostics[0].text).c_str());
          VERIFY_CONTAINS(result.ptx, ".entry");
        }
      }
    }
  }

  void errors_point_at_their_lines() {
    const Compilation result = compiled("axpy", axpy_kernel("int unused;\nout[i] = z;"));
    QVERIFY(!result.ok());
    COMPARE_TEXT(result.first_error(), "line 4: identifier \"z\" is undefined");
    const Compilation warned = compiled("axpy", axpy_kernel("int unused;\nout[i] = 0;"));
    QVERIFY(warned.ok() && warned.diagnostics.size() == 1 && warned.diagnostics[0].line == 3);
    VERIFY_CONTAINS(
        compiled("axpy", axpy_kernel("__shared__ T big[99999]; big[i] = a; out[i] = big[n];")).first_error(),
        "too much shared");
  }

  void what_cannot_work_names_its_cause() {
    const std::string usual = "(T a, const T* x, const T* y, T* out, int64_t n)";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"__global__ void saxpy(float a, float* x, float* y, float* out, int n) {}",
         "argument 1 is float, where the lab passes 'T a'. The data is float64: write T, or set "
         "dtype=float32"},
        {"__global__ void kernel(int n, T a, T* x, T* y, T* out) {}",
         "argument 1 is int, where the lab passes 'T a'. The arguments are " + usual},
        {"__global__ void other() {}", "takes 0 arguments, and the lab passes 5: " + usual},
        {"int nothing;", "must define one __global__ void kernel" + usual},
        {"\n__global__ void kernel" + usual + " {", "line 2: this '{' is never closed"},
        {"__global__ void one() {} __global__ void two() {}", "several kernels (one, two)"},
        {"template <int B> __global__ void tiled" + usual + " {}", "entry=tiled<32>"},
        {"__global__ void kernel" + usual + " { extern __shared__ T s[]; }", "shared=BYTES"},
        {"__global__ void kernel" + usual + " {\n out[0] = a \u2212 1; }", "line 2: '\u2212' is not ASCII"},
        {sample_kernel("mistyped/main"), "line 8: this is host code, a main()"}};
    for (const auto& [source, cause] : cases)
      VERIFY_CONTAINS(compiled("axpy", kernel_from(source)).first_error(), text_of(cause));
    if (machine().environment().gpus.empty()) {
      VERIFY_CONTAINS(
          compiled("axpy", kernel_from(sample_kernel("mistyped/redux"))).first_error(),
          "needs compute capability 8.0, and the target is 7.5: end the file with '// gpulab: target=8.0'");
      COMPARE_TEXT(compiled("axpy", kernel_from(sample_kernel("mistyped/redux") + "// gpulab: target=8.0"))
                       .first_error(),
                   "");
    }
    const std::string c_style =
        "extern \"C\" __global__ void kernel(T, const T* __restrict__, const T*, T*, int64_t) {}";
    COMPARE_TEXT(compiled("axpy", {"mine", "#include <cuda_fp16.h>\n" + c_style}).first_error(), "");
  }

  void the_switches_show_in_the_ptx() {
    UserKernel kernel = axpy_kernel("out[i] = (a * x[i] + y[i]) / x[0];");
    const auto ptx = [&] { return text_of(compiled("axpy", kernel, {{"dtype", "float32"}}).ptx); };
    QVERIFY(ptx().contains("fma.rn.f32") && ptx().contains("div.rn.f32"));
    kernel.fma = false;
    QVERIFY(!ptx().contains("fma.") && ptx().contains("div.rn.f32"));
    kernel.fast_math = true;
    QVERIFY(!ptx().contains("fma.") && ptx().contains("div.approx"));
  }

  void a_quoted_header_is_the_one_beside_the_kernel() {
    QDir().mkpath(scratch_path("student/parts"));
    write_scratch("helper.cuh", "#error from the working folder\n");
    write_scratch("student/helper.cuh", "\xEF\xBB\xBF#include \"parts/sum.cuh\"\r\n");
    write_scratch(
        "student/parts/sum.cuh",
        "# include \"product.cuh\"\n__device__ T sum(T a, T x, T y) { return product(a, x) + y; }\n");
    write_scratch("student/parts/product.cuh", "__device__ T product(T a, T x) { return a * x; }\n");
    write_scratch("student/k.cu",
                  QByteArray::fromStdString("#include \"helper.cuh\"\n" +
                                            axpy_kernel("out[i] = sum(a, x[i], y[i]);").source));
    const Ended ended = gpulab("run axpy --kernel student/k.cu --compile-only");
    COMPARE_TEXT(ended.error, "");
    QCOMPARE(ended.code, 0);
    VERIFY_CONTAINS(
        gpulab("run axpy --kernel student/k.cu --compile-only --ptx student/parts/product.cuh").error,
        "would replace the input");
    QFile::remove(scratch_path("student/helper.cuh"));
    VERIFY_CONTAINS(gpulab("run axpy --kernel student/k.cu --compile-only").error,
                    QRegularExpression("k.cu:1: error: .*open source file \"helper.cuh\""));
  }

  void code_from_a_file_is_not_even_compiled() {
    Client client({program_path("gpulab-engine")});
    Request request{
        .workload = "axpy", .sampling = {.mode = Mode::Compile}, .kernels = {axpy_kernel(right_axpy)}};
    QCOMPARE(run_through(client, request).compilations.size(), 1);
    request.kernels[0].trusted = false;
    QCOMPARE(run_through(client, request).compilations.size(), 0);
  }
};

GPULAB_SUITE(CompilerTest, "compiler");

class UserKernelsTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void a_fault_that_the_preset_hides_is_found_and_its_case_repeats_it() {
    for (const char* body :
         {"if (i < n) out[i] = a * x[i] + x[i];", "if (i < n) out[i] = 10 * x[i] + y[i];",
          "if (i < n) out[i] = 11 * i;", "if (i < n) out[i] = a * y[i] + x[i];", "out[i] = a * x[i] + y[i];",
          "if (i < n / 4 * 4) out[i] = a * x[i] + y[i];", "if (i < n) out[i] = a * float(x[i]) + y[i];",
          "if (i < n) out[i] = int(a) * x[i] + y[i];", "if (i < n) out[i] = fabs(a * x[i]) + y[i];"}) {
      const Measurement m =
          run_directly(alone_on(device(), "axpy", axpy_kernel(body), {})).run.measurements.at(0);
      VERIFY_CONTAINS(outcome_of(m), "ok wrong (it is right on the chosen inputs, but not at a=");
      Settings named;
      for (const auto& match :
           QRegularExpression(R"(--set (\w+)=(\S+))").globalMatch(text_of(m.check->detail)))
        named[match.captured(1).toStdString()] = match.captured(2).toStdString();
      const Measurement again =
          run_directly(alone_on(device(), "axpy", axpy_kernel(body), named)).run.measurements.at(0);
      QVERIFY2(again.faulty() && again.check->detail.find("chosen inputs") == std::string::npos, body);
    }
  }

  void a_grid_of_the_user_s_own_is_not_held_to_larger_cases() {
    UserKernel kernel = axpy_kernel(right_axpy);
    kernel.grid = "8";
    COMPARE_TEXT(faults_of(run_directly(alone_on(device(), "axpy", kernel, {{"n", "2048"}}))), "");
  }

  void a_kernel_is_not_timed_on_its_own_results() {
    Request request = alone_on(device(), "axpy", axpy_kernel(right_axpy), {{"n", "2^24"}});
    request.sampling.mode = Mode::Measure;
    request.sampling.budget = 0.1;
    request.kernels.push_back(
        axpy_kernel("const int64_t f = i - threadIdx.x; __shared__ bool done;"
                    "if (threadIdx.x == 0) done = out[f] == a * x[f] + y[f]; __syncthreads();"
                    "if (!done && i < n) out[i] = a * x[i] + y[i];",
                    "lazy"));
    const DirectRun result = run_directly(request);
    QVERIFY(result.of("cuda/user-lazy").kernel.value().median >
            0.9 * result.of("cuda/user-mine").kernel.value().median);
  }

  void resources_are_those_of_the_launch() {
    UserKernel kernel = axpy_kernel(
        "__shared__ T s[512]; s[threadIdx.x] = a; __syncthreads(); if (i < n) out[i] = s[0] * x[i] + y[i];");
    kernel.block = "128";
    Request request = alone_on(device(), "axpy", kernel, {});
    request.variants.emplace_back("cuda/tuned");
    const DirectRun result = run_directly(request);
    const KernelResources own = result.of("cuda/user-mine").resources.at(0);
    QVERIFY(own.name == "kernel" && own.block_threads == 128 && own.registers > 4 && own.occupancy > 0.2 &&
            own.occupancy <= 1);
    QCOMPARE(own.shared_bytes, 4096);
    COMPARE_TEXT(result.of("cuda/tuned").resources.at(0).name, "kernel");
    QVERIFY(!run_directly(once_on(device(), "mlp", {})).of("cuda/cublas").resources.empty());
  }
};

GPULAB_GPU_SUITE(UserKernelsTest, "user_kernels");

class KernelFaultsTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void a_fault_costs_only_its_variant() {
    Request request = once_on(device(), "axpy", {{"n", "1000"}});
    request.sampling.run_slow = false;
    request.variants = {"cuda/tuned"};
    request.kernels = {axpy_kernel("out[i + (1L << 40)] = 0;", "stray"),
                       axpy_kernel("out[i] = a * x[i] + y[i];", "overrun"),
                       // It ends by itself after 15 s.
                       axpy_kernel(R"(uint64_t t0, t; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(t0));
                                      do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(t)); while (t - t0 < 15e9);)",
                                   "hang"),
                       axpy_kernel("oops", "broken"), axpy_kernel(right_axpy)};
    Client client({program_path("gpulab-engine")});
    const QSignalSpy restarts(&client, &Client::restarted);
    const RunState state = run_through(client, request);
    COMPARE_TEXT(outcome_in(state, "cuda/tuned"), "ok identical");
    VERIFY_CONTAINS(outcome_in(state, "cuda/user-stray"), "illegal memory access");
    VERIFY_CONTAINS(outcome_in(state, "cuda/user-overrun"), "wrong (wrote past the end of the output 'out'");
    VERIFY_CONTAINS(outcome_in(state, "cuda/user-hang"), "10.0 s, so the kernel was taken to hang");
    VERIFY_CONTAINS(outcome_in(state, "cuda/user-broken"), "it does not compile: line 3");
    COMPARE_TEXT(outcome_in(state, "cuda/user-mine"), "ok identical");
    QCOMPARE(restarts.size(), 2);

    request.kernels = {axpy_kernel(right_axpy)};
    request.kernels[0].trusted = false;
    VERIFY_CONTAINS(outcome_in(run_through(client, request), "cuda/user-mine"),
                    "skipped (its code came inside a file");
  }
};

GPULAB_GPU_SUITE(KernelFaultsTest, "kernel_faults");

}  // namespace gpulab::test

#include "user_kernels_test.moc"
