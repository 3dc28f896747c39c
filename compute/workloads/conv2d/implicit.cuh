// A layer of many channels as a matrix product that is never written out: a row of its left matrix is the
// inputs under a filter, which lie in one run of channels for each of the filter's places.
#pragma once

#include "compute/workloads/common/mma_product.cuh"
#include "compute/workloads/conv2d/layer.hpp"

namespace gpulab::conv2d {

struct WindowRows {
  /// A window's corner, or a place's distance from it.
  struct Row {
    std::int64_t offset;
    int down, across;
  };

  __device__ Row row(std::int64_t out_pixel) const {
    const Window window = layer.window_of(out_pixel);
    return {layer.pixel(window.image, window.top, window.left) - layer.x, window.top, window.left};
  }
  __device__ Row run(int place) const {
    const int down = place / layer.kernel;
    const int across = place % layer.kernel;
    return {(std::int64_t{down} * layer.width + across) * layer.channels, down, across};
  }
  __device__ static std::int64_t offset(const Row& row, const Row& run) { return row.offset + run.offset; }
  __device__ bool exists(const Row& row, const Row& run) const {
    return layer.inside(row.down + run.down, row.across + run.across);
  }

  Layer layer;
};

/// The product takes 32 channels at a time, and tiles take four.
inline bool suits_product(const Sizes& sizes) {
  return sizes.channels > 12;
}

inline MmaProduct<float> product_of(const Layer& layer) {
  return {layer.x,
          layer.w,
          layer.y,
          layer.b,
          layer.out_pixels(),
          layer.filters,
          layer.kernel * layer.kernel,
          layer.channels};
}

}  // namespace gpulab::conv2d
