// Conv2d with float32's accuracy, on tensor cores.
// A float is the sum of two TF32 parts, a high one and a low one. So x w = low(x) high(w) + high(x) low(w) +
// high(x) high(w), less a term too small to matter. The kernels are step 5's, and split in registers.
#include "compute/harness/launch.cuh"
#include "compute/workloads/common/long_sums.hpp"
#include "compute/workloads/conv2d/tensor_cores.hpp"
#include "compute/workloads/conv2d/terms.hpp"

namespace gpulab::conv2d {

Kernel cuda_split(Execution& execution) {
  require_ampere(execution);
  const Sizes sizes(execution.problem().parameters);
  require_long_sums(sizes.taps());
  if (!is_pipeline(execution.problem().parameters))
    require_terms_that_matter({sizes, execution.host_input("x").data<float>(),
                               execution.host_input("w").data<float>(), nullptr, nullptr});
  return on_gpu(execution, [&](const Layer& layer) {
    return (is_hopper(execution) ? with_wgmma : with_mma)(execution, layer, /*split=*/true);
  });
}

}  // namespace gpulab::conv2d
