// The matrix product on Hopper's tensor cores, for 16-bit factors. Its kernel is in wgmma_product.cu.
#pragma once

#include "compute/harness/launch.cuh"

namespace gpulab::hopper {

/// Row-major, on the GPU. `pitch` is in values, and makes a multiple of 16 bytes.
struct Matrix {
  const void* data;
  std::int64_t rows, columns, pitch;
};

/// A matrix of parts stands for floats that are each the sum of a high part and a low one. Along k, it has
/// this many high parts, then their low parts, and so on.
inline constexpr int run_of_parts = 32;

enum class Form : std::uint8_t { Bf16, Float32, Fp16Parts };

/// c = a b. The factors are Bf16 or Fp16Parts. The latter give float32's accuracy, and a Float32 result.
struct Product {
  Form factors, result;
  Matrix a, b, c;
  /// For Fp16Parts: the powers of two by which each row of a and each column of b was divided.
  const int* row_exponents = nullptr;
  const int* column_exponents = nullptr;
};

inline void require_hopper(const Execution& execution) {
  if (!is_hopper(execution))
    throw Unsupported("it needs compute capability 9.0 (Hopper), and this GPU has " +
                      gpu_of(execution).compute_capability);
}

Kernel prepare(const Product& product, cudaStream_t stream);

}  // namespace gpulab::hopper
