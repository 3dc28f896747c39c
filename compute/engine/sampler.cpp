#include "compute/engine/sampler.hpp"

#include <cmath>
#include <vector>

namespace gpulab {
namespace {

constexpr double settled_change = 0.02;
constexpr std::size_t rounds_in_warm_up = 10;

constexpr double wanted_interval = 0.01;

// A few neighbouring samples can agree by chance, so a narrow interval counts only after this many,
// spread over this share of the budget.
constexpr std::size_t samples_to_trust = 10;
constexpr double share_to_trust = 0.1;
constexpr double share_to_trust_when_heavy = 0.5;

bool close(double a, double b) {
  return std::abs(a - b) <= settled_change * b;
}

}  // namespace

void Sampler::warm_up(double limit) const {
  const double start = now();
  double last_median = -1;
  double last_clock = -1;
  while (now() - start < limit) {
    std::vector<double> round;
    const double round_end = now() + limit / rounds_in_warm_up;
    while (round.empty() || now() < round_end) round.push_back(sample());
    const double median = median_of(round);
    const double clock = clock_hz();
    if (median < heavy_call && close(median, last_median) && close(clock, last_clock)) return;
    last_median = median;
    last_clock = clock;
  }
}

Timing Sampler::collect(double budget, std::size_t fewest) const {
  const double start = now();
  std::vector<double> samples;
  std::size_t next_look = samples_to_trust;
  while (samples.size() < most_samples) {
    samples.push_back(sample());
    const double elapsed = now() - start;
    if (elapsed >= budget && (samples.size() >= fewest || median_of(samples) >= 1)) break;
    const double share = samples.back() < heavy_call ? share_to_trust : share_to_trust_when_heavy;
    if (samples.size() < next_look || elapsed < share * budget) continue;
    if (summarize(samples).relative_width() <= wanted_interval) break;
    next_look = samples.size() + samples.size() / 4;
  }
  return summarize(std::move(samples));
}

}  // namespace gpulab
