// What the simulator counts and finds, and that it accuses no right kernel.
#include <QJsonDocument>
#include <QJsonObject>

#include "compute/backends/nvrtc/compiler.hpp"
#include "compute/backends/sim/simulator.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/random.hpp"
#include "compute/core/stopwatch.hpp"
#include "compute/core/text.hpp"
#include "tests/support/client_run.hpp"

namespace gpulab::test {
namespace {

Measurement traced(const std::string& workload, const UserKernel& kernel, const Settings& settings) {
  Request request = alone_on(simulator, workload, kernel, settings);
  request.sampling.mode = Mode::Trace;
  return run_directly(request).run.measurements.at(0);
}

/// `body` starts on line 3, has `t`, and may set `v`, which is added to the result. There are four whole
/// blocks.
Measurement traced_body(const QString& body) {
  return traced("axpy",
                axpy_kernel("const int t = threadIdx.x; T v = 0; " + body.toStdString() +
                            "\nout[i] = a * x[i] + y[i] + v;"),
                {{"n", "1024"}, {"dtype", "float32"}, {"fill", "normal"}});
}

}  // namespace

class SimulatorTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void counts_are_nsight_compute_s() {
    const QJsonObject all =
        QJsonDocument::fromJson(read_whole(data_path("kernels/trace/counts.json"))).object();
    QCOMPARE(all.size(), 5);
    for (const QString& name : all.keys()) {
      const Measurement m =
          traced("axpy", kernel_from(sample_kernel("trace/" + name)), {{"n", "65536"}, {"dtype", "float32"}});
      QVERIFY2(conforms(m) && !m.first_call && !m.kernel, outcome_of(m).c_str());
      const auto count = [&](const char* key) { return all[name][key].toInteger(); };
      QVERIFY2(
          (m.trace->totals == AccessCounts{count("global_load_requests"), count("global_load_sectors"),
                                           count("global_store_requests"), count("global_store_sectors"),
                                           count("shared_wavefronts"), count("shared_wavefronts_ideal")}),
          qPrintable(name));
    }
  }

  void counts_belong_to_their_lines() {
    const Trace trace =
        traced("axpy", kernel_from(sample_kernel("trace/tile-32")), {{"n", "1024"}, {"dtype", "float32"}})
            .trace.value();
    QCOMPARE(map_to(trace.lines, &LineTrace::line), (std::vector{6, 9}));
    const WarpAccess& column = *find_by(trace.lines[1].samples, &WarpAccess::buffer, "tile");
    QVERIFY(column.shared && !column.store && column.cost == 32 && column.least_cost == 1 &&
            column.offsets.at(3) == 384);
  }

  void lanes_meet_again_after_a_branch() {
    const Measurement m = traced_body(
        "if (t % 2 == 0) { for (int k = 0; k < t % 7; ++k) v += 0 * sinf(1e9F * k * a); } else if (t % 3 == "
        "0) v = 0 * fmodf(a, t);");
    QVERIFY2(conforms(m), outcome_of(m).c_str());
    QCOMPARE(m.trace->totals.global_store_requests, 32);
  }

