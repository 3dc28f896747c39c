// Conv2d with float32's accuracy, on tensor cores.
// A float is the sum of two TF32 parts, a high one and a low one. So x w = low(x) high(w) + high(x) low(w) +
// high(x) high(w), less a term too small to matter. The kernels are step 5's, and split in registers.
#include "compute/workloads/common/split.hpp"
#include "compute/workloads/conv2d/implicit.cuh"
#include "compute/workloads/conv2d/tensor_tiles.cuh"

namespace gpulab::conv2d {

Kernel cuda_split(Execution& execution) {
  require_ampere_code(execution);
  require_long_sums(Sizes(execution.problem().parameters).taps());
  return on_gpu(execution, [&](const Layer& layer) {
    return suits_product(layer) ? as_product<true>(execution, layer)
                                : in_tiles<WarpOfSums<true>>(execution, layer);
  });
}

}  // namespace gpulab::conv2d
