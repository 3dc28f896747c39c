// Tiles on tensor cores, for layers of few channels.
// No matrix of pixels x taps is ever built: a tap's input is at a fixed offset from its pixel in the patch.
#pragma once

#include "compute/workloads/common/mma.cuh"
#include "compute/workloads/conv2d/tiles.cuh"

namespace gpulab::conv2d {

inline constexpr int warp_rows = 4;

/// The inputs of the taps that fill up a last eight. A zero weight would not do, since 0 x infinity is NaN.
static __shared__ float2 no_inputs[(warp_rows + most_pass_side - 1) * patch_side];

// 16 pixels are 8 of a row in the tile's upper half, and their pairs in the lower. A warp makes 4 such rows,
// each as 4 products of 8 filters. Its eight taps at a time all come from one
// row of the filter, because the same eight of the next filter row meet the same inputs, one tile row up.
template <bool Split>
class WarpOfSums {
 public:
  static constexpr int filters = 32;
  static constexpr int sharers = 4;
  static constexpr int resident_blocks = Split ? 3 : 4;
  static constexpr bool rounds = !Split;
  __device__ static float round(float value) { return Split ? value : round_to_tf32(value); }
  __device__ static void begin() {
    for (unsigned i = threadIdx.x; i < sizeof no_inputs / sizeof(float2); i += tile_threads)
      no_inputs[i] = {};
  }

  // For each eight taps and filter row, each thread finds its weights as two float4, for two products each.
  // Which filter is which column is ours to choose, so that a thread ends up with four neighbouring filters.
  static int weights_in(const Pass& pass) { return pass.padded_taps() * filters; }
  __device__ static Weight weight_at(const Pass& pass, int slot) {
    const int lane = slot / 4 % 32;
    const int tap = slot / 256 / pass.rows * 8 + lane % 4 + slot % 2 * 4;
    const int filter = slot / 128 % 2 * 16 + lane / 8 * 4 + slot / 2 % 2 * 2 + lane / 4 % 2;
    return {tap / pass.columns, slot / 256 % pass.rows, tap % pass.columns, filter};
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
    weights += threadIdx.x % 32;
#pragma unroll 1
    for (int first = 0; first < taps; first += 8, weights += Rows * 64) {
      add_eight_taps<Rows>(inputs_of(first + member()), inputs_of(first + member() + 4), weights);
    }
  }

  template <bool Aligned>
  __device__ void write(const Layer& layer, const Tile& tile, int first_filter, const float4* bias) const {
#pragma unroll
    for (int j = 0; j < 4; j += 2) {
      const Writer<Aligned, sharers> writer(layer, tile, first_row(), column(),
                                            first_filter + filter_at<sharers>(8 * j + 4 * member(), Aligned),
                                            bias[2 * j + member()]);
#pragma unroll
      for (int i = 0; i < warp_rows; ++i) {
        const float4 a = sums_[i][j];
        const float4 b = sums_[i][j + 1];
        writer.write(i, 0, {a.x, a.y, b.x, b.y});
        writer.write(i + half_side, 0, {a.z, a.w, b.z, b.w});
      }
    }
  }

 private:
  __device__ static int first_row() { return static_cast<int>(threadIdx.x / 64 * warp_rows); }
  __device__ static int column() { return static_cast<int>(threadIdx.x % 64 / 4); }
  __device__ static int member() { return static_cast<int>(threadIdx.x % 4); }

  template <class Inputs>
  __device__ static void multiply_add(float4& sums, const Inputs& inputs, float2 weights) {
    if constexpr (Split) {
      mma(sums, inputs, Tf32Parts(weights));
    } else {
      mma<4>(sums, inputs, weights);
    }
  }

  template <int Rows>
  __device__ void add_eight_taps(const float2* first, const float2* second, const float4* weights) {
    using Inputs = std::conditional_t<Split, Tf32Parts<float4>, float4>;
    Inputs inputs[warp_rows + Rows - 1];
#pragma unroll
    for (int i = 0; i < warp_rows + Rows - 1; ++i, first += patch_side, second += patch_side)
      inputs[i] = Inputs(float4{first->x, first->y, second->x, second->y});
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
#pragma unroll
      for (int j = 0; j < 4; j += 2, weights += 32) {
        const float4 w = *weights;
#pragma unroll
        for (int i = 0; i < warp_rows; ++i) {
          multiply_add(sums_[i][j], inputs[i + r], {w.x, w.y});
          multiply_add(sums_[i][j + 1], inputs[i + r], {w.z, w.w});
        }
      }
    }
  }

  float4 sums_[warp_rows][4];
};

}  // namespace gpulab::conv2d
