// The network, step 1 of 4: an output a thread.
// Each multiply-add loads an input and a weight from global memory, so the arithmetic units mostly wait.
// The kernel is in "compute/workloads/matmul/kernels/coalesced.cu".
#include "compute/workloads/mlp/layers.cuh"

namespace gpulab::mlp {

Kernel cuda_naive(Execution& execution) {
  return layer_by_layer(execution, "coalesced");
}

}  // namespace gpulab::mlp
