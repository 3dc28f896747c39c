#include "compute/core/request.hpp"

namespace gpulab {

std::vector<Request> expand_series(const Request& request, const std::vector<WorkloadInfo>& workloads) {
  const WorkloadInfo* workload = find_by(workloads, &WorkloadInfo::id, request.workload);
  if (workload == nullptr) return {request};
  const Preset* preset = request.preset.empty() ? &workload->presets.at(0)
                                                : find_by(workload->presets, &Preset::name, request.preset);
  if (preset == nullptr || preset->series_values.empty() || request.settings.contains(preset->series_key) ||
      !request.input_files.empty()) {
    return {request};
  }
  std::vector<Request> series(preset->series_values.size(), request);
  for (std::size_t i = 0; i < series.size(); ++i) {
    series[i].series_key = preset->series_key;
    series[i].settings[preset->series_key] = preset->series_values[i];
  }
  return series;
}

}  // namespace gpulab
