// The network on the CPU, as anyone would write it: three loops on one thread.
// Each row of the batch reads all the weights again, so a large layer waits for memory.
#include <algorithm>
#include <array>

#include "compute/workloads/mlp/network.hpp"

namespace gpulab::mlp {
namespace {

void apply_to_row(const Layer& layer, const float* bias, const float* in, float* out) {
  std::copy_n(bias, layer.outputs, out);
  for (std::int64_t i = 0; i < layer.inputs; ++i) {
    const float input = in[i];
    for (std::int64_t j = 0; j < layer.outputs; ++j) out[j] += input * layer.weights[i * layer.outputs + j];
  }
  if (layer.last) return;
  for (std::int64_t j = 0; j < layer.outputs; ++j) out[j] = std::max(out[j], 0.0F);
}

}  // namespace

Kernel cpu_simple(Execution& execution) {
  const Workers workers = execution.workers().one_thread();
  Network network(execution, workers);
  const std::int64_t batch = network.batch();
  const std::array buffers = network.buffers<float>();
  const float* in = network.x();
  for (const Layer& layer : network.layers()) {
    float* out = layer.last ? execution.output<float>("logits") : buffers.at(layer.number % 2);
    network.add_layer([=, bias = execution.constant(layer.bias)] {
      workers.for_blocks(batch, 1 + (1 << 20) / std::ssize(layer.weights),
                         [&](std::int64_t begin, std::int64_t end) {
                           for (std::int64_t row = begin; row < end; ++row)
                             apply_to_row(layer, bias, in + row * layer.inputs, out + row * layer.outputs);
                         });
    });
    in = out;
  }
  return network.finish(softmax_on_cpu(execution, workers));
}

}  // namespace gpulab::mlp
