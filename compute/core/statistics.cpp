#include "compute/core/statistics.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <stdexcept>

namespace gpulab {
namespace {

// The number of samples below the true median is Binomial(n, 1/2). This is how many can be left out
// at each end while the chance of missing the median on that side stays within 2.5%.
std::size_t samples_outside_interval(std::size_t n) {
  double log_term = -static_cast<double>(n) * std::log(2.0);
  double tail = std::exp(log_term);
  std::size_t outside = 0;
  for (;; ++outside) {
    log_term += std::log(static_cast<double>(n - outside) / static_cast<double>(outside + 1));
    tail += std::exp(log_term);
    if (tail > 0.025) return outside;
  }
}

std::vector<double> sorted(std::span<const double> samples) {
  if (samples.empty()) throw std::invalid_argument("no samples to summarize");
  std::vector<double> ordered(samples.begin(), samples.end());
  std::ranges::sort(ordered);
  return ordered;
}

double middle(const std::vector<double>& ordered) {
  return (ordered[(ordered.size() - 1) / 2] + ordered[ordered.size() / 2]) / 2;
}

}  // namespace

double Interval::relative_width() const {
  return median > 0 ? std::max(high - median, median - low) / median : 0;
}

double median_of(std::span<const double> samples) {
  return middle(sorted(samples));
}

Timing summarize(std::vector<double> samples) {
  const auto ordered = sorted(samples);
  const std::size_t outside = samples_outside_interval(ordered.size());
  return {{middle(ordered), ordered[outside], ordered[ordered.size() - 1 - outside]}, std::move(samples)};
}

void thin(Timing& timing, std::size_t spaced) {
  std::vector<double>& samples = timing.samples;
  if (samples.empty()) return;
  const auto [fastest, slowest] = std::ranges::minmax_element(samples);
  std::set<std::size_t> places{static_cast<std::size_t>(fastest - samples.begin()),
                               static_cast<std::size_t>(slowest - samples.begin())};
  for (std::size_t i = 0; i < spaced; ++i) places.insert(i * samples.size() / spaced);
  std::vector<double> kept;
  for (const std::size_t place : places) {
    const std::string digits = fmt::format("{:.3e}", samples[place]);
    std::from_chars(digits.data(), digits.data() + digits.size(), kept.emplace_back());
  }
  timing.left_out += std::ssize(samples) - std::ssize(kept);
  samples = std::move(kept);
}

void add_round(std::optional<Timing>& timing, const std::vector<double>& samples) {
  Timing all = timing.value_or(Timing());
  all.samples.insert(all.samples.end(), samples.begin(), samples.end());
  all.rounds.push_back(median_of(samples));
  const Timing spread = summarize(all.rounds.size() > 1 ? all.rounds : all.samples);
  all.median = median_of(all.samples);
  all.low = std::min(spread.low, all.median);
  all.high = std::max(spread.high, all.median);
  timing = std::move(all);
}

Interval speedup(const Interval& slow, const Interval& fast) {
  return {slow.median / fast.median, slow.low / fast.high, slow.high / fast.low};
}

double rank_test(std::span<const double> left, std::span<const double> right) {
  if (left.empty() || right.empty()) return 1;
  std::vector<std::pair<double, bool>> all;
  all.reserve(left.size() + right.size());
  for (const double sample : left) all.emplace_back(sample, true);
  for (const double sample : right) all.emplace_back(sample, false);
  std::ranges::sort(all);
  double left_ranks = 0;
  double ties = 0;
  for (auto first = all.begin(); first != all.end();) {
    const auto end =
        std::find_if(first, all.end(), [&](const auto& other) { return other.first > first->first; });
    const auto equal = static_cast<double>(end - first);
    const double rank = static_cast<double>(first - all.begin()) + (equal + 1) / 2;
    left_ranks +=
        rank * static_cast<double>(std::count_if(first, end, [](const auto& one) { return one.second; }));
    ties += equal * equal * equal - equal;
    first = end;
  }
  const auto m = static_cast<double>(left.size());
  const auto n = static_cast<double>(right.size());
  const double variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)));
  const double distance = std::abs(left_ranks - m * (m + n + 1) / 2) - 0.5;
  return variance > 0 && distance > 0 ? std::erfc(distance / std::sqrt(2 * variance)) : 1;
}

}  // namespace gpulab
