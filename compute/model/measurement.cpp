#include "compute/model/measurement.hpp"

#include <array>

namespace gpulab {

std::string to_string(Status status) {
  constexpr std::array names{"ok", "unsupported", "skipped", "cancelled", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

std::string to_string(Verdict verdict) {
  constexpr std::array names{"identical", "rounding", "approximate", "expected-failure", "wrong"};
  return names.at(static_cast<std::size_t>(verdict));
}

void Measurement::drop_times() {
  for (auto* timing : {&kernel, &end_to_end, &plain_copy}) timing->reset();
  breakdown.reset();
  unsynchronised.reset();
  conditions.reset();
  stages.clear();
  timeline.clear();
}

std::string Run::label(const Measurement& measurement) const {
  const bool several = std::ranges::count(measurements, measurement.variant, &Measurement::variant) > 1;
  return several ? measurement.key() : measurement.variant;
}

static void keep_faster(const Measurement*& best, const Measurement& candidate) {
  if (best == nullptr ||
      (candidate.timed() && (!best->timed() || candidate.kernel->median < best->kernel->median))) {
    best = &candidate;
  }
}

Contenders contenders(const Run& run) {
  Contenders sides;
  for (const auto& m : run.measurements) {
    if (m.status != Status::Ok || !m.exact() || m.precision != Precision::Full || m.device.is_simulator())
      continue;
    Measurement const*& cpu_side = m.serial ? sides.serial : sides.cpu;
    keep_faster(m.on_gpu() ? sides.gpu : cpu_side, m);
  }
  return sides;
}

}  // namespace gpulab
