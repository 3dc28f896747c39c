// Transfer of ordinary memory at nearly the speed of pinned memory.
// A plain copy is held back by the driver's one thread. Here every core feeds small pinned chunks while the
// GPU fetches earlier ones: see compute/backends/cuda/staged_copy.cpp. Every end-to-end time in the lab goes
// this way.
#include "compute/backends/cuda/staged_copy.hpp"
#include "compute/workloads/transfer/route.cuh"

namespace gpulab::transfer {

Kernel cuda_staged(Execution& execution) {
  cuda::StagedCopy* staged = cuda_backend_of(execution).staged_copy();
  if (staged == nullptr) throw Unsupported("no host memory could be pinned for the chunks");
  const Route route(execution);
  return route.by(
      execution, [staged, bytes = route.count * sizeof(double)](double* to, const double* from, bool upward) {
        auto* target = reinterpret_cast<std::byte*>(to);
        const auto* source = reinterpret_cast<const std::byte*>(from);
        upward ? staged->upload(target, source, bytes) : staged->download(target, source, bytes);
      });
}

}  // namespace gpulab::transfer
