// Single PTX instructions: their answers by the PTX manual, and on a GPU, the simulator's bits against the
// card's.
#include <fmt/format.h>

#include "compute/backends/nvrtc/compiler.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "tests/support/direct_run.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {
namespace {

using Bits = std::uint64_t;

/// Its operands are in a, b and c (64 bits), x, y and z (their low 32) or h, i and j (their low 16). Its
/// result goes to d, w or k likewise.
struct Known {
  const char* ptx;
  std::array<Bits, 3> operands;
  Bits result;
};

constexpr Bits one = 0x3F800000;
constexpr Bits tiny = 0x30800000;  // 2^-30
constexpr Bits minus = 0x80000000;
constexpr Bits not_a_number = 0x7FFFFFFF;

const std::vector<Known>& known_answers() {
  static const std::vector<Known> all{
      {"add.s32 w, x, y", {0xFFFFFFFF, 2}, 1},
      {"sub.s64 d, a, b", {1, 2}, ~Bits{0}},
      {"mul.lo.s32 w, x, y", {0x10001, 0x10001}, 0x20001},
      {"mul.hi.s32 w, x, y", {0xFFFFFFFF, 5}, 0xFFFFFFFF},
      {"mul.hi.u32 w, x, y", {0xFFFFFFFF, 5}, 4},
      {"mul.hi.u64 d, a, b", {~Bits{0}, 5}, 4},
      {"mul.hi.s64 d, a, b", {~Bits{0}, 5}, ~Bits{0}},
      {"mul.wide.s32 d, x, y", {0xFFFFFFFF, 2}, ~Bits{1}},
      {"mad.wide.u32 d, x, y, c", {0xFFFFFFFF, 2, 2}, 0x200000000},
      {"mul.wide.s16 w, h, i", {0xFFFF, 3}, 0xFFFFFFFD},
      {"mul24.lo.s32 w, x, y", {0x01FFFFFF, 3}, 0xFFFFFFFD},
      {"div.s32 w, x, y", {0xFFFFFFF9, 2}, 0xFFFFFFFD},
      {"rem.s32 w, x, y", {0xFFFFFFF9, 2}, 0xFFFFFFFF},
      {"div.u64 d, a, b", {~Bits{0}, 2}, ~Bits{0} / 2},
      {"abs.s32 w, x", {0xFFFFFFF9}, 7},
      {"neg.s16 k, h", {1}, 0xFFFF},
      {"min.s32 w, x, y", {minus, 1}, minus},
      {"max.u32 w, x, y", {minus, 1}, minus},
      {"sad.u32 w, x, y, z", {3, 10, 1}, 8},
      {"dp4a.s32.s32 w, x, y, z", {0x01FF0203, 0x01020304, 1}, 18},
      {"popc.b64 w, a", {0xF00000001}, 5},
      {"clz.b32 w, x", {0}, 32},
      {"clz.b64 w, a", {1}, 63},
      {"bfind.s32 w, x", {0xFFFFFFF0}, 3},
      {"bfind.shiftamt.u32 w, x", {0}, 0xFFFFFFFF},
      {"brev.b32 w, x", {6}, 0x60000000},
      {"bfe.s32 w, x, y, z", {0xF0, 4, 4}, 0xFFFFFFFF},
      {"bfe.u32 w, x, y, z", {0xF0000000, 30, 8}, 3},
      {"bfi.b32 w, x, y, z, 4", {0xAB, 0xFFFF, 8}, 0xFBFF},
      {"shl.b32 w, x, y", {1, 32}, 0},
      {"shr.s32 w, x, y", {minus, 40}, 0xFFFFFFFF},
      {"shr.u64 d, a, y", {Bits{1} << 40U, 39}, 2},
      {"shf.l.wrap.b32 w, x, y, z", {minus, 1, 33}, 3},
      {"shf.r.clamp.b32 w, x, y, z", {5, 9, 40}, 9},
      {"prmt.b32 w, x, y, z", {0x04030281, 0x08070605, 0x8740}, 0xFF080581},
      {"lop3.b32 w, x, y, z, 0xE8", {0b1100, 0b1010, 0b0110}, 0b1110},
      {"cnot.b32 w, x", {0}, 1},
      {"add.cc.u32 w, x, y; addc.u32 w, z, 0", {0xFFFFFFFF, 1, 5}, 6},
      {"sub.cc.u32 w, x, y; subc.u32 w, z, 0", {0, 1, 5}, 4},
      {"mad.lo.cc.u32 w, x, y, z; madc.hi.u32 w, x, y, 0", {0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF}, 0xFFFFFFFF},
      {"mov.b64 d, {y, x}", {1, 2}, 0x100000002},
      {"mov.b32 {h, k}, x", {0x12345678}, 0x1234},
      {"setp.lt.s32 p, x, y; selp.u32 w, 1, 0, p", {minus, 0}, 1},
      {"setp.lo.u32 p, x, y; selp.u32 w, 1, 0, p", {minus, 0}, 0},
      {"setp.ne.f32 p, x, y; selp.u32 w, 1, 0, p", {not_a_number, 0}, 0},
      {"setp.geu.f32 p, x, y; selp.u32 w, 1, 0, p", {not_a_number, 0}, 1},
      {"setp.eq.u32 p, x, y; setp.lt.and.u32 p, x, z, !p; selp.u32 w, 1, 0, p", {1, 2, 3}, 1},
      {"set.gt.f32.f32 w, x, y", {one, 0}, one},
      {"testp.finite.f32 p, x; selp.u32 w, 1, 0, p", {0x7F800000}, 0},
      {"add.rn.f32 w, x, y", {one, tiny}, one},
      {"add.rp.f32 w, x, y", {one, tiny}, one + 1},
      {"sub.rz.f32 w, x, y", {one, tiny}, one - 1},
      {"add.rn.ftz.f32 w, x, y", {1, 1}, 0},
      {"add.rn.f32 w, x, x", {0x00400000}, 0x00800000},
      {"mul.rn.f32 w, x, y", {0x7F800000, 0}, not_a_number},
      {"add.rn.sat.f32 w, x, y", {one, one}, one},
      {"fma.rn.f32 w, x, y, z", {one + 1, one + 1, minus + one + 2}, 0x28800000},
      {"fma.rm.f32 w, x, y, z", {tiny, minus + tiny, one}, one - 1},
      {"div.rn.f32 w, x, y", {one, 0x40400000}, 0x3EAAAAAB},
      {"div.rz.f32 w, x, y", {one, 0x40400000}, 0x3EAAAAAA},
      {"sqrt.rn.f32 w, x", {0x40000000}, 0x3FB504F3},
      {"rcp.rn.f32 w, x", {0x40800000}, 0x3E800000},
      {"min.f32 w, x, y", {not_a_number, one}, one},
      {"min.f32 w, y, x", {minus, 0}, minus},
      {"max.f32 w, x, y", {minus, 0}, 0},
      {"cvt.rni.s32.f32 w, x", {0x40200000}, 2},
      {"cvt.rmi.s32.f32 w, x", {minus + tiny}, 0xFFFFFFFF},
      {"cvt.rzi.s32.f32 w, x", {0x7F000000}, 0x7FFFFFFF},
      {"cvt.rzi.u32.f32 w, x", {minus + one}, 0},
      {"cvt.rzi.s32.f32 w, y", {0, not_a_number}, 0},
      {"cvt.rpi.f32.f32 w, x", {tiny}, one},
      {"cvt.sat.f32.f32 w, x", {not_a_number}, 0},
      {"cvt.rn.f32.s32 w, x", {0x01000001}, 0x4B800000},
      {"cvt.rp.f32.u64 w, a", {0x01000001}, 0x4B800001},
      {"cvt.rn.f64.u64 d, a", {~Bits{0}}, 0x43F0000000000000},
      {"cvt.s64.s32 d, x", {minus}, 0xFFFFFFFF80000000},
      {"cvt.s32.s8 w, x", {0x180}, 0xFFFFFF80},
      {"cvt.sat.u16.s32 k, x", {minus}, 0},
      {"cvt.rn.f16.f32 k, x", {0x477FF000}, 0x7C00},
      {"cvt.rz.f16.f32 k, x", {0x7F000000}, 0x7BFF},
      {"cvt.rn.bf16.f32 k, x", {one + 0x18000}, 0x3F82},
      {"cvt.rn.bf16x2.f32 w, x, y", {one, minus}, 0x3F808000},
      {"add.f16 k, h, i", {0x3C00, 0x1000}, 0x3C00},
      {"mul.f16x2 w, x, y", {0x40003C00, 0x42004400}, 0x46004400},
      {"fma.rn.bf16 k, h, i, j", {0x4000, 0x4040, 0x3F80}, 0x40E0}};
  return all;
}

/// Kernel number `which` of one file, so that NVRTC runs once.
Compilation compile_all(int architecture) {
  std::string cases;
  for (int index = 0; const Known& known : known_answers()) {
    cases += fmt::format(
        R"(if (which == {}) asm("{{ .reg .b64 a, b, c, d; .reg .b32 x, y, z, w; .reg .b16 h, i, j, k; .reg .pred p; )"
        R"(mov.b64 a, %3; mov.b64 b, %4; mov.b64 c, %5; cvt.u32.u64 x, a; cvt.u32.u64 y, b; cvt.u32.u64 z, c; )"
        R"(cvt.u16.u64 h, a; cvt.u16.u64 i, b; cvt.u16.u64 j, c; mov.b64 d, 0; mov.b32 w, 0; mov.b16 k, 0; {}; )"
        R"(mov.b64 %0, d; mov.b32 %1, w; mov.b16 %2, k; }}" : "=l"(d), "=r"(w), "=h"(k) : "l"(in[0]), "l"(in[1]), "l"(in[2]));)"
        "\n",
        index++, known.ptx);
  }
  return nvrtc::compile(
      {"typedef long long int64_t; typedef unsigned long long U; using Signature = void(U* values, int "
       "which);\n",
       {"all",
        fmt::format(
            "__global__ void kernel(U* values, int which) {{ U* in = values + 3 * threadIdx.x; U d = 0; "
            "unsigned w = 0; unsigned short k = 0;\n{} in[0] = d | w | k; }}",
            cases)},
       architecture,
       architecture == 0});
}

