#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <stdexcept>
#include <utility>

#include "compute/core/stopwatch.hpp"

namespace gpulab {

/// A call was abandoned because, at its pace so far, it would take `estimate` seconds.
struct TooSlow : std::runtime_error {
  explicit TooSlow(double seconds) : std::runtime_error("too slow"), estimate(seconds) {}
  double estimate;
};

/// Lets long work be stopped, shown and estimated: the work says how far it is, and this throws to end it.
class Pacer {
 public:
  /// `on_progress` hears of calls that last, ten times a second at most, with the share that is done.
  Pacer(const std::atomic<bool>& stop, std::function<void(double)> on_progress)
      : stop_(stop), on_progress_(std::move(on_progress)) {}

  /// Starts one call of a kernel or other long function, which is given up if it heads past `limit` seconds.
  void begin_call(double limit = std::numeric_limits<double>::infinity());
  /// For a call of several equal steps: later shares are of this step.
  void begin_step(std::int64_t step, std::int64_t steps);
  /// Throws Cancelled or TooSlow.
  void advance(double share);

 private:
  const std::atomic<bool>& stop_;
  std::function<void(double)> on_progress_;
  Stopwatch call_time_;
  double limit_ = std::numeric_limits<double>::infinity();
  double next_report_ = 0;
  double step_ = 0;
  double steps_ = 1;
};

}  // namespace gpulab
