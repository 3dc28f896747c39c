// Tiles on tensor cores, for layers of few channels.
// No matrix of pixels x taps is ever built: a tap's input is at a fixed offset from its pixel in the patch.
#pragma once

#include "compute/workloads/common/mma.cuh"
#include "compute/workloads/conv2d/tiles.cuh"

namespace gpulab::conv2d {

inline constexpr int warp_rows = 4;

/// The inputs of the taps that fill up a last eight. A zero weight would not do, since 0 x infinity is NaN.
static __shared__ float2 no_inputs[(warp_rows + most_pass_side - 1) * patch_side];

/// A thread's inputs, as a tensor core takes them.
struct TwoTaps {
  __device__ float4 in_row(int row) const {
    return {first[row * patch_side].x, first[row * patch_side].y, second[row * patch_side].x,
            second[row * patch_side].y};
  }

  const float2* first;
  const float2* second;
};

// 16 pixels are 8 of a row in the tile's upper half, and their pairs in the lower. A warp makes 4 such rows,
// each as 4 products of 8 filters. Its eight taps at a time all come from one
// row of the filter, because the same eight of the next filter row meet the same inputs, one tile row up.
//
// `Product` multiplies eight taps, and has the order in which it wants their weights for one row of the
// filter. An `Aligned` layer has a multiple of four filters.
template <class Product, bool Aligned>
class WarpOfSums {
 public:
  static constexpr int filters = 32;
  static constexpr int sharers = 1;
  static constexpr int resident_blocks = Product::resident_blocks;
  static constexpr bool rounds = !Product::split;
  __device__ static float round(float value) { return rounds ? round_to_tf32(value) : value; }
  __device__ static float packed(float weight, int slot) { return Product::part(round(weight), slot); }
  __device__ static void show_copies() { Product::show_copies(); }
  __device__ static void begin() {
    for (unsigned i = threadIdx.x; i < sizeof no_inputs / sizeof(float2); i += tile_threads)
      no_inputs[i] = {};
  }

  // Which filter is which column is ours to choose, so that a thread ends up with four neighbouring filters.
  static int weights_in(const Pass& pass) { return pass.padded_taps() / 8 * Product::slots; }
  __device__ static Weight weight_at(const Pass& pass, int slot) {
    const int tap = slot / Product::slots / pass.rows * 8 + Product::tap_at(slot);
    const int column = Product::column_at(slot);
    return {tap / pass.columns, slot / Product::slots % pass.rows, tap % pass.columns,
            column / 16 * 16 + column % 8 / 2 * 4 + column % 16 / 8 * 2 + column % 2};
  }

  template <int Rows = most_pass_side>
  __device__ void add(const Plane* patch, const float4* weights, const Pass& pass) {
    if constexpr (Rows > 1) {
      if (pass.rows < Rows) return add<Rows - 1>(patch, weights, pass);
    }
    const int taps = pass.channels * pass.columns;
    const auto inputs_of = [&](int tap) {
      const int channel = (tap >= pass.columns) + (tap >= 2 * pass.columns) + (tap >= 3 * pass.columns);
      return tap < taps ? &patch[channel].pairs[first_row()][column() + tap - channel * pass.columns]
                        : no_inputs;
    };
#pragma unroll 1
    for (int first = 0; first < taps; first += 8, weights += Rows * Product::slots / 4)
      Product::template add<Rows>(sums_, {inputs_of(first + member()), inputs_of(first + member() + 4)},
                                  weights);
  }

  __device__ void write(const Layer& layer, const Tile& tile, int first_filter, const float4* bias) const {
    if constexpr (Aligned) {
      write_fours(layer, tile, first_filter, bias);
    } else {
      write_by_pixel(layer, tile, first_filter, bias);
    }
  }

 private:
  __device__ void write_fours(const Layer& layer, const Tile& tile, int first_filter,
                              const float4* bias) const {
#pragma unroll
    for (int j = 0; j < 4; j += 2) {
      const Writer<true, sharers, !Product::split> writer(
          layer, tile, first_row(), column(), first_filter + 8 * j + 4 * member(), bias[2 * j + member()]);
#pragma unroll
      for (int i = 0; i < warp_rows; ++i) {
        const float4 a = sums_[i][j];
        const float4 b = sums_[i][j + 1];
        writer.write(i, 0, {a.x, a.y, b.x, b.y});
        writer.write(i + half_side, 0, {a.z, a.w, b.z, b.w});
      }
    }
  }

