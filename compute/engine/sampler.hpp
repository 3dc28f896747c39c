#pragma once

#include <functional>
#include <limits>

#include "compute/core/statistics.hpp"

// When to stop warming up and sampling. Time comes in through functions, so tests can script it.
namespace gpulab {

struct Sampler {
  /// Runs the work once and returns its time.
  std::function<double()> sample;
  /// Seconds on any steady clock.
  std::function<double()> now;
  /// The device's clock, or 0 if unknown.
  std::function<double()> clock_hz;
  /// Every sample is kept, so calls that take nanoseconds need an end.
  std::size_t most_samples = 10'000;
  /// Calls this long can bring a device to its power cap. It then runs steadily for a moment, slows down, and
  /// swings about its new speed, so neither warming up nor sampling may end at the first calm.
  double heavy_call = std::numeric_limits<double>::infinity();

  /// Runs until times and the clock stop changing, for at most about `limit` seconds.
  void warm_up(double limit) const;

  /// Samples until the median's 95% interval is within 1% or `budget` seconds have passed, but takes at
  /// least `fewest` samples where one takes under a second.
  Timing collect(double budget, std::size_t fewest = 5) const;
};

}  // namespace gpulab
