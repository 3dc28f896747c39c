// Transfer at the speed of the link: the host's end is pinned already, so the GPU reaches it directly.
// Pinning itself is slow, and is not timed here. It pays for a buffer that is used again and again.
#include <cstring>

#include "compute/workloads/transfer/route.cuh"

namespace gpulab::transfer {

Kernel cuda_pinned(Execution& execution) {
  const Route route(execution);
  auto* out = execution.output<double>("out");
  const std::size_t bytes = route.count * sizeof(double);
  std::shared_ptr<void> pinned;
  try {
    if (route.upload) {
      pinned = cuda::allocate_pinned(bytes);
      std::memcpy(pinned.get(), route.source, bytes);
    } else {
      cuda::check(cudaHostRegister(out, bytes, cudaHostRegisterDefault));
      pinned.reset(out, cuda::Release<cudaHostUnregister>());
    }
  } catch (const cuda::CudaError& error) {
    // Pinning can fail far below free memory, as under WSL.
    throw Unsupported(std::string("this much host memory could not be pinned: ") + error.what());
  }
  return [=] {
    route.copy(out, route.upload ? static_cast<const double*>(pinned.get()) : route.source, route.count);
  };
}

}  // namespace gpulab::transfer
