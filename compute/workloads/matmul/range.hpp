#pragma once

#include "compute/workloads/matmul/matmul.hpp"

namespace gpulab::matmul {

/// Throws Unsupported for values on which cuda/split would lose too much, judging by up to 64 x 64 elements
/// of c. Above all, float16 parts hold a value in full only down to 2^-17 of the largest among its neighbours
/// along a row of a, or in a column of b.
void require_range_of_parts(const Sizes& sizes, const float* a, const float* b);

}  // namespace gpulab::matmul
