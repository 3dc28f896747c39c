// Matrix product, step 6 of 7: tensor cores.
// Step 5 is limited by its multiply-adds. With mma, a warp does 1,024 of them in one instruction, or 2,048 in
// bfloat16. The price for float32 is TF32, which keeps 10 bits of a float's 23. Each warp makes 64 x 64
// elements, so that shared memory can keep up. The kernel is in mma_product.cuh, which conv2d shares.
#include <cuda_bf16.h>

#include "compute/workloads/common/mma_product.cuh"
#include "compute/workloads/matmul/matmul.hpp"

namespace gpulab::matmul {
namespace {

/// Each row of a is one run of k values.
struct PlainRows {
  using Row = std::int64_t;
  __device__ Row row(std::int64_t i) const { return i * k; }
  __device__ static int run(int number) { return number; }
  __device__ static std::int64_t offset(Row row, int /*run*/) { return row; }
  __device__ static bool exists(Row /*row*/, int /*run*/) { return true; }

  std::int64_t k;
};

template <class T>
Kernel prepare(Execution& execution, const Sizes& s) {
  const MmaProduct<T> product{execution.input<T>("a"),
                              execution.input<T>("b"),
                              execution.output<T>("c"),
                              nullptr,
                              s.m,
                              static_cast<int>(s.n),
                              1,
                              static_cast<int>(s.k)};
  return prepare_mma<MmaSums<T, MmaTile<2, 2, 64, 64>>>(product, PlainRows{s.k}, stream_of(execution));
}

}  // namespace

Kernel cuda_mma(Execution& execution) {
  require_ampere_code(execution);
  const Sizes s(execution.problem());
  return s.dtype == DType::Float32 ? prepare<float>(execution, s) : prepare<__nv_bfloat16>(execution, s);
}

}  // namespace gpulab::matmul
