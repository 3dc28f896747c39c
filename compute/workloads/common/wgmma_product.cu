// The matrix product on Hopper. A block stays for the whole product, and makes tiles of 128 x 256.
// Its warps have two jobs. One thread asks the copy engine for slices of a and b, up to four ahead. Two
// groups of four warps multiply them, 64 rows each. Barriers tell either side when a slice is full, or free
// again. Two blocks, one above the other, form a cluster: each fetches half of their slice of b, for both.
#include <cuda_bf16.h>

#include "compute/backends/cuda/libraries.hpp"
#include "compute/workloads/common/hopper.cuh"
#include "compute/workloads/common/wgmma_product.hpp"

namespace gpulab::hopper {
namespace {

constexpr int tile_rows = 128, tile_columns = 256, slice_depth = 64;
constexpr int stages = 4;
constexpr int multiplying_warps = 8;
constexpr int block_threads = 32 * (4 + multiplying_warps);
// The clusters work down a band of this many of their tiles, so that those at work share most of their reads.
constexpr int band = 8;

/// 128 bytes. Row i of a tile has its vector v at v ^ i % 8, so that a column of them lies in all banks.
using Line = uint4[8];

struct Slice {
  Line a[tile_rows];
  Line b[tile_columns / 64][slice_depth];
};

struct alignas(1024) Shared {
  Slice slices[stages];
  Line results[multiplying_warps][2][16];
  Barrier full[stages], free[stages];
};

struct Plan {
  CUtensorMap a, b, c;
  Product product;
  int down, across, slices;
};

/// Calls `visit(top, left)` for each tile of this block.
template <class Visit>
__device__ void for_own_tiles(const Plan& plan, Visit visit) {
  for (int i = static_cast<int>(blockIdx.x / 2); i < plan.down * plan.across;
       i += static_cast<int>(gridDim.x / 2)) {
    const int first = i / (band * plan.across) * band;
    const int height = min(band, plan.down - first);
    const int within = i - first * plan.across;
    visit((2 * (first + within % height) + static_cast<int>(blockIdx.x % 2)) * tile_rows,
          within / height * tile_columns);
  }
}

__device__ void supply(Shared& shared, const Plan& plan) {
  unsigned turn = 0;
  for_own_tiles(plan, [&](int top, int left) {
    for (int k = 0; k < plan.slices * slice_depth; k += slice_depth, ++turn) {
      Slice& slice = shared.slices[turn % stages];
      Barrier& full = shared.full[turn % stages];
      shared.free[turn % stages].wait_for(turn / stages + 1);
      full.arrive_expecting(sizeof(Slice));
      load_tile(slice.a, plan.a, top, k, full);
      for (int quarter = static_cast<int>(blockIdx.x % 2); quarter < 4; quarter += 2)
        load_tile_for_both(slice.b[quarter], plan.b, k, left + 64 * quarter, full);
    }
  });
}

// With parts, the two groups take turns on the tensor cores, so that one adds while the other multiplies.

__device__ void await_turn(int group) {
  asm volatile("bar.sync %0, 256;" ::"r"(1 + group) : "memory");
}

__device__ void give_turn(int group) {
  asm volatile("bar.arrive %0, 256;" ::"r"(1 + group) : "memory");
}

/// One multiplying warp's 16 x 256 sums.
class Sums {
 public:
  __device__ Sums(Shared& shared, const Plan& plan) : shared_(shared), plan_(plan) {}

  /// Each slice's products are queued before those of the one before are waited for.
  __device__ void multiply() {
    for (int i = 0; i < plan_.slices; ++i, ++turn_) {
      const Slice& slice = next_slice();
      begin_products();
#pragma unroll
      for (int step = 0; step < 4; ++step)
        wgmma(sums_, describe(slice.a[warp_ / 4 * 64]) + 2 * step, right_factor(slice, 0, step),
              i > 0 || step > 0);
      group_products();
      finish_products_but<1>();
      if (i > 0) release(turn_ - 1);
    }
    finish_products_but<0>();
    settle(sums_);
    release(turn_ - 1);
  }

