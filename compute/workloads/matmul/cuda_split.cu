// The matrix product with float32's accuracy, on Hopper's float16 tensor cores.
// A float is the sum of two float16 parts, a high one and a low one, to 22 bits or more. So a b =
// low(a) high(b) + high(a) low(b) + high(a) high(b), less a term too small to matter. float16 has little
// range, so each row of a and each column of b is first scaled by a power of two. All this is in the time.
// The product's kernel is in "compute/workloads/common/wgmma_product.cu".
#include <cuda_fp16.h>

#include "compute/workloads/common/split.hpp"
#include "compute/workloads/matmul/padded.cuh"
#include "compute/workloads/matmul/range.hpp"

namespace gpulab::matmul {
namespace {

using hopper::run_of_parts;
constexpr int block_threads = 256;
constexpr int rows_a_block = 64;

/// Four values of a row, with zeros past its end.
__device__ float4 load4(const float* row, int length, int column) {
  if (column >= length) return {};
  if (length % 4 == 0) return *reinterpret_cast<const float4*>(row + column);
  const auto at = [&](int i) { return column + i < length ? row[column + i] : 0; };
  return {at(0), at(1), at(2), at(3)};
}

/// Dividing by this power of two takes `largest` to just under 2^15. It stays within what a float can hold.
__device__ int exponent_for(float largest) {
  return max((__float_as_int(largest) >> 23) - 127 - 14, -126);
}

__device__ float divisor_inverse(int exponent) {
  return __int_as_float((127 - exponent) << 23);
}

/// The low parts go `apart` after the high ones.
__device__ void store_parts(__half* high, std::int64_t apart, float4 values) {
  struct alignas(8) Four {
    __half2 first, second;
  };
  const Four highs{__floats2half2_rn(values.x, values.y), __floats2half2_rn(values.z, values.w)};
  *reinterpret_cast<Four*>(high) = highs;
  *reinterpret_cast<Four*>(high + apart) = {
      __floats2half2_rn(values.x - __low2float(highs.first), values.y - __high2float(highs.first)),
      __floats2half2_rn(values.z - __low2float(highs.second), values.w - __high2float(highs.second))};
}

/// A block for each row, which its second reading finds in the cache.
__global__ void split_rows(const float* __restrict__ a, int k, __half* __restrict__ parts, int padded_k,
                           int* exponents) {
  __shared__ int largest_bits[block_threads / 32];
  a += std::int64_t{blockIdx.x} * k;
  parts += std::int64_t{blockIdx.x} * 2 * padded_k;
  float largest = 0;
#pragma unroll 4
  for (int i = 4 * static_cast<int>(threadIdx.x); i < k; i += 4 * block_threads) {
    const float4 v = load4(a, k, i);
    largest = fmaxf(fmaxf(largest, fmaxf(fabsf(v.x), fabsf(v.y))), fmaxf(fabsf(v.z), fabsf(v.w)));
  }
  for (int apart = 16; apart > 0; apart /= 2) largest = fmaxf(largest, __shfl_xor_sync(~0U, largest, apart));
  if (threadIdx.x % 32 == 0) largest_bits[threadIdx.x / 32] = __float_as_int(largest);
  __syncthreads();
  for (const int bits : largest_bits) largest = fmaxf(largest, __int_as_float(bits));
  if (threadIdx.x == 0) exponents[blockIdx.x] = exponent_for(largest);
  const float scale = divisor_inverse(exponent_for(largest));
#pragma unroll 4
  for (int i = 4 * static_cast<int>(threadIdx.x); i < padded_k; i += 4 * block_threads) {
    const float4 v = load4(a, k, i);
    store_parts(parts + i + i / run_of_parts * run_of_parts, run_of_parts,
                {v.x * scale, v.y * scale, v.z * scale, v.w * scale});
  }
}

// For b, a block takes 64 rows of 128 columns.

__global__ void find_column_exponents(const float* __restrict__ b, int k, int n, int* exponents) {
  __shared__ float4 by_warp[block_threads / 32][32];
  const int column = static_cast<int>(blockIdx.x * 128 + threadIdx.x % 32 * 4);
  float4 largest{};
#pragma unroll
  for (int i = 0; i < rows_a_block; i += block_threads / 32) {
    const int row = min(static_cast<int>(blockIdx.y * rows_a_block + threadIdx.x / 32) + i, k - 1);
    const float4 v = load4(b + std::int64_t{row} * n, n, column);
    largest = {fmaxf(largest.x, fabsf(v.x)), fmaxf(largest.y, fabsf(v.y)), fmaxf(largest.z, fabsf(v.z)),
               fmaxf(largest.w, fabsf(v.w))};
  }
  by_warp[threadIdx.x / 32][threadIdx.x % 32] = largest;
  __syncthreads();
  if (threadIdx.x >= 128) return;
  float all = 0;
  for (const auto& warp : by_warp) all = fmaxf(all, reinterpret_cast<const float*>(warp)[threadIdx.x]);
  atomicMax(exponents + blockIdx.x * 128 + threadIdx.x, exponent_for(all));
}

/// From the last rows up, since those are still in L2.
__global__ void split_columns(const float* __restrict__ b, int k, int n, __half* __restrict__ parts,
                              int padded_k, int pitch, const int* exponents) {
  const int column = static_cast<int>(blockIdx.x * 128 + threadIdx.x % 32 * 4);
  if (column >= n) return;
  const int4 e = *reinterpret_cast<const int4*>(exponents + column);
  const int top = static_cast<int>((gridDim.y - 1 - blockIdx.y) * rows_a_block + threadIdx.x / 32);
  constexpr int warps = block_threads / 32;
  float4 values[rows_a_block / warps];
#pragma unroll
  for (int i = 0; i < rows_a_block / warps; ++i)
    values[i] = top + warps * i < k ? load4(b + std::int64_t{top + warps * i} * n, n, column) : float4{};
#pragma unroll
  for (int i = 0; i < rows_a_block / warps; ++i) {
    const std::int64_t row = top + warps * i;
    const float4 v = values[i];
    if (row < padded_k)
      store_parts(parts + (row + row / run_of_parts * run_of_parts) * pitch + column,
                  std::int64_t{run_of_parts} * pitch,
                  {v.x * divisor_inverse(e.x), v.y * divisor_inverse(e.y), v.z * divisor_inverse(e.z),
                   v.w * divisor_inverse(e.w)});
  }
}

}  // namespace

Kernel cuda_split(Execution& execution) {
  hopper::require_hopper(execution);
  const Sizes s(execution.problem());
  if (s.dtype != DType::Float32)
    throw Unsupported("it declines bfloat16, which needs no splitting: see cuda/wgmma");
  require_long_sums(s.k);
  if (s.k > 1024 && s.m * s.n < 1 << 20)
    throw Unsupported(
        "it declines sums of over 1,024 terms for a result of under 2^20 elements: a library cuts those into "
        "pieces, which is more exact");
  require_range_of_parts(s, execution.host_input("a").data<float>(), execution.host_input("b").data<float>());
  const int k = static_cast<int>(s.k), padded_k = static_cast<int>(round_up(s.k, run_of_parts));
  const int n = static_cast<int>(s.n), pitch = static_cast<int>(round_up(s.n, 64));
  const dim3 over_b(blocks_for(n, 128), blocks_for(k, rows_a_block));
  auto* a_parts = execution.scratch<__half>(s.m * 2 * padded_k);
  auto* b_parts = execution.scratch<__half>(std::int64_t{2} * padded_k * pitch);
  auto* of_rows = execution.scratch<int>(s.m);
  auto* of_columns = execution.scratch<int>(round_up(n, 128));
  const Kernel split = [=, a = execution.input<float>("a"), b = execution.input<float>("b"),
                        stream = stream_of(execution)] {
    // Bytes of 0x80 make a number below every exponent.
    cuda::check(cudaMemsetAsync(of_columns, 0x80, round_up(n, 128) * sizeof(int), stream));
    find_column_exponents<<<over_b, block_threads, 0, stream>>>(b, k, n, of_columns);
    split_columns<<<over_b, block_threads, 0, stream>>>(b, k, n, b_parts, padded_k, pitch, of_columns);
    split_rows<<<s.m, block_threads, 0, stream>>>(a, k, a_parts, padded_k, of_rows);
  };
  const std::int64_t depth = std::int64_t{2} * padded_k;
  return multiply_after<float>(execution, {split},
                               {hopper::Form::Fp16Parts,
                                hopper::Form::Float32,
                                {a_parts, s.m, depth, depth},
                                {b_parts, depth, n, pitch},
                                {},
                                of_rows,
                                of_columns});
}

}  // namespace gpulab::matmul
