// Hue on the GPU, step 1 of 3: a pixel a thread, through HSV, as TensorFlow's GPU kernel goes about it.
// It is the CPU's loop body with the loop taken away. The 32 threads of a warp run in step, so when their
// pixels lie in different sectors, the warp takes every branch in turn.
#include "compute/workloads/hue/hsv.hpp"
#include "compute/workloads/hue/per_pixel.cuh"

namespace gpulab::hue {
namespace {

struct TurnExactly {
  float sectors;
  __device__ Rgb<float> operator()(Rgb<float> colour) const {
    return turn_through_hsv<ExactMath>(colour, sectors);
  }
};

}  // namespace

Kernel cuda_naive(Execution& execution) {
  return a_pixel_a_thread(execution, TurnExactly{sectors_of(delta_of(execution))});
}

}  // namespace gpulab::hue
