// Conv2d with oneDNN, which PyTorch and TensorFlow call on a CPU.
// It writes machine code for the very shape, and wants the weights in an order of its own.
#include "compute/workloads/common/onednn.hpp"
#include "compute/workloads/conv2d/stages.hpp"

namespace gpulab::conv2d {
namespace {

using namespace onednn;

using Images = std::function<void(std::int64_t first_image)>;

Images prepare_images(Execution& execution, const Layer& layer, std::int64_t images) {
  const dnnl::memory::dims filter{layer.filters, layer.channels, layer.kernel, layer.kernel};
  const auto x = floats({images, layer.channels, layer.height, layer.width}, Layout::nhwc);
  const auto y = floats({images, layer.filters, layer.out_height, layer.out_width}, Layout::nhwc);
  const auto b = floats({layer.filters}, Layout::x);
  const auto planned = plan<dnnl::convolution_forward>(
      {}, dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct, x,
      floats(filter, Layout::any), b, y, dnnl::memory::dims{layer.stride, layer.stride},
      dnnl::memory::dims{layer.pad_top, layer.pad_left},
      dnnl::memory::dims{layer.padding(layer.height, layer.out_height) - layer.pad_top,
                         layer.padding(layer.width, layer.out_width) - layer.pad_left});
  const auto given = view(floats(filter, Layout::hwio), layer.w);
  const dnnl::memory reordered(planned.weights_desc(), cpu(),
                               execution.scratch<std::byte>(planned.weights_desc().get_size()));
  return [=, reorder = dnnl::reorder(given, reordered),
          convolve = dnnl::convolution_forward(planned)](std::int64_t first) {
    dnnl::stream stream(cpu());
    reorder.execute(stream, {{DNNL_ARG_FROM, given}, {DNNL_ARG_TO, reordered}});
    convolve.execute(stream, {{DNNL_ARG_SRC, view(x, layer.pixel(first, 0, 0))},
                              {DNNL_ARG_WEIGHTS, reordered},
                              {DNNL_ARG_BIAS, view(b, layer.b)},
                              {DNNL_ARG_DST, view(y, layer.y + first * (layer.outputs() / layer.batch))}});
    stream.wait();
  };
}

}  // namespace

Kernel cpu_onednn(Execution& execution) {
  const Workers& workers = execution.workers();
  return on_cpu(execution, workers, [&](const Layer& layer) {
    const std::int64_t at_once =
        items_per_call(layer.batch, execution.problem().flops / static_cast<double>(layer.batch), workers);
    const Images whole = prepare_images(execution, layer, at_once);
    const Images rest =
        layer.batch % at_once > 0 ? prepare_images(execution, layer, layer.batch % at_once) : nullptr;
    return [=] {
      workers.one_thread().for_blocks(layer.batch, at_once, [&](std::int64_t begin, std::int64_t end) {
        (end - begin == at_once ? whole : rest)(begin);
      });
    };
  });
}

}  // namespace gpulab::conv2d
