// The network, step 1 of 3: an output a thread.
// Each multiply-add loads an input and a weight from global memory, so the arithmetic units mostly wait.
#include "compute/workloads/mlp/dense.cuh"

namespace gpulab::mlp {
namespace {

constexpr int side = 16;

__global__ void multiply(Dense layer) {
  const std::int64_t row = std::int64_t{blockIdx.x} * side + threadIdx.y;
  const std::int64_t column = std::int64_t{blockIdx.y} * side + threadIdx.x;
  if (row >= layer.batch || column >= layer.outputs) return;
  float sum = 0;
  for (std::int64_t i = 0; i < layer.inputs; ++i)
    sum += layer.in[row * layer.inputs + i] * layer.weights[i * layer.outputs + column];
  layer.finish(row, column, sum);
}

}  // namespace

Kernel cuda_naive(Execution& execution) {
  return layer_by_layer(execution, [](const Dense& layer, cudaStream_t stream) {
    multiply<<<dim3(blocks_for(layer.batch, side), blocks_for(layer.outputs, side)), dim3(side, side), 0,
               stream>>>(layer);
  });
}

}  // namespace gpulab::mlp
