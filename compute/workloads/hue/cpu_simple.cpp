// Hue on the CPU, step 1 of 2: the loop that anyone would write first.
// One thread takes one pixel at a time to HSV and back. On noise, most of its time goes to branches that
// the processor cannot predict.
#include "compute/workloads/hue/hsv.hpp"
#include "compute/workloads/hue/steps.hpp"

namespace gpulab::hue {

Kernel cpu_simple(Execution& execution) {
  const float sectors = sectors_of(delta_of(execution));
  const auto turn = [=](Rgb<float> colour) { return turn_through_hsv<ExactMath>(colour, sectors); };
  return chain_in_blocks(execution, execution.workers().one_thread(),
                         [=](const auto* in, auto* out, std::int64_t pixels) {
                           for (std::int64_t i = 0; i < pixels; ++i)
                             turn_pixel(in + 3 * i, out + 3 * i, turn);
                         });
}

}  // namespace gpulab::hue
