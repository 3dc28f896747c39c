// Finding a pixel's input under a tap with one addition and one test, where steps 1 and 2 divide.
#pragma once

#include "compute/workloads/common/async_copy.cuh"
#include "compute/workloads/conv2d/methods.hpp"

namespace gpulab::conv2d {

/// The same for every pixel, so a block keeps a table of them.
struct alignas(8) Tap {
  /// From the input under a filter's top left corner to the one under this tap.
  unsigned offset;
  /// Two bits: its row's in the lower half, and its column's in the upper.
  unsigned row_and_column;

  __device__ static Tap number(unsigned i, const Sizes& sizes) {
    const unsigned row = i / sizes.channels / sizes.kernel;
    const unsigned column = i / sizes.channels % sizes.kernel;
    return {i + row * (sizes.width - sizes.kernel) * sizes.channels,
            1U << row | 1U << (most_gathered_side + column)};
  }
};

/// The inputs under the filter at one output pixel.
class Footprint {
 public:
  Footprint() = default;
  /// A pixel past the end gets the last one's, so that its thread needs no tests until it writes.
  __device__ Footprint(const Layer& layer, std::int64_t out_pixel) {
    const Window window = layer.window_of(min(out_pixel, layer.out_pixels() - 1));
    corner_ = opaque(layer.pixel(window.image, window.top, window.left));
    padding_ = outside(window.top, layer.height) | outside(window.left, layer.width) << most_gathered_side;
  }

  /// False in the padding.
  __device__ bool has(Tap tap) const { return (tap.row_and_column & padding_) == 0; }
  __device__ const float* under(Tap tap) const { return corner_ + tap.offset; }

 private:
  /// A bit for each of a filter's rows, or columns, that misses the image when the first is at `first`.
  __device__ static unsigned outside(int first, int size) {
    const unsigned before = (1U << max(-first, 0)) - 1;
    const unsigned after = ~0U << min(size - first, most_gathered_side);
    return (before | after) % (1U << most_gathered_side);
  }

  const float* corner_ = nullptr;
  unsigned padding_ = 0;
};

}  // namespace gpulab::conv2d
