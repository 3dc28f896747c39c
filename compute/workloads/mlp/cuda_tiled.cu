// The network, step 2 of 3: tiles, in shared memory and in registers.
// Step 1 loaded two values for each multiply-add. Here a block makes 64 x 64 outputs from slices that it
// loads once, and a thread makes 4 x 4 of them, so 8 values from shared memory feed 16 multiply-adds.
// Step 3, cuBLAS, takes the same idea further, and loads the next slice while it works on this one.
#include "compute/workloads/mlp/dense.cuh"

namespace gpulab::mlp {
namespace {

constexpr int tile = 64;
constexpr int slice = 16;
constexpr int own = 4;
constexpr int block_threads = (tile / own) * (tile / own);

__global__ void __launch_bounds__(block_threads) multiply(Dense layer) {
  // The inputs are stored transposed, so that a thread's four are neighbours. The padding spreads the banks.
  alignas(16) __shared__ float inputs[slice][tile + own];
  alignas(16) __shared__ float weights[slice][tile];
  const std::int64_t top = std::int64_t{blockIdx.x} * tile;
  const std::int64_t left = std::int64_t{blockIdx.y} * tile;
  const unsigned row = threadIdx.x / (tile / own) * own;
  const unsigned column = threadIdx.x % (tile / own) * own;

  float sums[own][own] = {};
  for (std::int64_t first = 0; first < layer.inputs; first += slice) {
#pragma unroll
    for (unsigned round = 0; round < tile * slice; round += block_threads) {
      const unsigned i = round + threadIdx.x;
      const bool has_input = top + i / slice < layer.batch && first + i % slice < layer.inputs;
      inputs[i % slice][i / slice] =
          has_input ? layer.in[(top + i / slice) * layer.inputs + first + i % slice] : 0;
      const bool has_weight = first + i / tile < layer.inputs && left + i % tile < layer.outputs;
      weights[i / tile][i % tile] =
          has_weight ? layer.weights[(first + i / tile) * layer.outputs + left + i % tile] : 0;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < slice; ++k) {
      for (int i = 0; i < own; ++i) {
        for (int j = 0; j < own; ++j) sums[i][j] += inputs[k][row + i] * weights[k][column + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < own; ++i) {
    for (int j = 0; j < own; ++j) {
      if (top + row + i < layer.batch && left + column + j < layer.outputs)
        layer.finish(top + row + i, left + column + j, sums[i][j]);
    }
  }
}

}  // namespace

Kernel cuda_tiled(Execution& execution) {
  return layer_by_layer(execution, [](const Dense& layer, cudaStream_t stream) {
    multiply<<<dim3(blocks_for(layer.batch, tile), blocks_for(layer.outputs, tile)), block_threads, 0,
               stream>>>(layer);
  });
}

}  // namespace gpulab::mlp
