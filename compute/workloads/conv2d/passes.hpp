// Any convolution as a sum of small ones with stride 1, which are all that the GPU's tiles know.
//
// Filter rows that lie `stride` apart meet input rows that lie `stride` apart, at every output. Taken
// together, and likewise for columns, they are a smaller filter sliding one step at a time over a thinned-out
// image. What is still too large for shared memory is cut into pieces, by rows, columns and channels.
// Three channels under a 7x7 filter with stride 1 are a single pass.
#pragma once

#include <vector>

#include "compute/workloads/conv2d/layer.hpp"

namespace gpulab::conv2d {

inline constexpr int tile_side = 16;
inline constexpr int most_pass_side = 9;
inline constexpr int most_pass_channels = 4;
inline constexpr int most_pass_taps = 224;

struct Pass {
  int first_row, rows;
  int first_column, columns;
  int first_channel, channels;

  /// Tensor cores take a row's taps eight at a time.
  int padded_taps() const { return rows * ((channels * columns + 7) / 8 * 8); }
};

inline std::vector<Pass> passes_of(const Sizes& sizes) {
  std::vector<std::pair<int, int>> pieces;
  for (int phase = 0; phase < std::min(sizes.stride, sizes.kernel); ++phase) {
    for (int first = phase; first < sizes.kernel; first += most_pass_side * sizes.stride) {
      pieces.emplace_back(first, std::min(most_pass_side, (sizes.kernel - first - 1) / sizes.stride + 1));
    }
  }
  std::vector<Pass> passes;
  for (const auto& [first_row, rows] : pieces) {
    for (const auto& [first_column, columns] : pieces) {
      const int most = std::min(most_pass_channels, most_pass_taps / rows / 8 * 8 / columns);
      for (int channel = 0; channel < sizes.channels; channel += most) {
        passes.push_back(
            {first_row, rows, first_column, columns, channel, std::min(most, sizes.channels - channel)});
      }
    }
  }
  return passes;
}

}  // namespace gpulab::conv2d
