// The matrix product on Hopper's tensor cores. Its kernel is in wgmma_product.cu.
#pragma once

#include "compute/harness/launch.cuh"
#include "compute/workloads/common/split.hpp"

namespace gpulab::hopper {

/// Row-major, on the GPU. `pitch` is in values, and makes a multiple of 16 bytes.
struct Matrix {
  const void* data;
  std::int64_t rows, columns, pitch;
};

enum class Form : std::uint8_t {
  Bf16,
  Float32,
  /// Each float is a high part and a low one. a and c have all low parts of a row, and then its high ones. b
  /// has the rows of high parts first. Either half is a multiple of 64 long.
  Bf16Parts,
  /// a is Float32. Row i of b has its high parts in row `row_of_parts(i)`, and its low ones `run_of_parts`
  /// below.
  Fp16Parts
};

/// Of each eight rows, i and i + 4 become neighbours, as the values of a do in a thread's registers.
__device__ inline std::int64_t row_of_parts(std::int64_t i) {
  return i / run_of_parts * run_of_parts + i / 8 * 8 + i % 4 * 2 + i / 4 % 2;
}

/// c = a b. Fp16Parts give float32's accuracy, and a Float32 result.
struct Product {
  Form factors, result;
  Matrix a, b, c;
  /// A value for each column of b's pitch. For Fp16Parts it is the column's `leading_power`. For a result in
  /// Bf16Parts it is a bias, which ReLU follows.
  const float* of_columns = nullptr;
  /// Over 1, k is cut into as many pieces. c then holds a Float32 result for each, `rows_of_piece` apart.
  int pieces = 1;
  /// Whether it comes after another kernel of the same call, and so may start early.
  bool follows = false;

  std::int64_t rows_of_piece() const { return round_up(a.rows, 16); }
};

inline void require_hopper(const Execution& execution) {
  if (!is_hopper(execution))
    throw Unsupported("it needs compute capability 9.0 (Hopper), and this GPU has " +
                      gpu_of(execution).compute_capability);
}

/// The number of pieces that is forecast to be fastest, with the time for adding them up.
int best_pieces(const Product& product, const GpuInfo& gpu);

Kernel prepare(const Product& product, const GpuInfo& gpu, cudaStream_t stream);

}  // namespace gpulab::hopper
