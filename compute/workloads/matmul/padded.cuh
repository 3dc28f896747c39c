// Hopper's copy engine takes only rows that start at multiples of 16 bytes. Other matrices go through a copy.
#pragma once

#include "compute/workloads/common/wgmma_product.hpp"
#include "compute/workloads/matmul/matmul.hpp"

namespace gpulab::matmul {

inline std::int64_t round_up(std::int64_t size, std::int64_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

inline constexpr int copy_threads = 256, copied_each = 8;

template <class From, class To>
__global__ void copy_rows(hopper::Matrix from, To* __restrict__ to, std::int64_t pitch,
                          unsigned blocks_a_row) {
  const std::int64_t row = blockIdx.x / blocks_a_row;
  const std::int64_t first = blockIdx.x % blocks_a_row * copied_each * copy_threads + threadIdx.x;
  From values[copied_each];
#pragma unroll
  for (int i = 0; i < copied_each; ++i)
    values[i] = static_cast<const From*>(
        from.data)[row * from.pitch + min(first + i * copy_threads, from.columns - 1)];
#pragma unroll
  for (int i = 0; i < copied_each; ++i) {
    if (first + i * copy_threads < from.columns) to[row * pitch + first + i * copy_threads] = To(values[i]);
  }
}

template <class From, class To>
Kernel copying(const Execution& execution, const hopper::Matrix& from, To* to, std::int64_t pitch) {
  return [=, across = blocks_for(from.columns, copied_each * copy_threads), stream = stream_of(execution)] {
    copy_rows<From><<<from.rows * across, copy_threads, 0, stream>>>(from, to, pitch, across);
  };
}

/// Runs `steps`, which make the factors, and then the product, into the execution's c.
template <class T>
Kernel multiply_after(Execution& execution, std::vector<Kernel> steps, hopper::Product product) {
  const Sizes s(execution.problem());
  T* c = execution.output<T>("c");
  const std::int64_t pitch = round_up(s.n, 16 / sizeof(T));
  product.c = {pitch == s.n ? c : execution.scratch<T>(s.m * pitch), s.m, s.n, pitch};
  steps.push_back(hopper::prepare(product, stream_of(execution)));
  if (pitch != s.n) steps.push_back(copying<T>(execution, product.c, c, s.n));
  return [steps] {
    for (const Kernel& step : steps) step();
  };
}

}  // namespace gpulab::matmul
