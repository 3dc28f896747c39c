// Hue on the GPU, step 2 of 3: fast math.
// Step 1 spent many instructions on a correctly rounded division and on fmodf. Here the division is the
// hardware's approximate one, which is what nvcc's --use_fast_math puts in, and the remainder goes through
// floor. The price is in the last bits: compare the two on float32 in the difference map.
#include "compute/workloads/hue/hsv.hpp"
#include "compute/workloads/hue/per_pixel.cuh"

namespace gpulab::hue {
namespace {

struct FastMath {
  using Real = float;
  __device__ static float divide(float a, float b) { return __fdividef(a, b); }
  __device__ static float wrap(float hue) { return hue - 6 * floorf(hue * (1.0F / 6)); }
};

struct TurnFast {
  float sectors;
  __device__ Rgb<float> operator()(Rgb<float> colour) const {
    return turn_through_hsv<FastMath>(colour, sectors);
  }
};

}  // namespace

Kernel cuda_fast_math(Execution& execution) {
  return a_pixel_a_thread(execution, TurnFast{sectors_of(delta_of(execution))});
}

}  // namespace gpulab::hue
