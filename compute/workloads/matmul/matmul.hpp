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
  Sizes(std::int64_t rows, std::int64_t columns, std::int64_t terms)
      : m(rows), n(columns), k(terms), dtype(DType::Float32) {}

  std::int64_t m, n, k;
  DType dtype;
};

/// What a block of kernels/tuned.cu makes of c. A thin c would leave most of a square tile empty.
struct TunedTile {
  explicit TunedTile(const Sizes& s) {
    if (s.dtype != DType::Float32 || std::min(s.m, s.n) > 64) return;
    (s.m <= s.n ? rows : columns) = std::min(s.m, s.n) <= 32 ? 32 : 64;
  }

  bool is_thin() const { return rows != columns; }

  int rows = 128, columns = 128;
};

/// GPU memory that one product after another can use.
struct Workspace {
  float* data = nullptr;
  std::int64_t count = 0;
};

/// The float32 product by the kernel file `step`, for another workload. `m` is at most `longest_matrix_side`.
/// Only the tuned kernel takes a `workspace`, in which it can cut long sums into pieces.
Kernel product_by(const char* step, Execution& execution, const float* a, const float* b, float* c,
                  const Sizes& sizes, Workspace* workspace);

}  // namespace gpulab::matmul
