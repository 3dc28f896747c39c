// Floating-point arithmetic. An approximate instruction gets the exact result, and is marked as inexact.
#include "compute/backends/sim/decode.hpp"
#include "compute/backends/sim/float_bits.hpp"

namespace gpulab::sim {
namespace {

template <class Work, class T>
void on_floats(const Instruction& i, Lanes* r, LaneMask lanes) {
  const RoundingScope scope(i.rounding);
  const auto operand = [&](int index) {
    return [&from = r[i.in[index]]](int lane) {
      if constexpr (sizeof(T) == 4) return float_of(from[lane]);
      if constexpr (sizeof(T) == 8) return std::bit_cast<double>(from[lane]);
    };
  };
  const auto a = operand(0);
  const auto b = operand(1);
  const auto c = operand(2);
  Lanes& out = r[i.out[0]];
  if (!i.flush_to_zero && !i.saturate) {
    for_lanes(lanes, [&](int lane) { out[lane] = bits_of(Work()(a(lane), b(lane), c(lane))); });
    return;
  }
  const auto given = [&](T value) { return i.flush_to_zero ? flushed(value) : value; };
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const T result = given(Work()(given(a(lane)), given(b(lane)), given(c(lane))));
    out[lane] = bits_of(i.saturate ? saturated(result) : result);
  }
}

/// In float64, and then rounded.
template <class Work>
void on_halves(const Instruction& i, Lanes* r, LaneMask lanes) {
  const double smallest = !i.flush_to_zero ? 0 : i.type.kind == Type::Kind::Float ? 0x1p-14 : 0x1p-126;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    std::uint64_t both = 0;
    for (unsigned shift = 0; shift < i.type.bits; shift += 16) {
      const auto operand = [&](int index) {
        return flushed(value_of(i.type, r[i.in[index]][lane] >> shift), smallest);
      };
      const double result = flushed(Work()(operand(0), operand(1), operand(2)), smallest);
      both |= half_bits(i.type, i.saturate ? saturated(result) : result) << shift;
    }
    r[i.out[0]][lane] = both;
  }
}

template <class Work>
Instruction::Compute for_type(const Type& type, Work /*work*/) {
  if (type.pair || type.bits == 16) return on_halves<Work>;
  return type.bits == 32 ? on_floats<Work, float> : on_floats<Work, double>;
}

#define GPULAB_FLOAT(expression)                                                                \
  for_type(instruction.type,                                                                    \
           []<class T>([[maybe_unused]] T a, [[maybe_unused]] T b, [[maybe_unused]] T c) -> T { \
             return expression;                                                                 \
           })

/// For 16-bit floats, whose product is exact in float64. The sum is rounded to odd, so that rounding it again
/// cannot take it for a tie.
double fused_for_halves(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double lost = std::abs(product) > std::abs(c) ? c - (sum - product) : product - (sum - c);
  if (lost == 0 || !std::isfinite(sum) || std::bit_cast<std::uint64_t>(sum) % 2 == 1) return sum;
  return std::nextafter(sum, std::copysign(HUGE_VAL, lost));
}

/// A NaN gives way to a number, and -0 is less than 0.
template <class T>
T lesser(T a, T b) {
  return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b;
}

Instruction::Compute decode_class_test(Opcode& opcode, Instruction& instruction) {
  instruction.detail = opcode.require_one_of({"finite", "infinite", "number", "notanumber"});
  return [](const Instruction& i, Lanes* r, LaneMask lanes) {
    for_lanes(lanes, [&](int lane) {
      const double a = value_of(i.type, r[i.in[0]][lane]);
      r[i.out[0]][lane] =
          std::array{std::isfinite(a), std::isinf(a), !std::isnan(a), std::isnan(a)}.at(i.detail) ? 1 : 0;
    });
  };
}

}  // namespace

Instruction::Compute decode_float(Opcode& opcode, Instruction& instruction) {
  const std::string& name = opcode.name();
  instruction.type = opcode.take_type();
  if (name == "testp") return decode_class_test(opcode, instruction);
  const bool is_half = instruction.type.pair || instruction.type.bits == 16;
  instruction.rounding = static_cast<Rounding>(
      std::max(0, is_half ? opcode.take_one_of({"rn"}) : opcode.take_one_of({"rn", "rz", "rm", "rp"})));
  instruction.flush_to_zero = opcode.take("ftz");
  instruction.saturate = opcode.take("sat");
  const bool approximate = opcode.take("approx");
  instruction.inexact = approximate || opcode.take("full");

  if (name == "add") return GPULAB_FLOAT(a + b);
  if (name == "sub") return GPULAB_FLOAT(a - b);
  if (name == "mul") return GPULAB_FLOAT(a * b);
  if (name == "fma" && is_half)
    return on_halves<decltype([](double a, double b, double c) { return fused_for_halves(a, b, c); })>;
  if (name == "fma" || name == "mad") return GPULAB_FLOAT(std::fma(a, b, c));
  if (name == "div")
    return approximate ? GPULAB_FLOAT(std::abs(b) > T{0x1p126} ? a * (0 / b) : a * (1 / b))
                       : GPULAB_FLOAT(a / b);
  if (name == "rcp") return GPULAB_FLOAT(1 / a);
  if (name == "sqrt") return GPULAB_FLOAT(std::sqrt(a));
  if (name == "rsqrt") return GPULAB_FLOAT(static_cast<T>(1 / std::sqrt(double{a})));
  if (name == "abs") return GPULAB_FLOAT(std::abs(a));
  if (name == "neg") return GPULAB_FLOAT(-a);
  if (name == "min") return GPULAB_FLOAT(lesser(a, b));
  if (name == "max") return GPULAB_FLOAT(-lesser(-a, -b));
  if (name == "copysign") return GPULAB_FLOAT(std::copysign(b, a));
  if (name == "sin") return GPULAB_FLOAT(std::sin(a));
  if (name == "cos") return GPULAB_FLOAT(std::cos(a));
  if (name == "lg2") return GPULAB_FLOAT(std::log2(a));
  if (name == "ex2") return GPULAB_FLOAT(std::exp2(a));
  if (name == "tanh") return GPULAB_FLOAT(std::tanh(a));
  return nullptr;
}

}  // namespace gpulab::sim
