// Hue on the CPU, step 2 of 2: every core, and every lane of its vectors.
// Step 1 branched on each pixel, which vectors cannot do. The formula of slide.hpp has no branch, so one
// instruction serves up to 64 pixels. Highway compiles this file once for each instruction set, and picks
// the best one when the program runs.
#include <algorithm>
#include <array>

#include "compute/workloads/hue/slide.hpp"
#include "compute/workloads/hue/steps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/workloads/hue/cpu_tuned.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpulab::hue::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::ScalableTag<float>;
using Floats = hn::Vec<FloatTag>;
constexpr FloatTag floats;

HWY_INLINE Floats slide_channel(Floats own, Floats middle, Floats travel, hn::Mask<FloatTag> rises) {
  return hn::Add(own, hn::Add(hn::Sub(own, middle), hn::IfThenElse(rises, travel, hn::Neg(travel))));
}

HWY_INLINE void slide_channels(Floats& r, Floats& g, Floats& b, float sectors) {
  const Floats high = hn::Max(hn::Max(r, g), b);
  const Floats low = hn::Min(hn::Min(r, g), b);
  const Floats middle = hn::Max(hn::Min(r, g), hn::Min(hn::Max(r, g), b));
  const Floats travel = hn::Mul(hn::Sub(high, low), hn::Set(floats, sectors));
  const Floats new_r = slide_channel(r, middle, travel, hn::Gt(b, g));
  const Floats new_g = slide_channel(g, middle, travel, hn::Gt(r, b));
  const Floats new_b = slide_channel(b, middle, travel, hn::Gt(g, r));
  r = hn::Clamp(new_r, low, high);
  g = hn::Clamp(new_g, low, high);
  b = hn::Clamp(new_b, low, high);
}

template <class Vector>
HWY_INLINE void relabel(Vector& r, Vector& g, Vector& b, int thirds) {
  if (thirds == 0) return;
  std::swap(r, thirds == 1 ? b : g);
  std::swap(g, b);
}

