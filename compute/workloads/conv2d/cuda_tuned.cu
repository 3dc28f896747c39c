// Conv2d, step 3 of 4: register tiling.
// Step 2 read shared memory twice for every multiply-add. Here a thread keeps a row of 16 pixels x 4 filters
// in registers. One row of a 7x7 filter then takes 13 loads for 448 multiply-adds, because the pixels share
// their weights, the filters share their inputs, and the next column needs the same inputs moved by one.
#include "compute/workloads/conv2d/tiles.cuh"

namespace gpulab::conv2d {
namespace {

class RowOfSums {
 public:
  __device__ static float round(float value) { return value; }

  __device__ RowOfSums(const Layer& layer, const Tile& tile) {
    const float4 bias = load_four(layer, layer.b, tile.first_filter + filter());
    for (float4& sum : sums_) sum = bias;
  }

  // Registers cannot be indexed at run time, so there is an unrolled loop for each width of filter.
  template <int Columns = most_pass_side>
  __device__ void add(const Staged& staged, const Pass& pass) {
    if constexpr (Columns > 1) {
      if (pass.columns < Columns) return add<Columns - 1>(staged, pass);
    }
    const auto* weights = staged.weights;
    for (int channel = 0; channel < pass.channels; ++channel) {
#pragma unroll 1
      for (int r = 0; r < pass.rows; ++r, weights += Columns)
        add_filter_row<Columns>(staged.patch[channel][row() + r], weights);
    }
  }

  __device__ void store(const Layer& layer, const Tile& tile) const {
    if (tile.top + row() >= layer.out_height) return;
    float* pixel = out_pixel(layer, tile.image, tile.top + row(), tile.left);
#pragma unroll
    for (int i = 0; i < tile_side; ++i, pixel += layer.filters) {
      if (tile.left + i < layer.out_width) store_four(layer, pixel, tile.first_filter + filter(), sums_[i]);
    }
  }

 private:
  // Eight neighbouring threads hold one pixel's 32 filters, so together they write a whole cache line.
  __device__ static int row() { return static_cast<int>(threadIdx.x / 8); }
  __device__ static int filter() { return static_cast<int>(4 * (threadIdx.x % 8)); }

  template <int Columns>
  __device__ void add_filter_row(const float* patch_row, const float (*weights)[tile_filters + 4]) {
    alignas(16) float inputs[patch_side];
#pragma unroll
    for (int i = 0; i < tile_side + Columns - 1; i += 4) {
      *reinterpret_cast<float4*>(inputs + i) = *reinterpret_cast<const float4*>(patch_row + i);
    }
#pragma unroll
    for (int column = 0; column < Columns; ++column) {
      const float4 w = *reinterpret_cast<const float4*>(&weights[column][filter()]);
#pragma unroll
      for (int i = 0; i < tile_side; ++i) {
        sums_[i].x += inputs[i + column] * w.x;
        sums_[i].y += inputs[i + column] * w.y;
        sums_[i].z += inputs[i + column] * w.z;
        sums_[i].w += inputs[i + column] * w.w;
      }
    }
  }

  float4 sums_[tile_side];
};

}  // namespace

Kernel cuda_tuned(Execution& execution) {
  return in_tiles<RowOfSums>(execution);
}

}  // namespace gpulab::conv2d
