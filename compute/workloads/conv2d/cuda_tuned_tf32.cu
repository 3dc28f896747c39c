// Conv2d, step 5 of 5: tensor cores.
// Step 4 is limited by its multiply-adds. A tensor core does 1,024 in one instruction: a warp multiplies
// 16 pixels x 8 taps by 8 taps x 8 filters. The price is TF32, which keeps 10 bits of a float's 23.
// tensor_tiles.cuh takes layers of few channels, and implicit.cuh the others.
#include "compute/workloads/conv2d/implicit.cuh"
#include "compute/workloads/conv2d/tensor_tiles.cuh"

namespace gpulab::conv2d {

Kernel cuda_tuned_tf32(Execution& execution) {
  require_ampere_code(execution);
  return on_gpu(execution, [&](const Layer& layer) {
    return suits_product(layer) ? as_product<false>(execution, layer)
                                : in_tiles<WarpOfSums<false>>(execution, layer);
  });
}

}  // namespace gpulab::conv2d
