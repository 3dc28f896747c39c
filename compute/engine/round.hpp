#pragma once

#include "compute/engine/trial.hpp"

namespace gpulab {

/// What one round of sampling found of one variant.
struct Round {
  std::vector<double> kernel;
  std::vector<double> end_to_end;
  /// Empty unless the problem asks for it.
  std::vector<double> plain_copy{};
  /// The parts of each sample of end to end. Empty where it has none.
  std::vector<Breakdown> parts{};
  std::optional<Conditions> conditions{};
};

/// Warms up and samples. `so_far` has the earlier rounds, which this one matches in length.
Round sample_round(const Trial& trial, const Measurement& so_far);
/// How many rounds a timed variant should have in all.
std::size_t rounds_wanted(const Measurement& m, const Problem& problem, const Request& request);
/// Fills in what is measured only once: the stages, the timeline, the launches, and the time without waiting.
void time_details(const Trial& trial, Measurement& m);

}  // namespace gpulab
