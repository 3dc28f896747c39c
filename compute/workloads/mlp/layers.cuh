// The network in plain float32: for each layer, one of matmul's kernels, and then the bias and ReLU.
#pragma once

#include "compute/harness/launch.cuh"

namespace gpulab::mlp {

/// `step` names the file in matmul/kernels.
Kernel layer_by_layer(Execution& execution, const char* step);

}  // namespace gpulab::mlp
