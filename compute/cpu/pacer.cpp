#include "compute/cpu/pacer.hpp"

#include "compute/core/errors.hpp"

namespace gpulab {
namespace {

constexpr double report_interval = 0.1;
// An earlier estimate would be mostly start-up cost.
constexpr double earliest_estimate = 0.3;

}  // namespace

void Pacer::begin_call(double limit) {
  if (stop_) throw Cancelled();
  call_time_.restart();
  limit_ = limit;
  next_report_ = report_interval;
  step_ = 0;
  steps_ = 1;
}

void Pacer::begin_step(std::int64_t step, std::int64_t steps) {
  step_ = static_cast<double>(step);
  steps_ = static_cast<double>(steps);
  advance(0);
}

void Pacer::advance(double share) {
  if (stop_) throw Cancelled();
  const double elapsed = call_time_.seconds();
  if (elapsed < next_report_) return;
  next_report_ = elapsed + report_interval;
  const double done = (step_ + share) / steps_;
  if (elapsed > earliest_estimate && done > 0 && elapsed / done > limit_) throw TooSlow(elapsed / done);
  on_progress_(done);
}

}  // namespace gpulab
