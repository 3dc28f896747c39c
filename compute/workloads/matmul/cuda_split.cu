// The matrix product with float32's accuracy, on Hopper's float16 tensor cores.
// A float is the sum of two float16 parts, a high one and a low one, to 22 bits or more. So a b =
// low(a) high(b) + high(a) low(b) + high(a) high(b), less a term too small to matter. float16 has little
// range, so each column of b, and each 32 or 64 values along a row of a, are first scaled by a power of two.
// b is split here, and a in the product's registers. All this is in the time. The product's kernel is in
// "compute/workloads/common/wgmma_product.cu".

#include <cuda/atomic>
#include <utility>
#include "compute/workloads/common/dependent_launch.cuh"
#include "compute/workloads/common/long_sums.hpp"
#include "compute/workloads/common/parts.cuh"
#include "compute/workloads/common/split.hpp"
#include "compute/workloads/matmul/on_hopper.cuh"
#include "compute/workloads/matmul/range.hpp"

namespace gpulab::matmul {
namespace {

constexpr int block_threads = 256;
constexpr int rows_a_block = 64;

/// Four values of a row, with zeros past its end.
__device__ float4 load4(const float* row, int length, int column) {
  if (column >= length) return {};
  if (length % 4 == 0) return *reinterpret_cast<const float4*>(row + column);
  const auto at = [&](int i) { return column + i < length ? row[column + i] : 0; };
  return {at(0), at(1), at(2), at(3)};
}

struct Columns {
  const float* b;
  int k, n;
  __half* parts;
  int padded_k, pitch;
  /// These three start from zero.
  float* powers;
  unsigned* blocks_begun;
  unsigned* blocks_done;
};

/// Unlike a memset, this lets the next kernel start early.
__global__ void clear(float* values, std::int64_t count) {
  let_next_kernel_start();
  if (global_thread() < count) values[global_thread()] = 0;
}

/// A block takes 64 rows of a strip of 128 columns. With `Finds` it raises the columns' powers to its own,
/// and with `Splits` it writes the parts. To do both, it waits for the strip's other blocks, which must all
/// fit the GPU.
template <bool Finds, bool Splits>
__global__ void __launch_bounds__(block_threads, 4) split_columns(Columns c) {
  constexpr int warps = block_threads / 32;
  __shared__ float4 by_warp[warps][32];
  __shared__ unsigned number;
  await_previous_kernel();
  let_next_kernel_start();
  // Numbered as they begin, so that none waits for a strip that has no room. A second pass starts from the
  // end, which is still in L2.
  if (threadIdx.x == 0)
    number = Finds && Splits ? atomicAdd(c.blocks_begun, 1) : Finds ? blockIdx.x : gridDim.x - 1 - blockIdx.x;
  __syncthreads();
  const unsigned down = (c.k - 1) / rows_a_block + 1;
  const unsigned strip = number / down;
  const int column = static_cast<int>(strip * 128 + threadIdx.x % 32 * 4);
  const int top = static_cast<int>(number % down * rows_a_block + threadIdx.x / 32);
  float4 values[rows_a_block / warps];
#pragma unroll
  for (int i = 0; i < rows_a_block / warps; ++i)
    values[i] =
        top + warps * i < c.k ? load4(c.b + std::int64_t{top + warps * i} * c.n, c.n, column) : float4{};

  if constexpr (Finds) {
    float4 largest{};
    for (const float4& v : values)
      largest = {fmaxf(largest.x, fabsf(v.x)), fmaxf(largest.y, fabsf(v.y)), fmaxf(largest.z, fabsf(v.z)),
                 fmaxf(largest.w, fabsf(v.w))};
    by_warp[threadIdx.x / 32][threadIdx.x % 32] = largest;
    __syncthreads();
    if (threadIdx.x < 128) {
      float all = 0;
      for (const auto& warp : by_warp) all = fmaxf(all, reinterpret_cast<const float*>(warp)[threadIdx.x]);
      // Positive floats are in the order of their bits.
      atomicMax(reinterpret_cast<int*>(c.powers) + strip * 128 + threadIdx.x,
                __float_as_int(leading_power(all, least_largest_of_b)));
    }
  }
  if constexpr (Finds && Splits) {
    __syncthreads();
    if (threadIdx.x == 0) {
      const ::cuda::atomic_ref<unsigned, ::cuda::thread_scope_device> done(c.blocks_done[strip]);
      done.fetch_add(1, ::cuda::memory_order_release);
      while (done.load(::cuda::memory_order_acquire) < down) __nanosleep(100);
    }
    __syncthreads();
  }
  if (!Splits || column >= c.n) return;
  const float4 power = __ldcg(reinterpret_cast<const float4*>(c.powers + column));
  struct alignas(8) Four {
    __half2 first, second;
  };
#pragma unroll
  for (int i = 0; i < rows_a_block / warps; ++i) {
    if (top + warps * i >= c.padded_k) break;
    const Fp16Parts first(values[i].x * scale_for(power.x), values[i].y * scale_for(power.y));
    const Fp16Parts second(values[i].z * scale_for(power.z), values[i].w * scale_for(power.w));
    __half* high = c.parts + hopper::row_of_parts(top + warps * i) * c.pitch + column;
    *reinterpret_cast<Four*>(high) = {first.high, second.high};
    *reinterpret_cast<Four*>(high + std::int64_t{run_of_parts} * c.pitch) = {first.low, second.low};
  }
}

}  // namespace

Kernel cuda_split(Execution& execution) {
  hopper::require_hopper(execution);
  const Sizes s(execution.problem());
  if (s.dtype != DType::Float32)
    throw Unsupported("it declines bfloat16, which needs no splitting: see cuda/wgmma");
  require_long_sums(s.k);
  if (std::min(s.m, s.n) <= 16)
    throw Unsupported(
        "it declines results with 16 rows or columns or fewer, where cuda/cublas can be over twice as exact");

  require_range_of_parts(s, execution.host_input("a").data<float>(), execution.host_input("b").data<float>());
  const int k = static_cast<int>(s.k), padded_k = static_cast<int>(round_up(s.k, run_of_parts));
  const int n = static_cast<int>(s.n), pitch = static_cast<int>(round_up(s.n, 64));
  const unsigned strips = blocks_for(n, 128), down = blocks_for(k, rows_a_block);
  const std::int64_t depth = std::int64_t{2} * padded_k;
  const std::int64_t zeros = std::int64_t{129} * strips + 1;
  auto* powers = execution.scratch<float>(zeros);
  auto* counts = reinterpret_cast<unsigned*>(powers + std::int64_t{128} * strips);
  auto* parts = execution.scratch<__half>(depth * pitch);
  const Columns columns{
      execution.input<float>("b"), k, n, parts, padded_k, pitch, powers, counts, counts + 1};
  Steps steps(execution);
  const hopper::Matrix a = steps.factor<float, float>("a", s.m, s.k);
  cudaStream_t stream = stream_of(execution);
  steps.add([=] { clear<<<blocks_for(zeros, block_threads), block_threads, 0, stream>>>(powers, zeros); });
  const cudaLaunchConfig_t launch{dim3(strips * down), dim3(block_threads), 0, stream, nullptr, 0};
  if (std::cmp_less_equal(down, gpu_of(execution).multiprocessors)) {
    steps.add(dependent_launch(split_columns<true, true>, launch, columns));
  } else {
    steps.add(dependent_launch(split_columns<true, false>, launch, columns));
    steps.add(dependent_launch(split_columns<false, true>, launch, columns));
  }
  return steps.finish<float>(
      {hopper::Form::Fp16Parts, hopper::Form::Float32, a, {parts, depth, n, pitch}, {}, powers});
}

}  // namespace gpulab::matmul
