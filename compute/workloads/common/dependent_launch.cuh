// Programmatic dependent launch: from Hopper on, a kernel can start while the one before it still runs, and
// wait only where it needs that one's results. That hides about 3 us.
#pragma once

#include "compute/harness/launch.cuh"

namespace gpulab {

__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// For a kernel that calls `await_previous_kernel`. It must not be the first of a timed call, which it could
/// then begin before the clock does.
template <class... Arguments>
Kernel dependent_launch(void (*kernel)(Arguments...), const cudaLaunchConfig_t& launch,
                        std::type_identity_t<Arguments>... arguments) {
  cudaFuncAttributes built{};
  cuda::check(cudaFuncGetAttributes(&built, kernel));
  return [=, can_wait = built.ptxVersion >= 90] {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t with_it = launch;
    with_it.attrs = &early;
    with_it.numAttrs = can_wait ? 1 : 0;
    cuda::check(cudaLaunchKernelEx(&with_it, kernel, arguments...));
  };
}

}  // namespace gpulab
