#include "compute/core/request.hpp"

#include "compute/core/limits.hpp"
#include "compute/core/selection.hpp"

namespace gpulab {
namespace {

std::vector<Request> one_for_each(const Request& request, const Sweep& sweep) {
  std::vector<Request> series(sweep.values.size(), request);
  for (std::size_t i = 0; i < series.size(); ++i) {
    series[i].series_key = sweep.key;
    if (sweep.key == threads_key) {
      // What is no count becomes one that the engine refuses.
      const double count = parse_number(sweep.values[i]).value_or(-1);
      series[i].threads = count >= 1 && count <= most_threads ? static_cast<int>(count) : -1;
    } else {
      series[i].settings[sweep.key] = sweep.values[i];
    }
  }
  return series;
}

}  // namespace

std::vector<Request> expand_series(const Request& request, const std::vector<WorkloadInfo>& workloads) {
  if (!request.sweep.empty()) return one_for_each(request, request.sweep);
  const WorkloadInfo* workload = find_by(workloads, &WorkloadInfo::id, request.workload);
  if (workload == nullptr) return {request};
  const Preset* preset = preset_of(request, *workload);
  if (preset == nullptr || preset->series_values.empty() || request.settings.contains(preset->series_key) ||
      !request.input_files.empty()) {
    return {request};
  }
  return one_for_each(request, {preset->series_key, preset->series_values});
}

}  // namespace gpulab
