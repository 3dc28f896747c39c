// The network with oneDNN, on every core. The weights are put once into the order that its kernel reads
// fastest, and the bias and ReLU are applied while the sums are still in registers.
#include <array>

#include "compute/workloads/common/onednn_tiles.hpp"
#include "compute/workloads/mlp/network.hpp"

namespace gpulab::mlp {

Kernel cpu_onednn(Execution& execution) {
  const Workers& workers = execution.workers();
  Network network(execution, workers);
  const std::array buffers = network.buffers<float>();
  const float* in = network.x();
  for (const Layer& layer : network.layers()) {
    workers.pacer().begin_call();
    float* out = layer.last ? execution.output<float>("logits") : buffers.at(layer.number % 2);
    const onednn::Tiles tiles(execution,
                              {.m = network.batch(),
                               .n = layer.outputs,
                               .k = layer.inputs,
                               .a = in,
                               .b = layer.weights.data(),
                               .c = out,
                               .bias = execution.constant(layer.bias),
                               .attributes = layer.last ? dnnl::primitive_attr() : onednn::with_relu()});
    tiles.pack();
    network.add_layer([tiles] { tiles.multiply(); });
    in = out;
  }
  return network.finish(softmax_on_cpu(execution, workers));
}

}  // namespace gpulab::mlp
