// Conv2d, step 5 of 5: tensor cores.
// Step 4 is limited by its multiply-adds. A tensor core does 1,024 in one instruction: a warp multiplies
// 16 pixels x 8 taps by 8 taps x 8 filters. The price is TF32, which keeps 10 bits of a float's 23.
// tensor_tiles.cuh takes layers of few channels, and implicit.cuh the others.
#include "compute/harness/launch.cuh"
#include "compute/workloads/conv2d/tensor_cores.hpp"

namespace gpulab::conv2d {

Kernel cuda_tuned_tf32(Execution& execution) {
  require_ampere(execution);
  return on_gpu(execution, [&](const Layer& layer) {
    return (is_hopper(execution) ? with_wgmma : with_mma)(execution, layer, /*split=*/false);
  });
}

}  // namespace gpulab::conv2d
