// The network, step 3 of 4: larger tiles, and loads that run ahead.
// The next slice is on its way from global memory while the block works on this one.
// The kernel is in "compute/workloads/matmul/kernels/tuned.cu".
#include "compute/workloads/mlp/layers.cuh"

namespace gpulab::mlp {

Kernel cuda_tuned(Execution& execution) {
  matmul::Workspace workspace;
  return layer_by_layer(execution, "tuned", &workspace);
}

}  // namespace gpulab::mlp
