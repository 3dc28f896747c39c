// Transfer, the wrong way: one copy for each innermost row, as old PyTorch's GPU constructor did.
// Every copy costs microseconds however small it is, so the time follows the number of rows, not of bytes.
#include "compute/workloads/transfer/route.cuh"

namespace gpulab::transfer {

Kernel cuda_row_by_row(Execution& execution) {
  const std::int64_t length = execution.host_input("x").shape().back();
  const Route route(execution);
  return route.by(execution, [=](double* to, const double* from, bool /*upward*/) {
    route.workers.one_thread().for_blocks(route.count, 64 * length,
                                          [&](std::int64_t begin, std::int64_t end) {
                                            for (std::int64_t i = begin; i < end; i += length)
                                              route.copy(to + i, from + i, length);
                                          });
  });
}

}  // namespace gpulab::transfer
