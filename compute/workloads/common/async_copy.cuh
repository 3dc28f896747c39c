// Copies from global to shared memory that go on while the thread computes. Before Ampere they are plain
// ones.
#pragma once

namespace gpulab {

/// The same address. The compiler would otherwise work it out anew for each use, to save two registers.
template <class T>
__device__ T* opaque(T* global) {
  asm("" : "+l"(global));
  __builtin_assume(__isGlobal(global));
  return global;
}

__device__ inline unsigned shared_address(const void* shared) {
  return static_cast<unsigned>(__cvta_generic_to_shared(shared));
}

/// Stores zero, and reads nothing, unless `real`.
__device__ inline void start_copy(float* shared, const float* global, bool real) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "{ .reg .pred zero; setp.eq.u32 zero, %2, 0; cp.async.ca.shared.global [%0], [%1], 4, zero; }" ::"r"(
          shared_address(shared)),
      "l"(global), "r"(static_cast<unsigned>(real))
      : "memory");
#else
  *shared = real ? *global : 0;
#endif
}

/// 16 bytes, or zeros unless `real`. Only what is `Reused` stays in L1.
template <bool Reused>
__device__ void start_wide_copy([[maybe_unused]] void* shared, [[maybe_unused]] const void* global,
                                [[maybe_unused]] bool real) {
#if __CUDA_ARCH__ >= 800
  if constexpr (Reused) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(shared)), "l"(global),
                 "r"(real ? 16 : 0)
                 : "memory");
  } else {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(shared)), "l"(global),
                 "r"(real ? 16 : 0)
                 : "memory");
  }
#else
  *static_cast<float4*>(shared) = real ? *static_cast<const float4*>(global) : float4{};
#endif
}

/// Makes a group of the copies that this thread has started since the last one.
__device__ inline void group_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/// Waits for all but this thread's `Newest` groups.
template <int Newest>
__device__ void finish_groups_but() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Newest) : "memory");
#endif
}

/// Waits for this thread's copies. Other threads see them after a barrier.
__device__ inline void finish_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

}  // namespace gpulab
