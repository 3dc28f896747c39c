#pragma once

#include <cstdint>
#include <string>

#include "compute/core/errors.hpp"

namespace gpulab {

/// So many rows of b have their high parts side by side, and then their low ones.
inline constexpr int run_of_parts = 32;

/// matmul scales up to `longest_scaled_run` values along a row of a, and each column of b, to suit their
/// largest. Below these least values, a scale factor would leave float32's range.
inline constexpr int longest_scaled_run = 2 * run_of_parts;
inline constexpr float least_largest_of_a = 0x1p-98F, least_largest_of_b = 0x1p-112F;

/// For a variant that promises float32's accuracy from parts. They lose a little in every term, whereas
/// float32's error grows with the length of a sum.
inline void require_long_sums(std::int64_t terms) {
  constexpr std::int64_t fewest = 64;
  if (terms < fewest)
    throw Unsupported("it declines sums of fewer than " + std::to_string(fewest) +
                      " terms, where float32 is more exact than its parts, and these have " +
                      std::to_string(terms));
}

}  // namespace gpulab
