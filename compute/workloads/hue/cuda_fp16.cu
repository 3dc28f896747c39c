// Hue on the GPU, a side road: half precision.
// The steps are those of the naive kernel, in 16-bit floats. With 11 significant bits, a hue between 4 and 6
// moves in steps of 1/256 of a sector, about one level of a byte, so the difference map shows bands.
// The bytes moved are the same, so there is little speed to gain in return.
#include <cuda_fp16.h>

#include "compute/workloads/hue/hsv.hpp"
#include "compute/workloads/hue/per_pixel.cuh"

namespace gpulab::hue {
namespace {

struct HalfMath {
  using Real = __half;
  __device__ static __half divide(__half a, __half b) { return __hdiv(a, b); }
  __device__ static __half wrap(__half hue) {
    if (hue < __half(0)) return hue + __half(6);
    return hue < __half(6) ? hue : hue - __half(6);
  }
};

struct TurnInHalves {
  float sectors;
  __device__ Rgb<float> operator()(Rgb<float> c) const {
    if (c.r == c.g && c.g == c.b) return c;  // Even rounding must not change a grey.
    const Rgb<__half> turned = turn_through_hsv<HalfMath>(Rgb<__half>{c.r, c.g, c.b}, __half(sectors));
    return {turned.r, turned.g, turned.b};
  }
};

}  // namespace

Kernel cuda_fp16(Execution& execution) {
  return a_pixel_a_thread(execution, TurnInHalves{sectors_of(delta_of(execution))});
}

}  // namespace gpulab::hue
