// Matrix product, step 7 of 7: Hopper's own instructions.
// In step 6 the threads still move every value into shared memory, and from there into registers. Here a copy
// engine fetches whole tiles, and with wgmma four warps multiply straight from shared memory. It takes
// bfloat16, so float32 is rounded to that first, which is part of the time.
// The kernel is in "compute/workloads/common/wgmma_product.cu".
#include <cuda_bf16.h>

#include "compute/workloads/matmul/padded.cuh"

namespace gpulab::matmul {
namespace {

template <class T>
Kernel prepare(Execution& execution, const Sizes& s, hopper::Form result) {
  std::vector<Kernel> steps;
  const auto factor = [&](const char* name, std::int64_t rows, std::int64_t columns) -> hopper::Matrix {
    const hopper::Matrix given{execution.input<T>(name), rows, columns, columns};
    if (sizeof(T) == 2 && columns % 8 == 0) return given;
    const std::int64_t pitch = round_up(columns, 64);
    auto* copy = execution.scratch<__nv_bfloat16>(rows * pitch);
    steps.push_back(copying<T>(execution, given, copy, pitch));
    return {copy, rows, columns, pitch};
  };
  const hopper::Product product{hopper::Form::Bf16, result, factor("a", s.m, s.k), factor("b", s.k, s.n), {}};
  return multiply_after<T>(execution, steps, product);
}

}  // namespace

Kernel cuda_wgmma(Execution& execution) {
  hopper::require_hopper(execution);
  const Sizes s(execution.problem());
  return s.dtype == DType::Float32 ? prepare<float>(execution, s, hopper::Form::Float32)
                                   : prepare<__nv_bfloat16>(execution, s, hopper::Form::Bf16);
}

}  // namespace gpulab::matmul
