// The tensor cores' instructions for a warp, from compute capability 8.0 on.
//
// The warp's threads hold the three matrices between them. Thread (group, member) = (lane / 4, lane % 4) has
//   a:     rows group and group + 8, at word member of the row, and then at word member + 4;
//   b:     words member and member + 4 of column group;
//   sums:  columns 2 member and 2 member + 1, of row group, and then of row group + 8.
// A word is one TF32 value, or two of bfloat16.
#pragma once

#include "compute/workloads/common/async_copy.cuh"

namespace gpulab {

/// sums[16, 8] += a[16, 8 words] b[8 words, 8], for words of `Bytes`-byte values.
template <int Bytes>
__device__ void mma(float4& sums, [[maybe_unused]] float4 a, [[maybe_unused]] float2 b) {
#if __CUDA_ARCH__ >= 800
#define GPULAB_MMA(shape, type)                                                          \
  asm("mma.sync.aligned." shape ".row.col.f32." type "." type                            \
      ".f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"                       \
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)                           \
      : "r"(__float_as_uint(a.x)), "r"(__float_as_uint(a.y)), "r"(__float_as_uint(a.z)), \
        "r"(__float_as_uint(a.w)), "r"(__float_as_uint(b.x)), "r"(__float_as_uint(b.y)))
  if constexpr (Bytes == 4) {
    GPULAB_MMA("m16n8k8", "tf32");
  } else {
    GPULAB_MMA("m16n8k16", "bf16");
  }
#undef GPULAB_MMA
#else
  sums = {NAN, NAN, NAN, NAN};  // Only a build for an older card gets here, and its check then fails.
#endif
}

/// Four blocks of 8 rows x 16 bytes from shared memory, as `mma` takes them. Lane i names row i.
template <bool Transposed>
__device__ float4 load_matrices(const void* row) {
  uint4 words{};
  if constexpr (Transposed) {  // NOLINT(bugprone-branch-clone): the instructions differ
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                 : "r"(shared_address(row))
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                 : "r"(shared_address(row))
                 : "memory");
  }
  return {__uint_as_float(words.x), __uint_as_float(words.y), __uint_as_float(words.z),
          __uint_as_float(words.w)};
}

/// A tensor core cuts a float's low bits off, which errs always the same way. After this, the cut rounds.
__device__ inline float round_to_tf32(float value) {
  const float leading_bit = __uint_as_float(__float_as_uint(value) & 0xFF800000U);
  return value + leading_bit * 0x1p-11F;  // Half of the last place that is kept.
}

__device__ inline float high_part(float value) {
  return __uint_as_float((__float_as_uint(value) + 0x1000U) & 0xFFFFE000U);
}

__device__ inline float tf32_part(float value, bool low) {
  return low ? round_to_tf32(value - high_part(value)) : high_part(value);
}

/// Floats as the sums of two TF32 parts, which hold 22 bits or more.
template <class Vector>
struct Tf32Parts {
  Tf32Parts() = default;
  __device__ explicit Tf32Parts(Vector values) : high(values), low(values) {
    for (unsigned i = 0; i < sizeof(Vector) / 4; ++i) {
      float& rounded = (&high.x)[i];
      rounded = high_part(rounded);
      (&low.x)[i] -= rounded;
    }
  }

  Vector high, low;
};

__device__ inline float4 operator+(float4 a, float4 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

/// The same product at float32's accuracy. A tensor core rounds its sums toward zero, so it only gets these
/// eight terms, and the long sum is left to the float32 units.
__device__ inline void mma(float4& sums, const Tf32Parts<float4>& a, const Tf32Parts<float2>& b) {
  float4 terms{};
  mma<4>(terms, a.low, b.high);
  mma<4>(terms, a.high, b.low);
  mma<4>(terms, a.high, b.high);
  sums = sums + terms;
}

}  // namespace gpulab
