// Hopper's instructions: barriers that count bytes, copies of whole tiles, and products by four warps at
// once.
#pragma once

#include <cuda.h>
#include <cstdint>

#include "compute/workloads/common/mma.cuh"

namespace gpulab::hopper {

/// In shared memory. A phase ends when its arrivals, and the bytes that were announced, have all come.
class Barrier {
 public:
  __device__ void expect_arrivals(int count) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(count)
                 : "memory");
  }
  __device__ void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
  }
  /// At the same barrier of that block of the cluster.
  __device__ void arrive_in(unsigned block) {
    asm volatile(
        "{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1; mbarrier.arrive.shared::cluster.b64 _, "
        "[there]; }" ::"r"(shared_address(this)),
        "r"(block)
        : "memory");
  }
  __device__ void wait_for(unsigned phase) {
    asm volatile(
        "{ .reg .pred over; again: mbarrier.try_wait.parity.shared::cta.b64 over, [%0], %1; @!over bra "
        "again; }" ::"r"(shared_address(this)),
        "r"(phase % 2)
        : "memory");
  }

 private:
  [[maybe_unused]] std::uint64_t state_;
};

/// It orders no memory, which would take a microsecond.
__device__ inline void synchronize_cluster() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

__device__ inline void prefetch(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map));
}

__device__ inline void prefetch_to_l1(const void* global) {
  asm volatile("prefetch.global.L1 [%0];" ::"l"(global));
}

/// The tile of `map` at that corner, with zeros past the matrix's edges.
__device__ inline void load_tile(void* shared, const CUtensorMap& map, int row, int column, Barrier& done) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], "
      "[%4];" ::"r"(shared_address(shared)),
      "l"(&map), "r"(column), "r"(row), "r"(shared_address(&done))
      : "memory");
}

/// The same into both blocks of a cluster, for one read of L2.
__device__ inline void load_tile_for_both(void* shared, const CUtensorMap& map, int row, int column,
                                          Barrier& done) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], "
      "[%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(shared)),
      "l"(&map), "r"(column), "r"(row), "r"(shared_address(&done)), "h"(std::uint16_t{3})
      : "memory");
}

/// A pixel in each line: `channel` and those after it, `down` and `across` from the corner of one window
/// after another. The copy engine steps through the windows, and puts zeros for the padding.
__device__ inline void load_windows(void* shared, const CUtensorMap& map, int3 first_corner, int down,
                                    int across, int channel, Barrier& done) {
  asm volatile(
      "cp.async.bulk.tensor.4d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes [%0], "
      "[%1, {%2, %3, %4, %5}], [%6], {%7, %8};" ::"r"(shared_address(shared)),
      "l"(&map), "r"(channel), "r"(first_corner.x), "r"(first_corner.y), "r"(first_corner.z),
      "r"(shared_address(&done)), "h"(static_cast<std::uint16_t>(across)),
      "h"(static_cast<std::uint16_t>(down))
      : "memory");
}

/// The copy engine and wgmma see what this thread has put into shared memory only after this, and a barrier.
__device__ inline void show_shared_writes() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// For a whole warp, which has just written the tile. What lies past the matrix's edges is left out.
__device__ inline void store_tile(const void* shared, const CUtensorMap& map, int row, int column) {
  show_shared_writes();
  __syncwarp();
  if (threadIdx.x % 32 != 0) return;
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3]; "
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(column), "r"(row), "r"(shared_address(shared))
      : "memory");
}

/// Waits until all but the warp's `Newest` stores have read their tiles.
template <int Newest>
__device__ void finish_stores_but() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Newest) : "memory");
  __syncwarp();
}

/// Tells wgmma of a tile in shared memory, in swizzled rows of 128 bytes. A right factor's next 64 columns
/// lie `columns_apart` bytes on.
__device__ inline std::uint64_t describe(const void* tile, unsigned columns_apart = 16) {
  constexpr std::uint64_t eight_rows_apart = 1024 / 16, swizzle = 1;
  return shared_address(tile) % (1U << 18U) / 16 | columns_apart / 16 << 16U | eight_rows_apart << 32U |
         swizzle << 62U;
}

/// The same of 8 values along k for each column: the first four of 8 columns, their other four, and so on.
__device__ inline std::uint64_t describe_unswizzled(const void* tile) {
  constexpr std::uint64_t halves_apart = 128 / 16, eight_columns_apart = 256 / 16;
  return shared_address(tile) % (1U << 18U) / 16 | halves_apart << 16U | eight_columns_apart << 32U;
}

__device__ inline void begin_products() {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void group_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int Newest>
__device__ void finish_products_but() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Newest) : "memory");
}

/// Keeps the compiler from moving a use of the sums up, past the wait for them.
template <int Count>
__device__ void settle(float (&sums)[Count]) {
#pragma unroll
  for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

template <int Count>
__device__ void settle(float4 (&sums)[Count]) {
  settle(reinterpret_cast<float (&)[4 * Count]>(sums));
}

#define GPULAB_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define GPULAB_16(i) GPULAB_4(i), GPULAB_4((i) + 4), GPULAB_4((i) + 8), GPULAB_4((i) + 12)
#define GPULAB_64(i) GPULAB_16(i), GPULAB_16((i) + 16), GPULAB_16((i) + 32), GPULAB_16((i) + 48)
#define GPULAB_TEN(t) \
  "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"
#define GPULAB_SIXTY GPULAB_TEN() GPULAB_TEN(1) GPULAB_TEN(2) GPULAB_TEN(3) GPULAB_TEN(4) GPULAB_TEN(5)

// Each warp has 16 rows of the sums, laid out like mma's for one 8 columns after another. Unless `keep`,
// they start from zero.

/// sums[64, 256] += a[64, 16] b[16, 256], in bfloat16.
__device__ inline void wgmma(float (&sums)[128], std::uint64_t a, std::uint64_t b, bool keep) {
  asm volatile(
      "{ .reg .pred keep; setp.ne.b32 keep, %130, 0; wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 "
      "{" GPULAB_SIXTY GPULAB_TEN(6) GPULAB_TEN(7) GPULAB_TEN(8) GPULAB_TEN(9) GPULAB_TEN(10)
          GPULAB_TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127}, %128, %129, keep, 1, 1, 0, 1; }"
      : GPULAB_64(0), GPULAB_64(64)
      : "l"(a), "l"(b), "r"(int{keep}));
}

