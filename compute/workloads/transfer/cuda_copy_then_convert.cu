// Transfer to float32, converting last: nearly free on a GPU, but all eight bytes of a value cross the link.
#include "compute/workloads/transfer/route.cuh"

namespace gpulab::transfer {

Kernel cuda_copy_then_convert(Execution& execution) {
  require_one_way(execution);
  const Route route(execution);
  double* arrived =
      route.up ? execution.scratch<double>(route.count) : execution.host_scratch<double>(route.count);
  return [=, out = execution.output<float>("out")] {
    route.copy(arrived, route.source, route.count);
    route.narrow(/*on_gpu=*/route.up, out, arrived);
  };
}

}  // namespace gpulab::transfer
