// The network in plain float32, for the kernels that are written by hand.
#pragma once

#include <array>

#include "compute/workloads/mlp/network.hpp"
#include "compute/workloads/mlp/softmax.cuh"

namespace gpulab::mlp {

/// out[batch, outputs] = in[batch, inputs] x weights[inputs, outputs] + bias, on the GPU.
struct Dense {
  std::int64_t batch, inputs, outputs;
  const float* in;
  const float* weights;
  const float* bias;
  float* out;
  bool relu;

  __device__ void finish(std::int64_t row, std::int64_t column, float sum) const {
    sum += bias[column];
    out[row * outputs + column] = relu && sum < 0 ? 0 : sum;
  }
};

inline Kernel layer_by_layer(Execution& execution, void (*launch)(const Dense&, cudaStream_t)) {
  Network network(execution, execution.workers());
  const std::int64_t batch = network.batch();
  const std::array buffers{execution.scratch<float>(batch * network.widest(0)),
                           execution.scratch<float>(batch * network.widest(1))};
  const float* in = network.x();
  for (std::size_t turn = 0; const Layer& layer : network.layers()) {
    execution.workers().pacer().begin_call();
    const Dense dense{batch,
                      layer.inputs,
                      layer.outputs,
                      in,
                      execution.constant(layer.weights),
                      execution.constant(layer.bias),
                      buffers.at(turn++ % 2),
                      !layer.last};
    network.add_layer([=, stream = stream_of(execution)] { launch(dense, stream); });
    in = dense.out;
  }
  return network.finish(softmax_on_gpu(execution, {in, network.layers().back().outputs}));
}

}  // namespace gpulab::mlp