/// The same for 192 columns.
__device__ inline void wgmma(float (&sums)[96], std::uint64_t a, std::uint64_t b, bool keep) {
  asm volatile(
      "{ .reg .pred keep; setp.ne.b32 keep, %98, 0; wgmma.mma_async.sync.aligned.m64n192k16.f32.bf16.bf16 "
      "{" GPULAB_SIXTY GPULAB_TEN(6) GPULAB_TEN(7)
          GPULAB_TEN(8) "%90,%91,%92,%93,%94,%95}, %96, %97, keep, 1, 1, 0, 1; }"
      : GPULAB_64(0), GPULAB_16(64), GPULAB_16(80)
      : "l"(a), "l"(b), "r"(int{keep}));
}

/// The same for 128 columns.
__device__ inline void wgmma(float (&sums)[64], std::uint64_t a, std::uint64_t b, bool keep) {
  asm volatile(
      "{ .reg .pred keep; setp.ne.b32 keep, %66, 0; wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 "
      "{" GPULAB_SIXTY "%60,%61,%62,%63}, %64, %65, keep, 1, 1, 0, 1; }"
      : GPULAB_64(0)
      : "l"(a), "l"(b), "r"(int{keep}));
}

/// The same for 64 columns.
__device__ inline void wgmma(float (&sums)[32], std::uint64_t a, std::uint64_t b, bool keep) {
  asm volatile(
      "{ .reg .pred keep; setp.ne.b32 keep, %34, 0; wgmma.mma_async.sync.aligned.m64n64k16.f32.bf16.bf16 "
      "{" GPULAB_TEN() GPULAB_TEN(1) GPULAB_TEN(2) "%30,%31}, %32, %33, keep, 1, 1, 0, 1; }"
      : GPULAB_16(0), GPULAB_16(16)
      : "l"(a), "l"(b), "r"(int{keep}));
}

/// sums[64, 128] += a[64, 16] b[16, 128], in float16, with a in registers.
__device__ inline void wgmma(float (&sums)[64], float4 a, std::uint64_t b, bool keep) {
  asm volatile(
      "{ .reg .pred keep; setp.ne.b32 keep, %69, 0; wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
      "{" GPULAB_SIXTY "%60,%61,%62,%63}, {%64,%65,%66,%67}, %68, keep, 1, 1, 1; }"
      : GPULAB_64(0)
      : "r"(__float_as_uint(a.x)), "r"(__float_as_uint(a.y)), "r"(__float_as_uint(a.z)),
        "r"(__float_as_uint(a.w)), "l"(b), "r"(int{keep}));
}

/// sums[64, 8 Count] += a[64, 8] b[8, 8 Count], in TF32, with a in registers and b stored by columns.
template <int Count>
__device__ void wgmma(float4 (&fours)[Count], float4 a, std::uint64_t b, bool keep) {
  auto& sums = reinterpret_cast<float (&)[4 * Count]>(fours);
  const uint4 words{__float_as_uint(a.x), __float_as_uint(a.y), __float_as_uint(a.z), __float_as_uint(a.w)};
  if constexpr (Count == 4) {
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %21, 0; wgmma.mma_async.sync.aligned.m64n32k8.f32.tf32.tf32 "
        "{" GPULAB_TEN() "%10,%11,%12,%13,%14,%15}, {%16,%17,%18,%19}, %20, keep, 1, 1; }"
        : GPULAB_16(0)
        : "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w), "l"(b), "r"(int{keep}));
  } else {
    static_assert(Count == 8);
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %37, 0; wgmma.mma_async.sync.aligned.m64n64k8.f32.tf32.tf32 "
        "{" GPULAB_TEN() GPULAB_TEN(1) GPULAB_TEN(2) "%30,%31}, {%32,%33,%34,%35}, %36, keep, 1, 1; }"
        : GPULAB_16(0), GPULAB_16(16)
        : "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w), "l"(b), "r"(int{keep}));
  }
}

#undef GPULAB_4
#undef GPULAB_16
#undef GPULAB_64
#undef GPULAB_TEN
#undef GPULAB_SIXTY

/// sums += the products of `Steps` pairs of TF32 parts, at float32's accuracy: see mma.cuh. `b(step, low)`
/// describes a right factor.
template <int Steps, int Count, class Describe>
__device__ void add_exactly(float4 (&sums)[Count], const Tf32Parts<float4>* a, Describe b) {
  float4 terms[Count];
  begin_products();
#pragma unroll
  for (int step = 0; step < Steps; ++step) {
    wgmma(terms, a[step].low, b(step, false), step > 0);
    wgmma(terms, a[step].high, b(step, true), true);
  }
#pragma unroll
  for (int step = 0; step < Steps; ++step) wgmma(terms, a[step].high, b(step, false), true);
  group_products();
  finish_products_but<0>();
  settle(terms);
#pragma unroll
  for (int j = 0; j < Count; ++j) sums[j] = sums[j] + terms[j];
}

}  // namespace gpulab::hopper
