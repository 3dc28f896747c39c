// Transfer at the speed of the link: the host's end is pinned already, so the GPU reaches it directly.
// Pinning itself is slow, and is not timed here. It pays for a buffer that is used again and again.
#include "compute/workloads/transfer/route.cuh"
#include "compute/workloads/transfer/streams.cuh"

namespace gpulab::transfer {

Kernel cuda_pinned(Execution& execution) {
  const PinnedRoute route(execution);
  double* there = route.up && route.down ? execution.scratch<double>(route.count) : nullptr;
  return on_streams(execution, 1,
                    [=](Streams& streams) { queue_piece(streams, 0, route, there, 0, route.count); });
}

}  // namespace gpulab::transfer
