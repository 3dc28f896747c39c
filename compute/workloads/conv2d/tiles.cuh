// What steps 4 and 5 share: the loop that keeps a block supplied with inputs and weights.
//
// Neighbouring pixels read mostly the same inputs, so a block fetches the patch under a whole tile once:
// 22 x 22 pixels for a 7x7 filter, where step 2 fetched 256 x 49. It makes tile after tile, keeps its weights
// if it can, and fetches the next patch while it works on this one.
//
// A step supplies `Sums`, one thread's share of a tile, with:
//   filters         how many a block makes, and `sharers`, as filter_at takes it
//   resident_blocks how many blocks share a multiprocessor: while one waits, the others compute
//   weight_at       the order in which it wants a pass's weights, and `weights_in`, their number
//   begin           what a block does once
//   round           what is done to each input, if `rounds`, and `packed`, the same for a weight
//   show_copies     what a thread does between its copies and the barrier
//   add, write      one pass, and the end
#pragma once

#include "compute/workloads/common/dependent_launch.cuh"
#include "compute/workloads/conv2d/stages.hpp"
#include "compute/workloads/conv2d/tile.cuh"

namespace gpulab::conv2d {

/// A weight of a pass. A channel past the pass's last stands for a zero.
struct Weight {
  int channel, row, column, filter;
};

struct Schedule {
  const Pass* passes;
  int count;
  /// The weights in the order that `Sums` wants: by group of filters, then by pass, `pitch` floats for each.
  float* packed;
  int pitch;
  /// From one of a block's tiles to its next.
  Tile step;

  __device__ float* weights(unsigned group, int pass) const {
    return packed + (std::int64_t{group} * count + pass) * pitch;
  }
};

template <class Sums>
__global__ void pack_weights(Layer layer, Schedule schedule) {
  let_next_kernel_start();
  const int slot = static_cast<int>(global_thread() % schedule.pitch);
  const int number = static_cast<int>(global_thread() / schedule.pitch);
  if (number >= schedule.count) return;
  const Pass pass = schedule.passes[number];
  const Weight w = Sums::weight_at(pass, slot);
  const std::int64_t filter =
      blockIdx.y * Sums::filters + filter_at<Sums::sharers>(w.filter, layer.filters % 4 == 0);
  const std::int64_t row = pass.first_row + w.row * layer.stride;
  const std::int64_t tap =
      (row * layer.kernel + pass.first_column + w.column * layer.stride) * layer.channels +
      pass.first_channel + w.channel;
  const bool real = w.channel < pass.channels && filter < layer.filters;
  schedule.weights(blockIdx.y, number)[slot] =
      real ? Sums::packed(layer.w[tap * layer.filters + filter], slot) : 0;
}

/// All are loaded before the first is stored, so that the loads wait together.
template <class Sums>
__device__ void round_own_pairs(Plane* patch, const Pass& pass) {
  constexpr int most_rows = (half_side + most_pass_side - 2) / own_rows_apart + 1;
  const int column = static_cast<int>(threadIdx.x % patch_side);
  const int first_row = static_cast<int>(threadIdx.x / patch_side);
  if (!has_own_pairs(pass)) return;
  float2 pairs[most_pass_channels][most_rows];
#pragma unroll
  for (int stores = 0; stores < 2; ++stores) {
#pragma unroll
    for (int i = 0; i < most_pass_channels * most_rows; ++i) {
      const int row = first_row + i % most_rows * own_rows_apart;
      if (i / most_rows >= pass.channels || row >= half_side + pass.rows - 1) continue;
      float2& held = pairs[i / most_rows][i % most_rows];
      float2& shared = patch[i / most_rows].pairs[row][column];
      if (stores == 1) {
        shared = {Sums::round(held.x), Sums::round(held.y)};
      } else {
        held = shared;
      }
    }
  }
}

template <class Sums>
__global__ void __launch_bounds__(tile_threads, Sums::resident_blocks)
    convolve_tiles(Layer layer, Schedule schedule) {
  extern __shared__ float4 weights[];
  Plane* patch = reinterpret_cast<Plane*>(weights + schedule.pitch / 4);
  Plane* next_patch = patch + min(layer.channels, most_pass_channels);
  const auto fetch_weights = [&](int pass) {
    const auto* packed = reinterpret_cast<const float4*>(schedule.weights(blockIdx.y, pass));
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < schedule.pitch / 4; i += tile_threads)
      start_wide_copy<false>(weights + i, packed + i, true);
  };