  /// Narrow stores would each fill a part of a sector. Through shared memory, a warp stores a pixel's filters
  /// together.
  __device__ void write_by_pixel(const Layer& layer, const Tile& tile, int first_filter,
                                 const float4* bias) const {
    __shared__ float4 of_warps[tile_threads / 32][8][filters / 4 + 4];  // The 4 avoids bank conflicts.
    auto& pixels = of_warps[threadIdx.x / 32];
    const int lane = static_cast<int>(threadIdx.x % 32);
    const int left = tile.left + column() / 8 * 8;
    const int count = first_filter + lane < layer.filters ? layer.out_width - left : 0;
    const float own_bias = reinterpret_cast<const float*>(bias)[lane];
    const std::int64_t row_pitch = std::int64_t{layer.out_width} * layer.filters;
    float* first = layer.y + (tile.image * layer.out_height + tile.top + first_row()) * row_pitch +
                   std::int64_t{left} * layer.filters + first_filter + lane;
#pragma unroll
    for (int i = 0; i < 2 * warp_rows; ++i) {
      const int row = tile.top + first_row() + i / 2 + i % 2 * half_side;
      if (row >= layer.out_height) continue;
#pragma unroll
      for (int j = 0; j < 4; j += 2) {
        const float4 a = sums_[i / 2][j];
        const float4 b = sums_[i / 2][j + 1];
        pixels[lane / 4][2 * j + member()] =
            i % 2 == 0 ? float4{a.x, a.y, b.x, b.y} : float4{a.z, a.w, b.z, b.w};
      }
      __syncwarp();
      float* out = opaque(first + (i / 2 + i % 2 * half_side) * row_pitch);
#pragma unroll
      for (int pixel = 0; pixel < 8; ++pixel, out = opaque(out + layer.filters)) {
        if (pixel < count) *out = reinterpret_cast<const float*>(pixels[pixel])[lane] + own_bias;
      }
      __syncwarp();
    }
  }

  __device__ static int first_row() { return static_cast<int>(threadIdx.x / 64 * warp_rows); }
  __device__ static int column() { return static_cast<int>(threadIdx.x % 64 / 4); }
  __device__ static int member() { return static_cast<int>(threadIdx.x % 4); }

  float4 sums_[warp_rows][4];
};

template <class Product>
Kernel in_tensor_tiles(Execution& execution, const Layer& layer) {
  return layer.filters % 4 == 0 ? in_tiles<WarpOfSums<Product, true>>(execution, layer)
                                : in_tiles<WarpOfSums<Product, false>>(execution, layer);
}

/// With mma. Each thread finds its weights as two float4, for two products each.
template <bool Split>
struct ByWarp {
  static constexpr bool split = Split;
  static constexpr int resident_blocks = Split ? 3 : 4;
  static constexpr int slots = 256;
  __device__ static int tap_at(int slot) { return slot / 4 % 4 + slot % 2 * 4; }
  __device__ static int column_at(int slot) { return slot / 128 % 2 * 16 + slot / 2 % 2 * 8 + slot / 16 % 8; }
  __device__ static float part(float weight, int /*slot*/) { return weight; }
  __device__ static void show_copies() {}

  template <int Rows>
  __device__ static void add(float4 (&sums)[warp_rows][4], TwoTaps taps, const float4* weights) {
    using Inputs = std::conditional_t<Split, Tf32Parts<float4>, float4>;
    Inputs inputs[warp_rows + Rows - 1];
#pragma unroll
    for (int i = 0; i < warp_rows + Rows - 1; ++i) inputs[i] = Inputs(taps.in_row(i));
    const auto multiply_add = [](float4& four, const Inputs& in, float2 w) {
      if constexpr (Split) {
        mma(four, in, Tf32Parts(w));
      } else {
        mma<4>(four, in, w);
      }
    };
    weights += threadIdx.x % 32;
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
#pragma unroll
      for (int j = 0; j < 4; j += 2, weights += 32) {
        const float4 w = *weights;
#pragma unroll
        for (int i = 0; i < warp_rows; ++i) {
          multiply_add(sums[i][j], inputs[i + r], {w.x, w.y});
          multiply_add(sums[i][j + 1], inputs[i + r], {w.z, w.w});
        }
      }
    }
  }
};

}  // namespace gpulab::conv2d
