// A float as the sum of two 16-bit parts, a high one and a low one. Two of bfloat16 hold 16 bits, and two of
// float16 hold 22. But float16 has little range, so values are first scaled to suit the largest of their
// neighbours.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace gpulab {

/// The low part, where the high one is `value` rounded to bfloat16.
__device__ inline float bf16_remainder(float value) {
  const float high = __nv_bfloat16(value);
  return isinf(high) ? 0 : value - high;
}

/// The power of two at or below `largest`, but no less than `least`.
__device__ inline float leading_power(float largest, float least) {
  return fmaxf(__int_as_float(__float_as_int(largest) & 0x7F800000), least);
}

/// 2^14 / `power`, which takes values to just under 2^15.
__device__ inline float scale_for(float power) {
  return __int_as_float(((254U + 14) << 23U) - __float_as_uint(power));
}

struct Fp16Parts {
  __device__ Fp16Parts(float first, float second)
      : high(__floats2half2_rn(first, second)),
        low(__floats2half2_rn(first - __low2float(high), second - __high2float(high))) {}

  __half2 high, low;
};

}  // namespace gpulab
