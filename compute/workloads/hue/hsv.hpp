// The textbook way to turn a hue: convert to HSV, add to H, and convert back.
// Hue is counted in sectors of 60 degrees: red 0, yellow 1, green 2, cyan 3, blue 4, magenta 5.
#pragma once

#include "compute/workloads/hue/pixel.hpp"

namespace gpulab::hue {

/// `turns` as sectors in [-3, 3]. Small numbers keep more of their bits.
inline float sectors_of(double turns) {
  return static_cast<float>(6 * std::remainder(turns, 1.0));
}

/// The two costly operations, as the language gives them. Other variants bring their own.
struct ExactMath {
  using Real = float;
  GPULAB_ANY_DEVICE static float divide(float a, float b) { return a / b; }
  GPULAB_ANY_DEVICE static float wrap(float hue) { return hue < 0 ? hue + 6 : fmodf(hue, 6); }
};

template <class Real>
GPULAB_ANY_DEVICE Real larger(Real a, Real b) {
  return a > b ? a : b;
}

template <class Real>
GPULAB_ANY_DEVICE Real smaller(Real a, Real b) {
  return a < b ? a : b;
}

template <class Math, class Real = Math::Real>
GPULAB_ANY_DEVICE Rgb<Real> turn_through_hsv(Rgb<Real> c, Real sectors) {
  // Saturation is kept as the chroma, S x V, which also works where V is zero or negative.
  const Real value = larger(c.r, larger(c.g, c.b));
  const Real low = smaller(c.r, smaller(c.g, c.b));
  const Real chroma = value - low;
  if (chroma == Real(0)) return c;  // A grey has no hue, and would divide 0 by 0.

  Real hue;
  if (value == c.r) {
    hue = Math::divide(c.g - c.b, chroma);
  } else if (value == c.g) {
    hue = Real(2) + Math::divide(c.b - c.r, chroma);
  } else {
    hue = Real(4) + Math::divide(c.r - c.g, chroma);
  }
  hue = Math::wrap(hue + sectors);

  // In each sector one channel is at the top, one at the bottom, and one on its way between them.
  const int sector = smaller(static_cast<int>(hue), 5);
  const Real travelled = chroma * (hue - Real(sector));
  const Real rising = low + travelled;
  const Real falling = value - travelled;
  switch (sector) {
    case 0:
      return {value, rising, low};
    case 1:
      return {falling, value, low};
    case 2:
      return {low, value, rising};
    case 3:
      return {low, falling, value};
    case 4:
      return {rising, low, value};
    default:
      return {value, low, falling};
  }
}

}  // namespace gpulab::hue
