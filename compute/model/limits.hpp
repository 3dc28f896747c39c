#pragma once

#include <algorithm>
#include <cstddef>

#include "compute/core/text.hpp"
#include "compute/model/request.hpp"

// Bounds that the client and the engine both keep to.
namespace gpulab {

inline constexpr int most_threads = 1024;
inline constexpr std::size_t most_sweep_values = 200;

/// A variant is skipped if one call heads past this many seconds, unless it was asked for by name.
/// One plain thread decides no grade, so the suite does not wait long for it.
inline double slowest_call(const Request& request, bool serial) {
  return std::max(request.group.in_suite && serial ? 0 : 10 * request.sampling.budget, 2.0);
}

/// The same in the simulator, in seconds.
inline constexpr double slowest_simulation = 60;

inline std::string too_slow_to_grade(double estimate) {
  return "it is too slow: simulating one case would take about " + format_seconds(estimate);
}

inline std::string too_large_to_grade(const std::string& size) {
  return size + " is too large for the simulator, so only a GPU can check that size";
}

inline std::string too_large_a_case(const std::string& which) {
  return which +
         " is too large for the simulator. Without 'case' lines, the cases reach 1.3 times its sizes. Name "
         "smaller ones, some of them odd, each in a line that begins '// gpulab: case'";
}

inline std::string too_slow_to_simulate(double estimate) {
  return "simulating it would take about " + format_seconds(estimate) + "; choose a size that is " +
         format_count(static_cast<std::int64_t>(estimate / 2)) +
         " times smaller, or wait for it with --run-slow";
}

inline constexpr const char* too_slow_opening = "one run would take about ";

inline std::string too_slow_reason(double estimate, double budget) {
  return too_slow_opening + format_seconds(estimate) + ", and the budget is " + format_seconds(budget) +
         "; ask for it by name to wait for it";
}

}  // namespace gpulab