class InstructionRunner {
 public:
  explicit InstructionRunner(DeviceId device) : backend_(machine().backend(device)) {
    backend_.begin_job(1);
    backend_.expect(pacer_, 0);
    const Compilation compiled = compile_all(backend_.architecture());
    if (!compiled.ok()) throw std::runtime_error(compiled.first_error());
    launch_ = backend_.load(compiled);
  }

  /// A thread for each three operands, which leaves its result in the first.
  std::vector<Bits> run(int which, std::vector<Bits> values) const {
    const auto bytes = std::as_writable_bytes(std::span(values));
    const auto memory = backend_.allocate(bytes.size());
    backend_.upload(memory.get(), bytes.data(), bytes.size());
    std::byte* pointer = memory.get();
    std::array<void*, 2> arguments{static_cast<void*>(&pointer), &which};
    launch_({{1, 1, 1},
             {static_cast<unsigned>(values.size() / 3), 1, 1},
             0,
             arguments.data(),
             std::array{sizeof pointer, sizeof which}});
    backend_.download(bytes.data(), memory.get(), bytes.size());
    return values;
  }

 private:
  Pacer pacer_{{}, [](const std::string& /*progress*/) {}};
  Backend& backend_;
  Launch launch_;
};

}  // namespace

class InstructionsTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void each_gives_the_manual_s_answer() {
    const InstructionRunner runner(device());
    std::string wrong;
    for (int which = 0; const auto& [ptx, operands, result] : known_answers()) {
      const Bits got = runner.run(which++, {operands.begin(), operands.end()})[0];
      if (got != result) wrong += fmt::format("{} gives {:#x}, not {:#x}\n", ptx, got, result);
    }
    COMPARE_TEXT(wrong, "");
  }
};