  /// Tensor cores round their sums toward zero. So they get one slice's terms at a time, the small ones
  /// first, and the long sum is left to the float32 units.
  __device__ void multiply_exactly() {
    for (float& sum : sums_) sum = 0;
    for (int i = 0; i < plan_.slices; ++i, ++turn_) {
      const Slice& slice = next_slice();
      float4 a[4];
#pragma unroll
      for (int step = 0; step < 4; ++step)
        a[step] =
            load_matrices<false>(&slice.a[16 * warp_ + lane_ % 16][(2 * step + lane_ / 16) ^ lane_ % 8]);
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        float terms[64];
        await_turn(warp_ / 4);
        begin_products();
#pragma unroll
        for (int step = 0; step < 6; ++step)  // Steps 0 and 1 of a slice are the high parts.
          wgmma(terms, a[(step + 2) % 4 - (step / 4) * 2], right_factor(slice, 2 * half, step % 4), step > 0);
        group_products();
        give_turn(1 - warp_ / 4);
        finish_products_but<0>();
        settle(terms);
        if (half == 1) release(turn_);
#pragma unroll
        for (int j = 0; j < 64; ++j) sums_[64 * half + j] += terms[j];
      }
    }
  }

  /// 128 bytes of each row at a time, through two buffers, from which the copy engine takes them.
  template <Form Factors, Form Result>
  __device__ void write(int top, int left) {
    constexpr int columns = Result == Form::Bf16 ? 64 : 32;
    const Product& p = plan_.product;
    const int member = lane_ % 4;
    top += 16 * warp_;
    int row_exponents[2] = {};
    for (int i = 0; i < 2 && Factors == Form::Fp16Parts; ++i)
      row_exponents[i] = p.row_exponents[min(top + 8 * i + lane_ / 4, static_cast<int>(p.c.rows) - 1)];
#pragma unroll
    for (int first = 0; first < tile_columns; first += columns) {
      Line* lines = shared_.results[warp_][first / columns % 2];
      finish_stores_but<1>();
#pragma unroll
      for (int i = 0; i < columns / 4; ++i) {
        const int eight = i / 2;
        const int column = min(left + first + 8 * eight + 2 * member, static_cast<int>(p.b.pitch) - 2);
        const auto vector = [&](int v) { return &lines[i % 2 * 8 + lane_ / 4][v ^ lane_ / 4]; };
        float2 pair{sums_[first / 2 + 2 * i], sums_[first / 2 + 2 * i + 1]};
        if constexpr (Factors == Form::Fp16Parts) {
          const int2 exponents = __ldg(reinterpret_cast<const int2*>(p.column_exponents + column));
          pair = {ldexpf(pair.x, row_exponents[i % 2] + exponents.x),
                  ldexpf(pair.y, row_exponents[i % 2] + exponents.y)};
        }

        if constexpr (Result == Form::Float32) {
          reinterpret_cast<float2*>(vector(2 * eight + member / 2))[member % 2] = pair;
        } else {
          reinterpret_cast<__nv_bfloat162*>(vector(eight))[member] = __float22bfloat162_rn(pair);
        }
      }
      store_tile(lines, plan_.c, top, left + first);
    }
  }

 private:
  __device__ const Slice& next_slice() {
    shared_.full[turn_ % stages].wait_for(turn_ / stages);
    return shared_.slices[turn_ % stages];
  }

  /// Both blocks write to it, so both are told.
  __device__ void release(unsigned turn) {
    if (lane_ < 2) shared_.free[turn % stages].arrive_in(lane_);
  }

  __device__ static std::uint64_t right_factor(const Slice& slice, int quarter, int step) {
    return describe(slice.b, sizeof slice.b[0]) + (quarter * slice_depth + 16 * step) * sizeof(Line) / 16;
  }

