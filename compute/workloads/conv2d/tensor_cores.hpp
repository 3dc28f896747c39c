#pragma once

#include "compute/workloads/conv2d/stages.hpp"

// A layer on tensor cores, in TF32, or with `split` at float32's accuracy. Only in a build with CUDA.
namespace gpulab::conv2d {

/// For compute capability 8.0 and later. See "compute/workloads/conv2d/with_mma.cu".
Kernel with_mma(Execution& execution, const Layer& layer, bool split);
/// For Hopper. See "compute/workloads/conv2d/hopper/with_wgmma.cu".
Kernel with_wgmma(Execution& execution, const Layer& layer, bool split);
/// Its way for many channels, which must suit the copy engine.
Kernel in_windows(Execution& execution, const Layer& layer, bool split);

}  // namespace gpulab::conv2d
