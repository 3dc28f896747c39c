// Transfer, the usual way: one cudaMemcpy of ordinary memory, as PyTorch's from_numpy().cuda() does.
// The system may move ordinary pages at any time, so the GPU cannot fetch them itself. The driver copies them
// through a pinned buffer of its own, on one thread, and that thread sets the pace.
#include "compute/workloads/transfer/route.cuh"

namespace gpulab::transfer {

Kernel cuda_pageable(Execution& execution) {
  const Route route(execution);
  return route.by(
      execution, [=](double* to, const double* from, bool /*upward*/) { route.copy(to, from, route.count); });
}

}  // namespace gpulab::transfer
