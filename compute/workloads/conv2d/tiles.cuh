// What steps 3 and 4 share: how a block gets its inputs and weights into shared memory.
//
// A block makes tiles of 16 x 16 pixels x 32 filters. Neighbouring pixels read mostly the same inputs, so it
// loads the patch under the whole tile once: 22 x 22 pixels for a 7x7 filter, where step 2 loaded 256 x 49.
// It then goes on to further tiles, and keeps the weights if it can.
#pragma once

#include <limits>

#include "compute/workloads/conv2d/passes.hpp"
#include "compute/workloads/conv2d/stages.hpp"
#include "compute/workloads/launch.cuh"

namespace gpulab::conv2d {

inline constexpr int tile_side = 16;
inline constexpr int tile_filters = 32;
inline constexpr int tile_threads = 128;
// While one block waits for its patch, the others compute.
inline constexpr int resident_blocks = 4;
inline constexpr int patch_side = tile_side + most_pass_side - 1;

struct alignas(16) Staged {
  float patch[most_pass_channels][patch_side][patch_side];
  // The 4 spare floats put neighbouring taps in different banks.
  float weights[most_pass_taps][tile_filters + 4];
  /// Where each tap's input lies in `patch`, for the tile's first pixel.
  int offsets[most_pass_taps];
};

struct Tile {
  std::int64_t image;
  int top;
  int left;
  int first_filter;
};

/// Four neighbouring filters' values, with zeros past the last filter.
__device__ inline float4 load_four(const Layer& layer, const float* values, int filter) {
  const auto at = [&](int i) { return i < layer.filters ? __ldg(values + i) : 0.0F; };
  return {at(filter), at(filter + 1), at(filter + 2), at(filter + 3)};
}

/// The outputs of four neighbouring filters, as far as they exist.
__device__ inline void store_four(const Layer& layer, float* pixel, int filter, float4 sums) {
  if (layer.filters % 4 == 0) {
    if (filter < layer.filters) __stcs(reinterpret_cast<float4*>(pixel + filter), sums);
    return;
  }
  if (filter < layer.filters) pixel[filter] = sums.x;
  if (filter + 1 < layer.filters) pixel[filter + 1] = sums.y;
  if (filter + 2 < layer.filters) pixel[filter + 2] = sums.z;
  if (filter + 3 < layer.filters) pixel[filter + 3] = sums.w;
}

__device__ inline float* out_pixel(const Layer& layer, std::int64_t image, int row, int column) {
  return layer.y + ((image * layer.out_height + row) * layer.out_width + column) * layer.filters;
}

template <class Sums>
__device__ void stage_weights(Staged& staged, const Layer& layer, const Pass& pass, int first_filter) {
  const int filter = static_cast<int>(4 * (threadIdx.x % 8));
#pragma unroll 5
  for (int tap = static_cast<int>(threadIdx.x / 8); tap < pass.taps(); tap += tile_threads / 8) {
    const int column = tap % pass.columns;
    const int row = tap / pass.columns % pass.rows;
    const int channel = tap / pass.columns / pass.rows;
    const std::int64_t place =
        (pass.first_row + row * layer.stride) * layer.kernel + pass.first_column + column * layer.stride;
    const float4 w =
        load_four(layer, layer.w + (place * layer.channels + pass.first_channel + channel) * layer.filters,
                  first_filter + filter);
    *reinterpret_cast<float4*>(&staged.weights[tap][filter]) = {Sums::round(w.x), Sums::round(w.y),
                                                                Sums::round(w.z), Sums::round(w.w)};
    if (filter == 0) staged.offsets[tap] = (channel * patch_side + row) * patch_side + column;
  }
}

// A thread takes one column of the patch, and every fifth row of it.
template <class Sums>
__device__ void stage_patch(Staged& staged, const Layer& layer, const Pass& pass, const Tile& tile) {
  constexpr int rows_apart = tile_threads / patch_side;
  constexpr int own_rows = (patch_side + rows_apart - 1) / rows_apart;
  const int column = static_cast<int>(threadIdx.x % patch_side);
  const int first_row = static_cast<int>(threadIdx.x / patch_side);
  if (first_row >= rows_apart || column >= tile_side + pass.columns - 1) return;
  const int rows = tile_side + pass.rows - 1;
  const int left = (tile.left + column) * layer.stride - layer.pad_left + pass.first_column;
  const int top = (tile.top + first_row) * layer.stride - layer.pad_top + pass.first_row;
  const float* inputs = layer.pixel(tile.image, top, left) + pass.first_channel;
  const std::int64_t apart = std::int64_t{rows_apart} * layer.stride * layer.width * layer.channels;

  // All loads of four channels start before the first is used, so their waits overlap.
  for (int first = 0; first < pass.channels; first += 4) {
    float values[own_rows][4];
#pragma unroll
    for (int i = 0; i < own_rows; ++i) {
      const bool inside =
          first_row + i * rows_apart < rows && layer.inside(top + i * rows_apart * layer.stride, left);
#pragma unroll
      for (int c = 0; c < 4; ++c)
        values[i][c] = inside && first + c < pass.channels ? __ldg(inputs + i * apart + first + c) : 0;
    }
#pragma unroll
    for (int i = 0; i < own_rows; ++i) {
      const int row = first_row + i * rows_apart;
#pragma unroll
      for (int c = 0; c < 4; ++c) {
        if (row < rows && first + c < pass.channels)
          staged.patch[first + c][row][column] = Sums::round(values[i][c]);
      }
    }
  }
}

/// `Sums` is one thread's share of a tile: it starts as the bias, `add`s each pass, and `store`s itself.
template <class Sums>
__global__ void __launch_bounds__(tile_threads, resident_blocks)
    convolve_tiles(Layer layer, const Pass* __restrict__ passes, int pass_count) {
  __shared__ Staged staged;
  const int across = (layer.out_width + tile_side - 1) / tile_side;
  const int down = (layer.out_height + tile_side - 1) / tile_side;
  for (std::int64_t i = blockIdx.x; i < layer.batch * down * across; i += gridDim.x) {
    const Tile tile{i / across / down, static_cast<int>(i / across % down) * tile_side,
                    static_cast<int>(i % across) * tile_side, static_cast<int>(blockIdx.y) * tile_filters};
    Sums sums(layer, tile);
    for (int p = 0; p < pass_count; ++p) {
      const Pass pass = passes[p];
      __syncthreads();  // Until the pass before is used up.
      stage_patch<Sums>(staged, layer, pass, tile);
      if (pass_count > 1 || i == blockIdx.x) stage_weights<Sums>(staged, layer, pass, tile.first_filter);
      __syncthreads();
      sums.add(staged, pass);
    }
    sums.store(layer, tile);
  }
}

template <class Sums>
Kernel in_tiles(Execution& execution) {
  return on_gpu(execution, [&](const Layer& layer) {
    const std::vector<Pass> passes = passes_of(layer);
    const std::int64_t tiles =
        layer.batch * blocks_for(layer.out_height, tile_side) * blocks_for(layer.out_width, tile_side);
    const unsigned groups = blocks_for(layer.filters, tile_filters);
    // With several passes no weights can be kept, and the GPU shares out single tiles more evenly.
    const std::int64_t most_blocks =
        passes.size() > 1 ? std::numeric_limits<int>::max()
                          : std::max(1U, resident_blocks * gpu_of(execution).multiprocessors / groups);
    const dim3 grid(std::min(tiles, most_blocks), groups);
    return [=, table = execution.constant(passes), count = static_cast<int>(passes.size()),
            stream = stream_of(execution)] {
      convolve_tiles<Sums><<<grid, tile_threads, 0, stream>>>(layer, table, count);
    };
  });
}

}  // namespace gpulab::conv2d
