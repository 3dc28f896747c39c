// Products in pieces, as common/pieces.hpp cuts them. Only in a build with CUDA.
#pragma once

#include "compute/harness/launcher.hpp"
#include "compute/workloads/matmul/matmul.hpp"

namespace gpulab::matmul {

/// Their float32 results, on the GPU.
struct Pieces {
  const float* results;
  int count;
  /// From one result to the next, and from one row to the next.
  std::int64_t apart, pitch;
};

/// `c` is of `sizes.dtype`.
Kernel adding_up(const Execution& execution, const Pieces& pieces, const Sizes& sizes, void* c);

/// A float32 product by kernels/tuned.cu, in as many pieces as are fastest.
Kernel tuned_in_pieces(Execution& execution, const Launcher& launch, const void* a, const void* b, void* c,
                       const Sizes& sizes, Workspace& workspace);

}  // namespace gpulab::matmul
