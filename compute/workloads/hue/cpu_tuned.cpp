// Hue on the CPU, step 2 of 2: every core, and every lane of its vectors.
// Step 1 branched on each pixel, which vectors cannot do. The formula of slide.hpp has no branch, so one
// instruction serves 8 or 16 pixels. Highway compiles this file once for each instruction set, and picks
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

// As many byte pixels as a vector has floats.
HWY_INLINE void turn_vector(const std::uint8_t* in, std::uint8_t* out, Slide slide) {
  const hn::Rebind<std::uint8_t, FloatTag> bytes;
  const hn::RebindToSigned<FloatTag> integers;
  const hn::RebindToUnsigned<FloatTag> words;
  hn::Vec<decltype(bytes)> r8, g8, b8;
  hn::LoadInterleaved3(bytes, in, r8, g8, b8);
  relabel(r8, g8, b8, slide.thirds);
  Floats r = hn::ConvertTo(floats, hn::PromoteTo(integers, r8));
  Floats g = hn::ConvertTo(floats, hn::PromoteTo(integers, g8));
  Floats b = hn::ConvertTo(floats, hn::PromoteTo(integers, b8));
  slide_channels(r, g, b, slide.sectors);
  const Floats scale = hn::Set(floats, level_scale);
  r8 = hn::U8FromU32(hn::BitCast(words, hn::ConvertTo(integers, hn::Mul(r, scale))));
  g8 = hn::U8FromU32(hn::BitCast(words, hn::ConvertTo(integers, hn::Mul(g, scale))));
  b8 = hn::U8FromU32(hn::BitCast(words, hn::ConvertTo(integers, hn::Mul(b, scale))));
  hn::StoreInterleaved3(r8, g8, b8, bytes, out);
}

template <class Element>
void turn_pixels(const Element* in, Element* out, std::int64_t pixels, Slide slide) {
  const auto step = static_cast<std::int64_t>(3 * hn::Lanes(floats));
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
