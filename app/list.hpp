#pragma once

#include <string>

#include "compute/core/description.hpp"

namespace gpulab {

/// A workload's parameters, presets, inputs and variants, for `list` and `run WORKLOAD --help`.
std::string describe_workload(const WorkloadInfo& workload);

}  // namespace gpulab
