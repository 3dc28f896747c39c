// A convolution as it is defined. The CPU's and the GPU's first steps both run this.
#pragma once

#include "compute/workloads/conv2d/layer.hpp"

namespace gpulab::conv2d {

GPULAB_ANY_DEVICE inline float one_output(const Layer& layer, const Window& window, int filter) {
  float sum = layer.b[filter];
  for (int row = 0; row < layer.kernel; ++row) {
    for (int column = 0; column < layer.kernel; ++column) {
      if (!layer.inside(window.top + row, window.left + column)) continue;
      const float* inputs = layer.pixel(window.image, window.top + row, window.left + column);
      const std::int64_t first_tap = std::int64_t{row * layer.kernel + column} * layer.channels;
      for (int c = 0; c < layer.channels; ++c)
        sum += inputs[c] * layer.w[(first_tap + c) * layer.filters + filter];
    }
  }
  return sum;
}

}  // namespace gpulab::conv2d