GPULAB_GPU_SUITE(InstructionsTest, "instructions");
GPULAB_SIMULATED_SUITE(InstructionsTest, "instructions");

class FidelityTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void each_instruction_has_the_card_s_bits() {
    const InstructionRunner card(device());
    const InstructionRunner simulated(simulator);
    std::string wrong;
    for (int which = 0; which < std::ssize(known_answers()); ++which) {
      const Random random(which, 0);
      std::vector<Bits> values(3 * 512);
      // A third are small, as shifts and fields are, and none is 0, since PTX leaves a division by it open.
      for (int i = 0; Bits& value : values) {
        value = random.below(++i, 3) == 0 ? 1 + random.below(-i, 70) : random.bits(-i);
      }
      const std::vector<Bits> real = card.run(which, values);
      const std::vector<Bits> ours = simulated.run(which, values);
      const auto at = std::ranges::mismatch(real, ours).in1 - real.begin();
      if (at < std::ssize(real))
        wrong += fmt::format("{} of {:#x}, {:#x}, {:#x} gives {:#x}, and the card {:#x}\n",
                             known_answers()[which].ptx, values[at], values[at + 1], values[at + 2], ours[at],
                             real[at]);
    }
    COMPARE_TEXT(wrong, "");
  }

  void each_exact_teaching_step_has_the_card_s_bits() {
    const std::map<std::string, Settings> cases{
        {"hue", {{"batch", "1"}, {"height", "64"}, {"dtype", "float32"}}},
        {"conv2d", {{"batch", "1"}, {"height", "24"}, {"width", "24"}}},
        {"axpy", {{"n", "9001"}, {"fill", "normal"}}},
        {"reduce", {{"n", "70001"}, {"fill", "normal"}}},
        // With longer sums, a card's tuned step cuts so small a product along k, and the simulator does not.
        {"matmul", {{"m", "130"}, {"n", "132"}, {"k", "20"}}},
        {"transpose", {{"rows", "136"}, {"columns", "200"}}},
        {"histogram", {{"n", "70001"}}},
        {"scan", {{"n", "8001"}}},
        {"stencil", {{"height", "140"}, {"steps", "11"}}}};
    std::vector<Request> requests;
    requests.reserve(cases.size() + 1);
    for (const auto& [workload, settings] : cases) requests.push_back(once_on(simulator, workload, settings));
    // The other steps also take sums that are longer than a tile.
    requests.push_back(once_on(simulator, "matmul", {{"m", "130"}, {"n", "132"}, {"k", "44"}}));
    requests.back().variants = {"cuda/naive", "cuda/coalesced", "cuda/shared", "cuda/registers"};
    for (Request& request : requests) {
      const DirectRun simulated = run_directly(request);
      request.devices = {device()};
      const DirectRun real = run_directly(request);
      for (const Measurement& m : simulated.run.measurements)
        QVERIFY2(
            m.trace.value().inexact || same_bits(simulated.tensors.at(m.variant), real.tensors.at(m.variant)),
            (request.workload + m.variant).c_str());
    }
  }
};

GPULAB_GPU_SUITE(FidelityTest, "simulator_fidelity");

}  // namespace gpulab::test

#include "instructions_test.moc"
