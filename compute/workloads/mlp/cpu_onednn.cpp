// The network with oneDNN, on every core. The weights are put once into the order that its kernel reads
// fastest, and the bias and ReLU are applied while the sums are still in registers.
#include <array>

#include "compute/workloads/common/onednn.hpp"
#include "compute/workloads/mlp/network.hpp"

namespace gpulab::mlp {
namespace {

using namespace onednn;

Kernel prepare_layer(Execution& execution, const Layer& layer, std::int64_t batch, const float* in,
                     float* out) {
  const Workers workers = execution.workers();
  workers.pacer().begin_call();
  const auto b = floats({1, layer.outputs}, Layout::ab);
  const auto plan_rows = [&](std::int64_t rows, const dnnl::memory::desc& w) {
    return plan<dnnl::matmul>(layer.last ? dnnl::primitive_attr() : with_relu(),
                              floats({rows, layer.inputs}, Layout::nc), w, b,
                              floats({rows, layer.outputs}, Layout::nc));
  };
  const std::int64_t at_once = items_per_call(batch, 2 * static_cast<double>(layer.weights.size()), workers);
  const auto whole = plan_rows(at_once, floats({layer.inputs, layer.outputs}, Layout::any));
  const auto rest = plan_rows((batch - 1) % at_once + 1, whole.weights_desc());

  auto given = view(floats({layer.inputs, layer.outputs}, Layout::ab), layer.weights.data());
  dnnl::memory weights(whole.weights_desc(), cpu(),
                       execution.constant<std::byte>(whole.weights_desc().get_size()));
  dnnl::stream stream(cpu());
  dnnl::reorder(given, weights).execute(stream, given, weights);
  stream.wait();

  return [=, bias = view(b, execution.constant(layer.bias)),
          products = std::array{dnnl::matmul(whole), dnnl::matmul(rest)}]() mutable {
    workers.one_thread().for_blocks(batch, at_once, [&](std::int64_t begin, std::int64_t end) {
      products.at(end == batch ? 1 : 0)
          .execute(stream, {{DNNL_ARG_SRC, view(floats({end - begin, layer.inputs}, Layout::nc),
                                                in + begin * layer.inputs)},
                            {DNNL_ARG_WEIGHTS, weights},
                            {DNNL_ARG_BIAS, bias},
                            {DNNL_ARG_DST, view(floats({end - begin, layer.outputs}, Layout::nc),
                                                out + begin * layer.outputs)}});
      stream.wait();
    });
  };
}

}  // namespace

Kernel cpu_onednn(Execution& execution) {
  Network network(execution, execution.workers());
  const std::int64_t batch = network.batch();
  const std::array buffers = network.buffers<float>();
  const float* in = network.x();
  for (const Layer& layer : network.layers()) {
    float* out = layer.last ? execution.output<float>("logits") : buffers.at(layer.number % 2);
    network.add_layer(prepare_layer(execution, layer, batch, in, out));
    in = out;
  }
  return network.finish(softmax_on_cpu(execution, execution.workers()));
}

}  // namespace gpulab::mlp
