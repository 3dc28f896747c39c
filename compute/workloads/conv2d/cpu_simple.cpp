// Conv2d on the CPU, step 1 of 2: the definition, one output at a time on one thread.
// Every multiply-add loads two values, and waits for the one before it.
#include "compute/workloads/conv2d/direct.hpp"
#include "compute/workloads/conv2d/stages.hpp"

namespace gpulab::conv2d {

Kernel cpu_simple(Execution& execution) {
  const Workers workers = execution.workers().one_thread();
  return on_cpu(execution, workers, [&](const Layer& layer) {
    const std::int64_t block = 1 + (1 << 18) / (layer.taps() * layer.filters);
    return [=] {
      workers.for_blocks(layer.out_pixels(), block, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t pixel = begin; pixel < end; ++pixel) {
          const Window window = layer.window_of(pixel);
          for (int f = 0; f < layer.filters; ++f)
            layer.y[pixel * layer.filters + f] = one_output(layer, window, f);
        }
      });
    };
  });
}

}  // namespace gpulab::conv2d
