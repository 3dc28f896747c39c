// The network in plain float32: for each layer, one of matmul's kernels, and then the bias and ReLU.
#pragma once

#include "compute/harness/launch.cuh"
#include "compute/workloads/matmul/matmul.hpp"

namespace gpulab::mlp {

/// `step` and `workspace` are as in matmul::product_by.
Kernel layer_by_layer(Execution& execution, const char* step, matmul::Workspace* workspace = nullptr);

}  // namespace gpulab::mlp
