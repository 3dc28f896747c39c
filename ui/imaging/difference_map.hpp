#pragma once

#include <QList>
#include <QRgb>

#include "compute/core/tensor.hpp"
#include "ui/imaging/pyramid.hpp"

namespace gpulab {

/// For each pixel, the largest absolute difference among its channels, as an index into `map_colours`.
struct DifferenceMap {
  static constexpr int same = 0;
  static constexpr int top = 254;
  static constexpr int non_finite = 255;

  Pyramid pyramid;
  /// The difference that `top` stands for: the largest finite one.
  double scale = 0;
  std::int64_t differing_pixels = 0;
  std::int64_t non_finite_pixels = 0;
};

/// Black for no difference, then a ramp that starts bright enough for the smallest one to be seen.
const QList<QRgb>& map_colours();

/// Of two [height, width, channels] tensors of the same type.
DifferenceMap map_difference(const Tensor& left, const Tensor& right);

}  // namespace gpulab
