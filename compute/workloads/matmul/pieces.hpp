// Products in pieces, as common/pieces.hpp cuts them. Only in a build with CUDA.
#pragma once

#include "compute/harness/launcher.hpp"
#include "compute/workloads/matmul/matmul.hpp"

namespace gpulab::matmul {

/// A float32 product by kernels/tuned.cu, in as many pieces as are fastest.
Kernel tuned_in_pieces(Execution& execution, const Launcher& launch, const void* a, const void* b, void* c,
                       const Sizes& sizes, Workspace& workspace);

}  // namespace gpulab::matmul
