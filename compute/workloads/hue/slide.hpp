// Turning a hue without HSV, for the tuned variants: no division, and no branch.
//
// A third of a turn only relabels the channels: red becomes green, green blue, and blue red. That leaves
// at most one sector of 60 degrees either way. Over so short a way, each channel slides along a straight
// ramp and stops at the pixel's smallest or largest value:
//
//     new red = clamp(red + (red - middle) + direction * sectors * (high - low), low, high)
//
// `red - middle` is zero if red is on its ramp now, and otherwise how far off the ramp begins.
// Red rises (direction +1) where blue is above green, and falls elsewhere. Green and blue go likewise.
#pragma once

#include <cmath>

namespace gpulab::hue {

struct Slide {
  /// 0, 1 or 2.
  int thirds;
  /// In [-1, 1].
  float sectors;
};

inline Slide slide_of(double turns) {
  const double thirds = std::round(3 * turns);
  return {(static_cast<int>(thirds) + 3) % 3, static_cast<float>(6 * turns - 2 * thirds)};
}

/// trunc(level / 255 x 255.5) is how a result becomes a byte, so bytes can stay in levels and scale once.
inline constexpr float level_scale = 255.5F / 255;

}  // namespace gpulab::hue
