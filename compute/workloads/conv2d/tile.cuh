// A tile of 16 x 16 output pixels: where it lies, how its inputs come in, and how its sums go out.
#pragma once

#include "compute/workloads/common/async_copy.cuh"
#include "compute/workloads/conv2d/four_filters.cuh"
#include "compute/workloads/conv2d/passes.hpp"

namespace gpulab::conv2d {

inline constexpr int half_side = tile_side / 2;
inline constexpr int tile_threads = 128;
inline constexpr int patch_side = tile_side + most_pass_side - 1;

struct Tile {
  std::int64_t image;
  int top;
  int left;

  /// Tiles are numbered along rows, then down an image, then through the batch.
  __host__ __device__ static Tile number(std::int64_t i, const Sizes& sizes) {
    const int across = whole(sizes.out_width) / tile_side;
    const int down = whole(sizes.out_height) / tile_side;
    return {i / across / down, static_cast<int>(i / across % down) * tile_side,
            static_cast<int>(i % across) * tile_side};
  }

  /// Adds two tiles' numbers digit by digit, which is far cheaper than dividing again.
  __device__ Tile plus(const Tile& step, const Sizes& sizes) const {
    Tile sum{image + step.image, top + step.top, left + step.left};
    if (sum.left >= sizes.out_width)
      sum = {sum.image, sum.top + tile_side, sum.left - whole(sizes.out_width)};
    if (sum.top >= sizes.out_height) sum = {sum.image + 1, sum.top - whole(sizes.out_height), sum.left};
    return sum;
  }

  __host__ __device__ static int whole(int size) { return (size + tile_side - 1) / tile_side * tile_side; }
};

/// One channel of the inputs under a tile, in pairs: one for the tile's upper half, and the one 8 rows down
/// for its lower half. A thread always works on both, so every load is at least 8 bytes wide and aligned.
struct alignas(16) Plane {
  float2 pairs[half_side + most_pass_side - 1][patch_side];
  /// Puts the next channel in other banks.
  float2 spare[12];
};

// A thread looks after one column of every plane, and every fifth row of it.
inline constexpr int own_rows_apart = tile_threads / patch_side;

__device__ inline bool has_own_pairs(const Pass& pass) {
  return threadIdx.x / patch_side < own_rows_apart &&
         static_cast<int>(threadIdx.x % patch_side) < tile_side + pass.columns - 1;
}

template <class Visit>
__device__ void for_own_pairs(Plane* patch, const Pass& pass, Visit visit) {
  const int column = static_cast<int>(threadIdx.x % patch_side);
  const int first_row = static_cast<int>(threadIdx.x / patch_side);
  if (!has_own_pairs(pass)) return;
  float2* pair = &patch->pairs[first_row][column];
#pragma unroll 1
  for (int row = first_row; row < half_side + pass.rows - 1;
       row += own_rows_apart, pair += own_rows_apart * patch_side) {
#pragma unroll
    for (int c = 0; c < most_pass_channels; ++c) {
      if (c == pass.channels) break;
      visit(pair[c * (sizeof(Plane) / sizeof(float2))], row, c);
    }
  }
}

__device__ inline void fetch_patch(Plane* patch, const Layer& layer, const Pass& pass, const Tile& tile) {
  const int top = tile.top * layer.stride - layer.pad_top + pass.first_row;
  const int left = (tile.left + static_cast<int>(threadIdx.x % patch_side)) * layer.stride - layer.pad_left +
                   pass.first_column;
  const float* inputs = layer.pixel(tile.image, top, left) + pass.first_channel;
  const std::int64_t row_pitch = std::int64_t{layer.stride} * layer.width * layer.channels;
  for_own_pairs(patch, pass, [&](float2& pair, int row, int channel) {
    start_copy(&pair.x, inputs + row * row_pitch + channel, layer.inside(top + row * layer.stride, left));
    start_copy(&pair.y, inputs + (row + half_side) * row_pitch + channel,
               layer.inside(top + (row + half_side) * layer.stride, left));
  });
}

/// Adds the bias to a thread's four sums of a pixel and writes them, as far as they exist.
template <bool Aligned, int Sharers, bool Streaming = false>
class Writer {
 public:
  __device__ Writer(const Layer& layer, const Tile& tile, int row, int column, int filter, float4 bias)
      : first_(layer.y +
               ((tile.image * layer.out_height + tile.top + row) * layer.out_width + tile.left + column) *
                   layer.filters +
               filter),
        pixel_pitch_(layer.filters),
        row_pitch_(std::int64_t{layer.out_width} * layer.filters),
        rows_(layer.out_height - tile.top - row),
        columns_(filter < layer.filters ? layer.out_width - tile.left - column : 0),
        filters_(layer.filters - filter),
        bias_(bias) {}

  /// For the pixel `down` and `across` from the one that it was made for.
  __device__ void write(int down, int across, float4 sums) const {
    if (down >= rows_ || across >= columns_) return;
    float* out = first_ + down * row_pitch_ + across * pixel_pitch_;
    const float values[4] = {sums.x + bias_.x, sums.y + bias_.y, sums.z + bias_.z, sums.w + bias_.w};
    store_four<Aligned, Sharers, Streaming>(out, values, filters_);
  }

 private:
  float* first_;
  int pixel_pitch_;
  std::int64_t row_pitch_;
  int rows_, columns_, filters_;
  float4 bias_;
};

}  // namespace gpulab::conv2d
