// Copies from global to shared memory that go on while the thread computes. Before Ampere they are plain
// ones.
#pragma once

namespace gpulab::conv2d {

/// The same address. The compiler would otherwise work it out anew for each use, to save two registers.
template <class T>
__device__ T* opaque(T* global) {
  asm("" : "+l"(global));
  __builtin_assume(__isGlobal(global));
  return global;
}

/// Stores zero, and reads nothing, unless `real`.
__device__ inline void start_copy(float* shared, const float* global, bool real) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "{ .reg .pred zero; setp.eq.u32 zero, %2, 0; cp.async.ca.shared.global [%0], [%1], 4, zero; }" ::"r"(
          static_cast<unsigned>(__cvta_generic_to_shared(shared))),
      "l"(global), "r"(static_cast<unsigned>(real))
      : "memory");
#else
  *shared = real ? *global : 0;
#endif
}

__device__ inline void start_copy(float4* shared, const float4* global) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                   static_cast<unsigned>(__cvta_generic_to_shared(shared))),
               "l"(global)
               : "memory");
#else
  *shared = *global;
#endif
}

/// Waits for this thread's copies. Other threads see them after a barrier.
__device__ inline void finish_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

}  // namespace gpulab::conv2d
