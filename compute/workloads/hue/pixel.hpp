#pragma once

#include <cmath>
#include <cstdint>

#include "compute/core/any_device.hpp"

namespace gpulab::hue {

template <class Real>
struct Rgb {
  Real r, g, b;
};

// TensorFlow's conversions. The 255.5 gives 1.0 the top byte without a special case.
GPULAB_ANY_DEVICE inline float to_float(std::uint8_t level) {
  return static_cast<float>(level) * (1.0F / 255);
}
GPULAB_ANY_DEVICE inline float to_float(float value) {
  return value;
}
GPULAB_ANY_DEVICE inline void store(float value, std::uint8_t& level) {
  level = static_cast<std::uint8_t>(static_cast<int>(value * 255.5F));
}
GPULAB_ANY_DEVICE inline void store(float value, float& target) {
  target = value;
}

/// A pixel with NaN or infinity in it has no hue. Every variant passes it through unchanged.
GPULAB_ANY_DEVICE inline bool has_hue(Rgb<float> c) {
  return std::isfinite(c.r - c.g) && std::isfinite(c.g - c.b) && std::isfinite(c.b - c.r);
}

/// Reads one pixel, applies `turn` to it as floats, and writes it.
template <class Element, class Turn>
GPULAB_ANY_DEVICE void turn_pixel(const Element* in, Element* out, Turn turn) {
  Rgb<float> colour{to_float(in[0]), to_float(in[1]), to_float(in[2])};
  if (sizeof(Element) == 1 || has_hue(colour)) colour = turn(colour);
  store(colour.r, out[0]);
  store(colour.g, out[1]);
  store(colour.b, out[2]);
}

}  // namespace gpulab::hue