  Shared& shared_;
  const Plan& plan_;
  // The shuffle shows the compiler that all lanes have the same.
  int warp_ = __shfl_sync(~0U, static_cast<int>(threadIdx.x / 32) - 4, 0);
  int lane_ = static_cast<int>(threadIdx.x % 32);
  unsigned turn_ = 0;
  float sums_[128];
};

template <Form Factors, Form Result>
__global__ void __launch_bounds__(block_threads, 1) multiply_with_wgmma(const __grid_constant__ Plan plan) {
  extern __shared__ Shared memory[];
  Shared& shared = memory[0];
  if (threadIdx.x < stages) {
    shared.full[threadIdx.x].expect_arrivals(1);
    shared.free[threadIdx.x].expect_arrivals(2 * multiplying_warps);
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  synchronize_cluster();
  if (threadIdx.x < 128) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");  // The others need the registers.
    if (threadIdx.x == 0) supply(shared, plan);
    __syncwarp();
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
    Sums sums(shared, plan);
    if (Factors == Form::Fp16Parts && threadIdx.x >= 256) give_turn(0);
    for_own_tiles(plan, [&](int top, int left) {
      if constexpr (Factors == Form::Fp16Parts) {
        sums.multiply_exactly();
      } else {
        sums.multiply();
      }
      sums.write<Factors, Result>(top, left);
    });
    if (Factors == Form::Fp16Parts && threadIdx.x < 256) await_turn(0);
    finish_stores_but<0>();
  }
  synchronize_cluster();  // The other block may still be arriving at this one's barriers.
}

/// For tiles of that many lines.
CUtensorMap map_of(const Matrix& matrix, unsigned value_bytes, unsigned lines) {
  const std::array<cuuint64_t, 2> sizes{static_cast<cuuint64_t>(matrix.columns),
                                        static_cast<cuuint64_t>(matrix.rows)};
  const cuuint64_t pitch = matrix.pitch * value_bytes;
  const std::array<cuuint32_t, 2> tile{static_cast<unsigned>(sizeof(Line)) / value_bytes, lines}, steps{1, 1};
  CUtensorMap map{};
  GPULAB_CALL(driver, cuTensorMapEncodeTiled, &map,
              value_bytes == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32 : CU_TENSOR_MAP_DATA_TYPE_UINT16, 2,
              const_cast<void*>(matrix.data), sizes.data(), &pitch, tile.data(), steps.data(),
              CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
              CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

auto kernel_for(const Product& p) {
  using enum Form;
  if (p.factors == Fp16Parts) return multiply_with_wgmma<Fp16Parts, Float32>;
  return p.result == Bf16 ? multiply_with_wgmma<Bf16, Bf16> : multiply_with_wgmma<Bf16, Float32>;
}

}  // namespace

Kernel prepare(const Product& p, cudaStream_t stream) {
  const Plan plan{map_of(p.a, 2, tile_rows),
                  map_of(p.b, 2, slice_depth),
                  map_of(p.c, p.result == Form::Float32 ? 4 : 2, 16),
                  p,
                  static_cast<int>(blocks_for(p.a.rows, 2 * tile_rows)),
                  static_cast<int>(blocks_for(p.b.columns, tile_columns)),
                  static_cast<int>(blocks_for(p.a.columns, slice_depth))};
  const auto kernel = kernel_for(p);
  cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  const auto pairs = std::make_shared<cudaLaunchAttribute>();
  pairs->id = cudaLaunchAttributeClusterDimension;
  pairs->val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t launch{dim3(2), dim3(block_threads), sizeof(Shared), stream, pairs.get(), 1};
  int clusters = 0;
  cuda::check(cudaOccupancyMaxActiveClusters(&clusters, kernel, &launch));
  launch.gridDim.x = 2 * std::min(clusters, plan.down * plan.across);
  return [plan, kernel, launch, pairs] { cuda::check(cudaLaunchKernelEx(&launch, kernel, plan)); };
}

}  // namespace gpulab::hopper
