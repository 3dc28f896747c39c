#pragma once

#include "compute/workloads/conv2d/layer.hpp"

namespace gpulab::conv2d {

/// Throws Unsupported if too few terms matter to the sums, judging by a sample. The layer is on the host.
void require_terms_that_matter(const Layer& layer);

}  // namespace gpulab::conv2d