  void faults_are_found_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("kind");
    QTest::addColumn<QString>("text");
    const auto add = [](const char* name, const char* body, const char* kind, const char* text) {
      QTest::newRow(name) << body << kind << text;
    };
    add("read after write", "__shared__ T s[256]; s[t] = x[i];\nv = 0 * s[255 - t];", "race",
        "thread 127 of block 0 reads it on line 4, and thread 128 of block 0 writes it on line 3");
    add("write after read",
        "__shared__ T s[256]; s[t] = x[i]; __syncthreads(); v = 0 * s[255 - t];\ns[t] = y[i]; "
        "__syncthreads(); v += 0 * s[t ^ 1];",
        "race", "Put __syncthreads()");
    add("within a warp", "__shared__ T s[256]; s[t] = x[i];\nv = 0 * s[t ^ 1];", "race", "__syncwarp()");
    add("volatile warp", "__shared__ volatile T s[256]; s[t] = x[i];\nv = 0 * s[t ^ 1];", "race",
        "__syncwarp()");
    add("half a warp",
        "__shared__ T s[256]; s[t] = x[i]; __syncwarp(t % 32 < 16 ? 0xFFFF : 0xFFFF0000);\nv = 0 * s[t ^ "
        "16];",
        "race", "__syncwarp()");
    add("lost update",
        "__shared__ int c; if (t == 0) c = 0; __syncthreads(); c += t; __syncthreads(); v = 0.0F * c;",
        "race", "a race on c[0]");
    for (const auto& [name, declaration, element] :
         {std::array{"a tile", "constexpr int W = 32; __shared__ T r[4], s[8][W + 1];", "s[1][0]:"},
          {"a tile of a macro", "\n#define W 32\n__shared__ T s[W / 4][W];", "s[1][0]:"},
          {"sides that only a compiler knows", "__shared__ T s[8][8 * sizeof(T)];", "s[32]:"},
          {"a constant that is misread", "constexpr int W = 16 * 2; __shared__ T s[8][W];", "s[32]:"}})
      QTest::newRow(name) << declaration + QString("s[t / 32][t % 32] = x[i];\nv = 0 * s[1][0];") << "race"
                          << element;
    add("below a tile",
        "__shared__ T s[8][32]; s[t / 32 + 1][t % 32] = x[i]; __syncthreads(); v = 0 * s[1][t % 32];",
        "out-of-bounds", "writes element 256 of s[8][32], out of bounds");
    add("between blocks", "if (t == 0) out[0] = blockIdx.x + 0.5F; __syncthreads();", "race",
        "Check the index");
    add("an update between blocks", "if (t == 0) out[0] += 1; __syncthreads();", "race",
        "Blocks run in any order: use an atomic");
    add("a tile with swapped sides",
        "__shared__ T s[32][8]; s[t / 32][t % 32] = x[i]; __syncthreads(); v = 0 * s[0][t % 8];", "race",
        "Check the index");
    add("one past the end", "v = 0 * x[i + 1];", "out-of-bounds",
        "thread 255 of block 3 reads x[1024], out of bounds: it has 1,024 elements");
    add("one before the start", "v = 0 * y[i - 1];", "out-of-bounds", "reads y[-1]");
    add("into the next array",
        "__shared__ T s[256], r[256]; s[t] = x[i]; r[t] = y[i]; __syncthreads(); v = 0 * (s[t + 1] + r[t ^ "
        "1]);",
        "out-of-bounds", "reads s[256]");
    add("wild", "*reinterpret_cast<T*>(0x7FFC12340000 + n) = 1;", "out-of-bounds", "lies in no buffer");
    add("misaligned", "if (t == 1) v = 0 * reinterpret_cast<const double*>(x + t)[0];", "misaligned",
        "no multiple of 8");
    add("uninitialised",
        "__shared__ T s[256]; if (t < 100) s[t] = x[i]; __syncthreads();\nv = 0 * s[255 - t];",
        "uninitialised", "read from 's'");
    add("from an earlier block",
        "__shared__ int s[256]; if (blockIdx.x == 0) s[t] = 0; __syncthreads(); v = s[t ^ 1];",
        "uninitialised", "block 1");
    add("bins not zeroed", "__shared__ int s[8]; v = 0.0F * atomicAdd(&s[t % 8], 1);", "uninitialised",
        "with an atomic");
    add("around a barrier", "if (t < 128) __syncthreads();", "barrier",
        "thread 128 of block 0 never reaches");
    add("a barrier inside a reduction's branch",
        "__shared__ T s[256]; s[t] = x[i]; out[i] = a * x[i] + y[i]; __syncthreads();"
        "for (int k = blockDim.x / 2; k > 0; k /= 2) if (t < k) { s[t] += s[t + k]; __syncthreads(); } if (t "
        "> 0) return; v = 0 * s[0];",
        "barrier", "thread 128 of block 0 never reaches");
    add("two barriers",
        "if (t < 128) { v = 0 * x[i]; __syncthreads(); } else { __syncthreads();\nv = 0 * sinf(y[i]); }",
        "barrier", "the same __syncthreads()");
    add("half a shuffle", "if (t < 16) v = 0 * __shfl_down_sync(~0U, x[i], 1); __syncthreads();", "barrier",
        "never come");
    add("endless", "while (reinterpret_cast<const volatile T*>(x)[i] < 100) v += 1;", "endless-loop",
        "is still in a loop");
    add("assertion", "assert(i < 1000);", "trap", "fails the assertion 'i < 1000'");
  }
  void faults_are_found() {
    QFETCH(const QString, body);
    QFETCH(const QString, kind);
    QFETCH(const QString, text);
    const Measurement m = traced_body(body);
    QVERIFY2(m.faulty() && m.trace && !m.trace->faults.empty(), outcome_of(m).c_str());
    VERIFY_CONTAINS(m.check->detail, text);
    for (const KernelFault& fault : m.trace->faults)
      QVERIFY2(text_of(to_string(fault.kind)) == kind && fault.line >= 3, fault.text.c_str());
  }

  void right_kernels_are_not_accused_data() {
    QTest::addColumn<QString>("body");
    QTest::newRow("syncwarp") << "__shared__ T s[256]; s[t] = x[i]; __syncwarp(); v = s[t ^ 1] - x[i ^ 1];";
    QTest::newRow("returns from a reduction")
        << "__shared__ T s[256]; s[t] = x[i]; out[i] = a * x[i] + y[i]; __syncthreads();"
           "for (int k = blockDim.x / 2; k > 0; k /= 2) { if (t >= k) return; s[t] += s[t + k]; "
           "__syncthreads(); } v = 0 * s[0];";
    QTest::newRow("tiles of 8")
        << "__shared__ T s[256]; s[t] = x[i]; __syncwarp(255U << (t & 24)); v = s[t ^ 4] - x[i ^ 4];";
    QTest::newRow("one value by all") << "__shared__ int f; if (t == 0) f = 0; __syncthreads(); if (x[i] < "
                                         "100) f = 1; __syncthreads(); v = f - 1;";
    QTest::newRow("loaded and dropped") << "__shared__ T s[256]; if (t < 100) s[t] = x[i]; __syncthreads(); "
                                           "const T u = ((volatile T*)s)[t]; v = t < 100 ? u - x[i] : 0;";
    QTest::newRow("bytes")
        << "__shared__ uint8_t s[256]; s[t] = t; __syncthreads(); v = s[255 - t] - (255 - t);";
    QTest::newRow("compare and swap")
        << "__shared__ int c; if (t == 0) c = 0; __syncthreads(); int old = c, seen;"
           "do { seen = old; old = atomicCAS(&c, seen, seen + 1); } while (old != seen); __syncthreads(); v "
           "= c - 256;";
    QTest::newRow("lock") << "__shared__ int lock, c; if (t == 0) lock = c = 0; __syncthreads(); while "
                             "(atomicCAS(&lock, 0, 1) != 0) {}"
                             "__threadfence_block(); c += 1; __threadfence_block(); atomicExch(&lock, 0); "
                             "__syncthreads(); v = c - 256;";
    QTest::newRow("last block")
        << "static __device__ unsigned done; static __device__ int parts[4]; __shared__ bool last;"
           "if (t == 0) { parts[blockIdx.x] = 1; __threadfence(); last = atomicInc(&done, 3) == 3; } "
           "__syncthreads(); if (last) v = parts[t % 4] - 1;";
    QTest::newRow("shuffles in two branches") << "if (t % 2) v = __shfl_xor_sync(~0U, x[i], 1) - y[i ^ 1]; "
                                                 "else v = (__shfl_xor_sync(~0U, y[i], 1) - x[i ^ 1]) * a;";
    QTest::newRow("votes") << "v = __popc(__ballot_sync(~0U, t % 4 == 0)) + __syncthreads_count(t < 9) + "
                              "__all_sync(~0U, t >= 0) + __popc(__match_any_sync(~0U, t % 2))"
                              " + __reduce_add_sync(~0U, 2) + __shfl_sync(~0U, t, 3, 8) % 8 - 101;";
    QTest::newRow("calls and tables") << "struct F { static __noinline__ __device__ float2 at(const T* p, "
                                         "int k) { return {p[k], p[k + 1]}; } };"
                                         "T own[9]; for (int k = 0; k < 9; ++k) own[k] = k * a; v = "
                                         "F::at(own, t % 8).y - (t % 8 + 1) * a + F::at(x, 0).x - x[0];"
                                         "v = fabsf(v) < 1e-5F ? 0 : 1;";
    QTest::newRow("mathematics") << "const double d = a; v = fabs(sin(1e10 * d) - 0.928693660496592) + "
                                    "fabs(pow(d, 2.5) - 316.22776601683796) + fabs(exp(log(d)) - 10) > 1e-12"
                                    " || fabsf(tanhf(a / 20) - 0.46211716F) + fabsf(erff(a / 10) - "
                                    "0.8427008F) + fabsf(powf(a, 0.5F) - 3.1622777F) > 1e-6F;";
  }
  void right_kernels_are_not_accused() {
    QFETCH(const QString, body);
    const Measurement m = traced_body(body);
    QVERIFY2(conforms(m), outcome_of(m).c_str());
  }

  void an_early_return_is_no_fault() {
    const Measurement m = traced("axpy",
                                 axpy_kernel("if (i >= n) return; __shared__ T s[256]; s[threadIdx.x] = "
                                             "x[i]; __syncthreads(); out[i] = a * s[threadIdx.x] + y[i];"),
                                 {{"n", "1000"}});
    QVERIFY2(conforms(m), outcome_of(m).c_str());
  }

  void a_wrong_value_names_its_writer() {
    VERIFY_CONTAINS(outcome_of(traced_body("v = i == 700;")),
                    "It was written by thread 188 of block 2, on line 4");
  }

  void what_it_does_not_know_is_refused_by_name() {
    VERIFY_CONTAINS(outcome_of(traced_body(R"(asm("min.NaN.f32 %0, %0, %1;" : "+f"(v) : "f"(a));)")),
                    "unsupported (the simulator does not know the modifier '.NaN' in 'min.NaN.f32'");
    VERIFY_CONTAINS(outcome_of(traced_body(R"(asm volatile("cp.async.commit_group;");)")),
                    "does not know the instruction 'cp.async.commit_group'");
    VERIFY_CONTAINS(outcome_of(traced_body(R"(int s; asm("mov.u32 %0, %%smid;" : "=r"(s)); v = s;)")),
                    "does not know '%smid'");
    VERIFY_CONTAINS(outcome_of(traced_body("v = 0 * *static_cast<T*>(malloc(4));")), "cannot call 'malloc'");
  }

  /// GPULAB_FUZZ_SECONDS makes it longer.
  void damaged_ptx_is_refused_or_runs_within_its_memory() {
    const Compilation whole = nvrtc::compile({"typedef long long int64_t; using Signature = void(int* p);\n",
                                              {"k", R"(
      __constant__ int table[3] = {1, 2, 3};
      __noinline__ __device__ int twice(int* p) { return 2 * *p; }
      __global__ void kernel(int* p) {
        __shared__ int s[64]; int own[4] = {p[0], p[1], 3, 4};
        s[threadIdx.x] = twice(p + threadIdx.x) + table[p[2] % 3] + own[p[3] & 3]; __syncthreads();
        for (int k = 0; k < p[4]; ++k) atomicAdd(p + k, __shfl_up_sync(~0U, s[k], 1) / sqrtf(p[5]));
        if (p[6] == 7) printf("%d %s", p[0], "x");
        ((int4*)p)[1] = ((int4*)s)[__ballot_sync(~0U, p[9])];
      })"},
                                              0,
                                              true});
    const std::vector<std::string> words = split(whole.ptx, " \t");
    Pacer pacer({}, [](const std::string& /*progress*/) {});
    const Stopwatch watch;
    int ran = 0;
    int refused = 0;
    for (int round = 0; round < 1500 || watch.seconds() < qEnvironmentVariableIntValue("GPULAB_FUZZ_SECONDS");
         ++round) {
      const Random random(round, 0);
      Compilation damaged = whole;
      std::string& text = damaged.ptx;
      for (int change = 0; change < 1 + round % 3; ++change) {
        const std::int64_t at = random.below(4 * change, std::ssize(text));
        const std::int64_t digit =
            static_cast<std::int64_t>(std::min(text.find_first_of("0123456789", at), text.size() - 1));
        const std::string& word = words[random.below(4 * change + 1, std::ssize(words))];
        const std::int64_t kind = random.below(4 * change + 2, 6);
        if (kind == 0) text.erase(at, random.below(4 * change + 3, 30));
        if (kind == 1) text.insert(at, word);
        if (kind == 2) text[at] = static_cast<char>(random.bits(4 * change + 3));
        if (kind >= 3)
          text.replace(digit, 1,
                       std::to_string(random.bits(4 * change + 3) >> (kind == 3 ? round % 64 : 61)));
      }
      try {
        sim::Simulator device;
        device.expect(pacer, -523'000);  // A budget of some 20,000 instructions.
        const auto memory = device.allocate(256);
        std::byte* pointer = memory.get();
        std::array<void*, 1> arguments{static_cast<void*>(&pointer)};
        device.load(damaged)({{2, 1, 1}, {40, 1, 1}, 0, arguments.data(), std::array{sizeof pointer}});
        ++ran;
      } catch (const std::runtime_error&) {
        ++refused;
      }
    }
    qInfo("%d ran, and %d were refused", ran, refused);
    QVERIFY(ran > 100 && refused > 100);
  }

  void benchmark() {
    const auto seconds_for = [](const char* workload, const char* variant, const Settings& settings) {
      Request request = once_on(simulator, workload, settings);
      request.variants = {variant};
      run_directly(request);  // Compiles it.
      const Stopwatch watch;
      const Measurement m = run_directly(request).run.measurements.at(0);
      const double seconds = watch.seconds();
      qInfo("%s %s: %.2f s, %.0f million thread instructions a second", workload, variant, seconds,
            static_cast<double>(m.trace.value().instructions) / seconds / 1e6);
      return conforms(m) ? seconds : -1;
    };
    QVERIFY(seconds_for("hue", "cuda/naive", {{"batch", "1"}, {"height", "512"}, {"width", "512"}}) > 0);
    QVERIFY(seconds_for("matmul", "cuda/shared", {}) > 0);
    const double small = seconds_for("transpose", "cuda/padded", {{"rows", "256"}});
    QVERIFY(seconds_for("transpose", "cuda/padded", {{"rows", "2560"}}) < 30 * small);
  }
};

GPULAB_SIMULATED_SUITE(SimulatorTest, "simulator");

}  // namespace gpulab::test

#include "simulator_test.moc"
