#pragma once

#include <string>
#include <vector>

namespace gpulab {

/// The folders whose limits on "memory" or "cpu" bind this process: its own control group and each above it,
/// in both versions of the interface. Slurm and systemd set limits below the top. A folder may not exist.
std::vector<std::string> control_group_folders(const std::string& controller);

}  // namespace gpulab
