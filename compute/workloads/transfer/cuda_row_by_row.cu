// Transfer, the wrong way: one copy for each innermost row, as old PyTorch's GPU constructor did.
// Every copy costs microseconds however small it is, so the time follows the number of rows, not of bytes.
#include "compute/workloads/transfer/route.cuh"

namespace gpulab::transfer {

Kernel cuda_row_by_row(Execution& execution) {
  const std::int64_t length = execution.host_input("x").shape().back();
  const Route route(execution);
  return route.by(execution, [=](double* to, const double* from, bool /*upward*/) {
    const auto copy_rows = [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t row = begin; row < end; ++row)
        route.copy(to + row * length, from + row * length, length);
    };
    route.workers.one_thread().for_blocks(route.count / length, 64, copy_rows);
  });
}

}  // namespace gpulab::transfer
