#pragma once

#include <vector>

#include "compute/workloads/conv2d/layer.hpp"

namespace gpulab::conv2d {

/// Cuts a layer's outputs into regions, and lays out a region's inputs for cpu/tuned.
///
/// Each input row becomes one line for each channel and each phase of the stride. The inputs that one tap
/// meets along a row of outputs are then contiguous, and padding is plain zeros.
class Planes {
 public:
  struct Region {
    std::int64_t image;
    int top, rows;
    int left, columns;
  };

  Planes(const Sizes& sizes, int threads);

  std::int64_t regions() const { return sizes_.batch * down_ * across_; }
  Region region(std::int64_t index) const;

  /// Valid until this thread's next call. Lines can be read up to a multiple of 12 outputs.
  const float* fill(const Layer& layer, const Region& region) const;
  /// Where each tap's input lies, for the region's first output.
  const std::vector<std::int64_t>& offsets() const { return offsets_; }
  /// From one row of outputs to the next.
  std::int64_t row_pitch() const { return std::int64_t{phases_} * input_row_; }

 private:
  Sizes sizes_;
  int phases_;
  int columns_;
  int rows_ = 0;
  int across_;
  int down_ = 0;
  std::int64_t line_;
  std::int64_t input_row_;
  std::vector<std::int64_t> offsets_;
};

}  // namespace gpulab::conv2d
