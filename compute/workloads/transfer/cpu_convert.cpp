// No transfer at all, for comparison: float64 becomes float32 in host memory, as in PyTorch's CPU
// constructor.
#include "compute/workloads/transfer/transfer.hpp"

namespace gpulab::transfer {

Kernel cpu_convert(Execution& execution) {
  require_one_way(execution);
  return [&execution, &x = execution.host_input("x"), out = execution.output<float>("out")] {
    narrow_on_cpu(x.data<double>(), out, x.elements(), execution.workers());
  };
}

}  // namespace gpulab::transfer
