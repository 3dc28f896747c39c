// Transfer without a copy: the kernel reads and writes pinned host memory itself, across the link.
// Loads, arithmetic and stores of different warps overlap by themselves. It suits data that is used once,
// since every further use would cross the link again.
#include "compute/workloads/transfer/route.cuh"
#include "compute/workloads/transfer/streams.cuh"

namespace gpulab::transfer {

Kernel cuda_zero_copy(Execution& execution) {
  const PinnedRoute route(execution);
  double* out = route.out;
  if (route.down) cuda::check(cudaHostGetDevicePointer(&out, route.out, 0));
  return on_streams(execution, 1, [=](Streams& streams) {
    streams.queue(0, Span::Kind::Compute,
                  [&](cudaStream_t on) { route.compute(out, route.source, route.count, on); });
  });
}

}  // namespace gpulab::transfer
