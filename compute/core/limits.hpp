#pragma once

#include <algorithm>
#include <cstddef>

#include "compute/core/text.hpp"

// Bounds that the client and the engine both keep to.
namespace gpulab {

inline constexpr int most_threads = 1024;
inline constexpr std::size_t most_sweep_values = 200;

/// A variant is skipped if one call heads past this many seconds, unless it was asked for by name.
inline double slowest_call(double budget) {
  return std::max(10 * budget, 2.0);
}

inline std::string too_slow_reason(double estimate, double budget) {
  return "one run would take about " + format_seconds(estimate) + ", and the budget is " +
         format_seconds(budget) + "; ask for it by name to wait for it";
}

}  // namespace gpulab
