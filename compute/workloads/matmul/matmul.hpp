#pragma once

#include "compute/harness/execution.hpp"

// c[m, n] = a[m, k] b[k, n], all row-major. The sums are float32, also where the matrices are bfloat16.
namespace gpulab::matmul {

struct Sizes {
  explicit Sizes(const Problem& problem)
      : m(problem.parameters.integer("m")),
        n(problem.parameters.integer("n")),
        k(problem.parameters.integer("k")),
        dtype(problem.outputs.at("c").dtype) {}

  std::int64_t m, n, k;
  DType dtype;
};

/// The float32 product by the kernel file `step`, for another workload. `m` is at most `longest_matrix_side`.
Kernel product_by(const char* step, Execution& execution, const float* a, const float* b, float* c,
                  std::int64_t m, std::int64_t n, std::int64_t k);

}  // namespace gpulab::matmul