// One vector of float pixels.
HWY_INLINE void turn_vector(const float* in, float* out, Slide slide) {
  Floats r, g, b;
  hn::LoadInterleaved3(floats, in, r, g, b);
  Floats new_r = r, new_g = g, new_b = b;
  relabel(new_r, new_g, new_b, slide.thirds);
  slide_channels(new_r, new_g, new_b, slide.sectors);
  const auto has_hue =
      hn::And(hn::IsFinite(hn::Sub(r, g)), hn::And(hn::IsFinite(hn::Sub(g, b)), hn::IsFinite(hn::Sub(b, r))));
  hn::StoreInterleaved3(hn::IfThenElse(has_hue, new_r, r), hn::IfThenElse(has_hue, new_g, g),
                        hn::IfThenElse(has_hue, new_b, b), floats, out);
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void turn_vector(const std::uint8_t* in, std::uint8_t* out, Slide slide) {
  std::array<float, 3> levels{};
  std::copy_n(in, 3, levels.data());
  turn_vector(levels.data(), levels.data(), slide);
  for (int i = 0; i < 3; ++i) out[i] = static_cast<std::uint8_t>(levels[i] * level_scale);
}
#else
// A vector holds four times as many bytes as floats, so bytes stay bytes wherever they can. They can nearly
// everywhere: two of a pixel's new values are its old largest and smallest, and only the third needs floats.
// The middle channel heads for an edge, `high` or `low`. If it gets there, it stays, and the channel that
// was at that edge goes the rest of the way back. Either way, the third value is |room - travel| off the
// edge.
using ByteTag = hn::ScalableTag<std::uint8_t>;
using Bytes = hn::Vec<ByteTag>;
using Words = hn::Vec<hn::RebindToUnsigned<FloatTag> >;
constexpr ByteTag bytes;
constexpr hn::RebindToUnsigned<FloatTag> words;
constexpr hn::RebindToSigned<FloatTag> integers;

// Byte number `Byte` of every 32-bit lane. Shifts and masks are cheaper than shuffles.
template <int Byte>
HWY_INLINE Floats quarter(Bytes levels) {
  const Words level = hn::And(hn::ShiftRight<8 * Byte>(hn::BitCast(words, levels)), hn::Set(words, 255));
  return hn::ConvertTo(floats, hn::BitCast(integers, level));
}

template <int Byte>
HWY_INLINE void slide_quarter(Bytes room, Bytes span, Bytes edge, Bytes rises, Floats way, Words& third,
                              Words& arrives) {
  const Floats short_by = hn::NegMulAdd(quarter<Byte>(span), way, quarter<Byte>(room));
  const Floats inwards = hn::BitCast(floats, hn::ShiftLeft<24 - 8 * Byte>(hn::BitCast(words, rises)));
  const Floats level =
      hn::Mul(hn::Add(quarter<Byte>(edge), hn::CopySign(short_by, inwards)), hn::Set(floats, level_scale));
  third = hn::Or(third, hn::ShiftLeft<8 * Byte>(hn::BitCast(words, hn::ConvertTo(integers, level))));
  arrives = hn::Or(arrives, hn::ShiftLeft<8 * Byte>(hn::ShiftRight<31>(hn::BitCast(words, short_by))));
}

HWY_INLINE Bytes by_rank(hn::Mask<ByteTag> over_next, hn::Mask<ByteTag> under_previous, Bytes high,
                         Bytes middle, Bytes low) {
  return hn::IfThenElse(hn::Xor(over_next, under_previous), hn::IfThenElse(over_next, high, low), middle);
}

HWY_INLINE void turn_vector(const std::uint8_t* in, std::uint8_t* out, Slide slide) {
  Bytes r, g, b;
  hn::LoadInterleaved3(bytes, in, r, g, b);
  relabel(r, g, b, slide.thirds);
  const Bytes high = hn::Max(hn::Max(r, g), b);
  const Bytes low = hn::Min(hn::Min(r, g), b);
  const Bytes middle = hn::Max(hn::Min(r, g), hn::Min(hn::Max(r, g), b));

  // Three comparisons rank the channels, ties included, and their parity tells odd sectors from even ones.
  const auto r_over_g = hn::Eq(hn::Max(r, g), r);
  const auto g_over_b = hn::Eq(hn::Max(g, b), g);
  const auto b_over_r = hn::Ne(hn::Max(r, b), r);
  const auto odd_sector = hn::Xor(hn::Xor(r_over_g, g_over_b), b_over_r);
  const auto rises = slide.sectors < 0 ? odd_sector : hn::Not(odd_sector);
  const Bytes edge = hn::IfThenElse(rises, high, low);
  const Bytes room = hn::IfThenElse(rises, hn::Sub(high, middle), hn::Sub(middle, low));

  const Bytes span = hn::Sub(high, low);
  const Bytes rise_bits = hn::VecFromMask(bytes, rises);
  const Floats way = hn::Set(floats, std::abs(slide.sectors));
  Words third_words = hn::Zero(words);
  Words arrival_words = hn::Zero(words);
  slide_quarter<0>(room, span, edge, rise_bits, way, third_words, arrival_words);
  slide_quarter<1>(room, span, edge, rise_bits, way, third_words, arrival_words);
  slide_quarter<2>(room, span, edge, rise_bits, way, third_words, arrival_words);
  slide_quarter<3>(room, span, edge, rise_bits, way, third_words, arrival_words);
  const Bytes third = hn::BitCast(bytes, third_words);
  const auto arrives = hn::Ne(hn::BitCast(bytes, arrival_words), hn::Zero(bytes));

  const Bytes new_high = hn::IfThenElse(hn::And(rises, arrives), third, high);
  const Bytes new_low = hn::IfThenElse(hn::AndNot(rises, arrives), third, low);
  const Bytes new_middle = hn::IfThenElse(arrives, edge, third);
  hn::StoreInterleaved3(by_rank(r_over_g, b_over_r, new_high, new_middle, new_low),
                        by_rank(g_over_b, r_over_g, new_high, new_middle, new_low),
                        by_rank(b_over_r, g_over_b, new_high, new_middle, new_low), bytes, out);
}
#endif

template <class Element>
void turn_pixels(const Element* in, Element* out, std::int64_t pixels, Slide slide) {
  const auto step = static_cast<std::int64_t>(3 * hn::Lanes(hn::ScalableTag<Element>()));
  std::int64_t done = 0;
  for (; done + step <= 3 * pixels; done += step) turn_vector(in + done, out + done, slide);
  if (done == 3 * pixels) return;

  // The last few pixels go through a padded copy, so that nothing is touched past the end.
  std::array<Element, 3 * HWY_MAX_BYTES> padded{};
  std::copy(in + done, in + 3 * pixels, padded.data());
  turn_vector(padded.data(), padded.data(), slide);
  std::copy_n(padded.data(), 3 * pixels - done, out + done);
}

void turn_bytes(const std::uint8_t* in, std::uint8_t* out, std::int64_t pixels, Slide slide) {
  turn_pixels(in, out, pixels, slide);
}

void turn_floats(const float* in, float* out, std::int64_t pixels, Slide slide) {
  turn_pixels(in, out, pixels, slide);
}

}  // namespace
}  // namespace gpulab::hue::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpulab::hue {

HWY_EXPORT(turn_bytes);
HWY_EXPORT(turn_floats);

Kernel cpu_tuned(Execution& execution) {
  const Slide slide = slide_of(delta_of(execution));
  return chain_in_blocks(execution, execution.workers(), [=](const auto* in, auto* out, std::int64_t pixels) {
    if constexpr (sizeof(*in) == 1) {
      HWY_DYNAMIC_DISPATCH(turn_bytes)(in, out, pixels, slide);
    } else {
      HWY_DYNAMIC_DISPATCH(turn_floats)(in, out, pixels, slide);
    }
  });
}

}  // namespace gpulab::hue
#endif
