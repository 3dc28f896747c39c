// The network, step 2 of 4: tiles, in shared memory and in registers.
// Step 1 loaded two values for each multiply-add. Here a block makes 64 x 64 outputs from slices that it
// loads once, and a thread makes 4 x 4 of them, so 8 values from shared memory feed 16 multiply-adds.
// The kernel is in "compute/workloads/matmul/kernels/registers.cu".
#include "compute/workloads/mlp/layers.cuh"

namespace gpulab::mlp {

Kernel cuda_tiled(Execution& execution) {
  return layer_by_layer(execution, "registers");
}

}  // namespace gpulab::mlp
