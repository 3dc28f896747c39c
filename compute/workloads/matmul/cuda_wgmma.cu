// Matrix product, step 7 of 7: Hopper's own instructions.
// In step 6 the threads still move every value into shared memory, and from there into registers. Here a copy
// engine fetches whole tiles, and with wgmma four warps multiply straight from shared memory. It takes
// bfloat16, so float32 is rounded to that first, which is part of the time.
// The kernel is in "compute/workloads/common/wgmma_product.cu".
#include <cuda_bf16.h>

#include "compute/workloads/matmul/on_hopper.cuh"

namespace gpulab::matmul {
namespace {

template <class T>
Kernel prepare(Execution& execution, const Sizes& s, hopper::Form result) {
  Steps steps(execution);
  return steps.finish<T>({hopper::Form::Bf16,
                          result,
                          steps.factor<T, __nv_bfloat16>("a", s.m, s.k),
                          steps.factor<T, __nv_bfloat16>("b", s.k, s.n),
                          {}});
}

}  // namespace

Kernel cuda_wgmma(Execution& execution) {
  hopper::require_hopper(execution);
  const Sizes s(execution.problem());
  return s.dtype == DType::Float32 ? prepare<float>(execution, s, hopper::Form::Float32)
                                   : prepare<__nv_bfloat16>(execution, s, hopper::Form::Bf16);
}

}  // namespace gpulab::matmul
