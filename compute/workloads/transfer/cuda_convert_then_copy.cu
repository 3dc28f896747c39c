// Transfer to float32, converting first: one more pass over the data, but half as many bytes cross the link.
#include "compute/workloads/transfer/route.cuh"

namespace gpulab::transfer {

Kernel cuda_convert_then_copy(Execution& execution) {
  require_one_way(execution);
  const Route route(execution);
  float* narrowed =
      route.up ? execution.host_scratch<float>(route.count) : execution.scratch<float>(route.count);
  return [=, out = execution.output<float>("out")] {
    route.narrow(/*on_gpu=*/!route.up, narrowed, route.source);
    route.copy(out, narrowed, route.count);
  };
}

}  // namespace gpulab::transfer
