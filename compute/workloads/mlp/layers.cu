#include "compute/workloads/mlp/layers.cuh"

#include "compute/harness/inputs.hpp"
#include "compute/workloads/mlp/network.hpp"
#include "compute/workloads/mlp/softmax.cuh"

namespace gpulab::mlp {
namespace {

__global__ void activate(float* sums, const float* __restrict__ bias, int width) {
  sums += std::int64_t{blockIdx.x} * width;
#pragma unroll 8
  for (int i = static_cast<int>(threadIdx.x); i < width; i += static_cast<int>(blockDim.x)) {
    const float sum = sums[i] + bias[i];
    sums[i] = sum < 0 ? 0 : sum;
  }
}

}  // namespace

Kernel layer_by_layer(Execution& execution, const char* step, matmul::Workspace* workspace) {
  Network network(execution, execution.workers());
  const std::int64_t batch = network.batch();
  const std::array buffers = network.buffers<float>();
  const float* in = network.x();
  for (const Layer& layer : network.layers()) {
    execution.workers().pacer().begin_call();
    float* out = buffers.at(layer.number % 2);
    const float* weights = execution.constant(layer.weights);
    std::vector<Kernel> products;
    for (std::int64_t row = 0; row < batch; row += longest_matrix_side)
      products.push_back(matmul::product_by(
          step, execution, in + row * layer.inputs, weights, out + row * layer.outputs,
          {std::min(batch - row, longest_matrix_side), layer.outputs, layer.inputs}, workspace));
    network.add_layer([=, bias = layer.last ? nullptr : execution.constant(layer.bias),
                       width = static_cast<int>(layer.outputs), stream = stream_of(execution)] {
      for (const Kernel& product : products) product();
      if (bias != nullptr) activate<<<batch, 256, 0, stream>>>(out, bias, width);
    });
    in = out;
  }
  const Layer& last = network.layers().back();
  return network.finish(softmax_on_gpu(execution, {in, last.outputs, execution.constant(last.bias)}));
}

}  // namespace gpulab::mlp
