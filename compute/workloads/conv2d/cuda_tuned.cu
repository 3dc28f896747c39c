// Conv2d, step 4 of 5: larger tiles, shaped to the layer.
// Step 3 had 6 loads for 8 multiply-adds. Here a thread keeps 2 rows of 8 pixels x 4 filters
// in registers. One row of a 7x7 filter then takes 14 loads for 448 multiply-adds, because the pixels share
// their weights, the filters share their inputs, and the next column needs the same inputs moved by one.
//
// Why two rows, and not one of 16? Odd and even registers lie in two banks, and a multiply-add waits if its
// input and its sum are in the same one. Along one row, each sum would meet odd and even inputs in turn.
//
// Not every layer suits square tiles. bands.cuh, strips.cuh and whole_pixels.cuh take the others, and
// methods.cpp chooses.
#include "compute/workloads/conv2d/bands.cuh"
#include "compute/workloads/conv2d/conv2d.hpp"
#include "compute/workloads/conv2d/strips.cuh"
#include "compute/workloads/conv2d/tiles.cuh"
#include "compute/workloads/conv2d/whole_pixels.cuh"

namespace gpulab::conv2d {

/// A thread's sums: two rows of `Length` pixels x 4 filters. `Sharers` neighbouring threads hold the same
/// pixels' next filters, so together they write whole cache lines.
template <int Length, int Sharers>
class TwoRows {
 public:
  static constexpr int length = Length;
  static constexpr int sharers = Sharers;

  /// `inputs` has a pair for each pixel, one for each row of sums. Registers cannot be indexed at run time,
  /// so there is an unrolled loop for each width of filter.
  template <int Columns = most_pass_side>
  __device__ void add(const float2* inputs, int row_pitch, int channel_pitch, const float4* weights,
                      const Pass& pass) {
    if constexpr (Columns > 1) {
      if (pass.columns < Columns) return add<Columns - 1>(inputs, row_pitch, channel_pitch, weights, pass);
    }
    for (int channel = 0; channel < pass.channels; ++channel) {
      const float2* row = inputs + channel * channel_pitch;
#pragma unroll 1
      for (int r = 0; r < pass.rows; ++r, row += row_pitch, weights += Columns * Sharers)
        add_filter_row<Columns>(row, weights);
    }
  }

  __device__ float4 at(int row, int column) const {
    const int i = 2 * column + row;
    return {sums_[0][i], sums_[1][i], sums_[2][i], sums_[3][i]};
  }

 private:
  template <int Columns>
  __device__ void add_filter_row(const float2* row, const float4* weights) {
    alignas(16) float inputs[2 * (Length + most_pass_side - 1)];
#pragma unroll
    for (int i = 0; i < (Length + Columns) / 2; ++i)
      reinterpret_cast<float4*>(inputs)[i] = reinterpret_cast<const float4*>(row)[i];
#pragma unroll
    for (int c = 0; c < Columns; ++c, weights += Sharers) {
      const float4 four = *weights;
      const float w[4] = {four.x, four.y, four.z, four.w};
#pragma unroll
      for (int f = 0; f < 4; ++f) {
#pragma unroll
        for (int step = 0; step < 2 * Length; ++step) {
          // To and fro, so that each multiply-add shares a factor with the one before, which spares a
          // register read.
          const int i = f % 2 == 0 ? step : 2 * Length - 1 - step;
          sums_[f][i] += inputs[i + 2 * c] * w[f];
        }
      }
    }
  }

  float sums_[4][2 * Length];
};

namespace {

/// Places a thread's two rows in a tile, 8 rows apart. A layer with few filters gets shorter rows, which
/// leaves fewer threads for each pixel.
template <int Length>
class RowsOfSums {
 public:
  static constexpr int filters = 4 * Length;
  static constexpr int sharers = Length;
  static constexpr int resident_blocks = 4;
  static constexpr bool rounds = false;
  __device__ static float round(float value) { return value; }
  __device__ static void begin() {}
  __device__ static float packed(float weight, int /*slot*/) { return weight; }
  __device__ static void show_copies() {}

  static int weights_in(const Pass& pass) { return pass.channels * pass.rows * pass.columns * filters; }
  __device__ static Weight weight_at(const Pass& pass, int slot) {
    const int tap = slot / filters;
    return {tap / pass.columns / pass.rows, tap / pass.columns % pass.rows, tap % pass.columns,
            slot % filters};
  }

  __device__ void add(const Plane* patch, const float4* weights, const Pass& pass) {
    rows_.add(&patch->pairs[row()][column()], patch_side, sizeof(Plane) / sizeof(float2), weights + quad(),
              pass);
  }

  __device__ void write(const Layer& layer, const Tile& tile, int first_filter, const float4* bias) const {
    if (layer.filters % 4 == 0) {
      write<true>(layer, tile, first_filter, bias);
    } else {
      write<false>(layer, tile, first_filter, bias);
    }
  }

 private:
  template <bool Aligned>
  __device__ void write(const Layer& layer, const Tile& tile, int first_filter, const float4* bias) const {
    const Writer<Aligned, sharers> writer(
        layer, tile, row(), column(), first_filter + filter_at<sharers>(4 * quad(), Aligned), bias[quad()]);
#pragma unroll
    for (int i = 0; i < 2 * Length; ++i) writer.write(i % 2 * half_side, i / 2, rows_.at(i % 2, i / 2));
  }

  __device__ static int quad() { return static_cast<int>(threadIdx.x % sharers); }
  __device__ static int column() { return static_cast<int>(threadIdx.x % tile_side / sharers * Length); }
  __device__ static int row() { return static_cast<int>(threadIdx.x / tile_side); }

  TwoRows<Length, sharers> rows_;
};

template <std::size_t Number = 0>
Kernel by_method(std::size_t number, Execution& execution, const Layer& layer) {
  if constexpr (Number + 1 < tuned_methods.size()) {
    if (number > Number) return by_method<Number + 1>(number, execution, layer);
  }
  constexpr Method method = tuned_methods[Number];
  if constexpr (method.scheme == Scheme::Tiles) {
    return in_tiles<RowsOfSums<method.own_pixels / 2>>(execution, layer);
  } else if constexpr (method.scheme == Scheme::Bands) {
    return in_bands<TwoRows<method.own_pixels / 2, method.filters / 4>>(execution, layer);
  } else if constexpr (method.scheme == Scheme::Strips) {
    return in_strips<Strip<method.pixels, method.filters, method.own_pixels, method.own_filters>>(execution,
                                                                                                  layer);
  } else {
    return in_whole_pixels<method.own_pixels, method.filters>(execution, layer);
  }
}

}  // namespace

Kernel cuda_tuned_by(std::size_t method, Execution& execution) {
  return on_gpu(execution, [&](const Layer& layer) { return by_method(method, execution, layer); });
}

Kernel cuda_tuned(Execution& execution) {
  const Sizes sizes(execution.problem().parameters);
  const GpuInfo& gpu = gpu_of(execution);
  return cuda_tuned_by(fastest_method(sizes, {gpu.multiprocessors, gpu.shared_bytes}), execution);
}

}  // namespace gpulab::conv2d