  Tile tile = Tile::number(blockIdx.x, layer);
  Pass pass = schedule.passes[0];
  fetch_patch(patch, layer, pass, tile);
  __shared__ float4 bias[Sums::filters / 4];
  const int first_filter = static_cast<int>(blockIdx.y) * Sums::filters;
  if (const int i = static_cast<int>(threadIdx.x); i < Sums::filters) {
    const int filter = first_filter + filter_at<Sums::sharers>(i, layer.filters % 4 == 0);
    reinterpret_cast<float*>(bias)[i] = filter < layer.filters ? layer.b[filter] : 0;
  }
  Sums::begin();
  await_previous_kernel();
  fetch_weights(0);
  for (; tile.image < layer.batch; tile = tile.plus(schedule.step, layer)) {
    Sums sums{};
    for (int number = 1; number <= schedule.count; ++number) {
      const bool last = number == schedule.count;
      const Pass next_pass = schedule.count == 1 ? pass : schedule.passes[last ? 0 : number];
      const Tile next_tile = last ? tile.plus(schedule.step, layer) : tile;
      finish_copies();
      if constexpr (Sums::rounds) round_own_pairs<Sums>(patch, pass);
      Sums::show_copies();
      __syncthreads();  // This patch is whole, and the other one is used up.
      if (next_tile.image < layer.batch) fetch_patch(next_patch, layer, next_pass, next_tile);
      sums.add(patch, weights, pass);
      if (schedule.count > 1 && next_tile.image < layer.batch) {
        __syncthreads();  // The weights are used up.
        fetch_weights(last ? 0 : number);
      }
      pass = next_pass;
      Plane* const used = patch;
      patch = next_patch;
      next_patch = used;
    }
    sums.write(layer, tile, first_filter, bias);
  }
}

template <class Sums>
Kernel in_tiles(Execution& execution, const Layer& layer) {
  const std::vector<Pass> passes = passes_of(layer);
  const std::int64_t tiles =
      layer.batch * blocks_for(layer.out_height, tile_side) * blocks_for(layer.out_width, tile_side);
  const unsigned groups = blocks_for(layer.filters, Sums::filters);
  int pitch = 0;
  for (const Pass& pass : passes) pitch = std::max(pitch, Sums::weights_in(pass));
  const int shared_bytes = static_cast<int>(pitch * sizeof(float) +
                                            2 * sizeof(Plane) * std::min(layer.channels, most_pass_channels));
  int blocks_each = 0;
  cuda::check(
      cudaFuncSetAttribute(convolve_tiles<Sums>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  cuda::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, convolve_tiles<Sums>, tile_threads,
                                                            shared_bytes));
  const dim3 grid(
      std::clamp<std::int64_t>(blocks_each * gpu_of(execution).multiprocessors / groups, 1, tiles), groups);
  const std::int64_t slots = std::ssize(passes) * pitch;
  const Schedule schedule{execution.constant(passes), static_cast<int>(passes.size()),
                          execution.scratch<float>(groups * slots), pitch, Tile::number(grid.x, layer)};
  cudaStream_t stream = stream_of(execution);
  const cudaLaunchConfig_t launch{
      grid, dim3(tile_threads), static_cast<std::size_t>(shared_bytes), stream, nullptr, 0};
  return [=, convolve = dependent_launch(convolve_tiles<Sums>, launch, layer, schedule)] {
    pack_weights<Sums><<<dim3(blocks_for(slots, 128), groups), 128, 0, stream>>>(layer, schedule);
    convolve();
  };
}

}  // namespace gpulab::conv2d
