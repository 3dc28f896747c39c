// The frame of every matrix product on Hopper. A block stays for the whole product, and its warps have two
// jobs. One thread asks the copy engine for slices of the factors, several ahead. Groups of four warps
// multiply them, 64 rows each. Barriers tell either side when a slice is full, or free again.
#pragma once

#include "compute/backends/cuda/libraries.hpp"
#include "compute/workloads/common/hopper.cuh"
#include "compute/workloads/common/wgmma_product.hpp"

namespace gpulab::hopper {

/// 128 bytes. Row i of a tile has its vector v at v ^ i % 8, so that a column of them lies in all banks.
using Line = uint4[8];

/// Slices in shared memory, which `Blocks` blocks of a cluster fill for each other. A `turn` counts the
/// slices that have gone by.
template <class Slice, int Stages, int Blocks>
class alignas(1024) Ring {
 public:
  __device__ void open(int reading_warps) {
    if (threadIdx.x < Stages) {
      full_[threadIdx.x].expect_arrivals(1);
      free_[threadIdx.x].expect_arrivals(Blocks * reading_warps);
      asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }
    __syncthreads();
    synchronize_cluster();
  }

  /// `fetch(slice, barrier)` must ask for `bytes` of the slice.
  template <class Fetch>
  __device__ void fill(unsigned turn, Fetch fetch, int bytes = sizeof(Slice)) {
    free_[turn % Stages].wait_for(turn / Stages + 1);
    full_[turn % Stages].arrive_expecting(bytes);
    fetch(slices_[turn % Stages], full_[turn % Stages]);
  }

  __device__ Slice& await(unsigned turn) {
    full_[turn % Stages].wait_for(turn / Stages);
    return at(turn);
  }
  __device__ Slice& at(unsigned turn) { return slices_[turn % Stages]; }

  /// For a whole warp.
  __device__ void release(unsigned turn) {
    if (threadIdx.x % 32 < Blocks) free_[turn % Stages].arrive_in(threadIdx.x % 32);
  }

 private:
  Slice slices_[Stages];
  Barrier full_[Stages], free_[Stages];
};

/// `Work` has its number of `groups`, a `Shared` with a `ring`, and the two jobs: `supply` and `multiply`.
template <class Work>
__device__ void run_pipeline(const Work& work) {
  extern __shared__ __align__(1024) uint4 pipeline_memory[];
  auto& shared = *reinterpret_cast<typename Work::Shared*>(pipeline_memory);
  shared.ring.open(4 * Work::groups);
  if (threadIdx.x >= 128 * Work::groups) {
    asm volatile(
        "setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Work::groups == 2 ? 40 : 32));  // The others need them.
    if (threadIdx.x == 128 * Work::groups) work.supply(shared);
    __syncwarp();
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Work::groups == 2 ? 232 : 160));
    work.multiply(shared);
  }
  synchronize_cluster();  // Another block may still be arriving at this one's barriers.
}

/// For `kernel`, which calls `run_pipeline`.
template <class Work>
cudaLaunchConfig_t pipeline_launch(void (*kernel)(Work), unsigned blocks, cudaStream_t stream) {
  constexpr int shared_bytes = sizeof(typename Work::Shared);
  cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  return {dim3(blocks), dim3(128 * (Work::groups + 1)), shared_bytes, stream, nullptr, 0};
}

/// For tiles of that many lines.
inline CUtensorMap map_of(const Matrix& matrix, unsigned value_bytes, unsigned lines) {
  const std::array<cuuint64_t, 2> sizes{static_cast<cuuint64_t>(matrix.columns),
                                        static_cast<cuuint64_t>(matrix.rows)};
  const cuuint64_t pitch = matrix.pitch * value_bytes;
  const std::array<cuuint32_t, 2> tile{static_cast<unsigned>(sizeof(Line)) / value_bytes, lines}, steps{1, 1};
  CUtensorMap map{};
  GPULAB_CALL(driver, cuTensorMapEncodeTiled, &map,
              value_bytes == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32 : CU_TENSOR_MAP_DATA_TYPE_UINT16, 2,
              const_cast<void*>(matrix.data), sizes.data(), &pitch, tile.data(), steps.data(),
              CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
              pitch % 128 == 0 ? CU_TENSOR_MAP_L2_PROMOTION_L2_256B : CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
              CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

}  // namespace gpulab::hopper
