#pragma once

#include "compute/workloads/matmul/matmul.hpp"

namespace gpulab::matmul {

/// float16 parts hold a value in full only down to 2^-17 of the largest among 32 along a row of a, or in a
/// column of b. Throws Unsupported if smaller ones matter to a sum, judging by up to 64 x 64 elements of c.
void require_range_of_parts(const Sizes& sizes, const float* a, const float* b);

}  // namespace gpulab::matmul
