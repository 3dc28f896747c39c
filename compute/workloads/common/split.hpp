#pragma once

namespace gpulab {

/// So many rows of b have their high parts side by side, and then their low ones.
inline constexpr int run_of_parts = 32;

/// matmul scales up to `longest_scaled_run` values along a row of a, and each column of b, to suit their
/// largest. Below these least values, a scale factor would leave float32's range.
inline constexpr int longest_scaled_run = 2 * run_of_parts;
inline constexpr float least_largest_of_a = 0x1p-98F, least_largest_of_b = 0x1p-112F;

}  // namespace gpulab
