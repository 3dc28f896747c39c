#pragma once

#include "compute/core/user_kernel.hpp"

namespace gpulab {

// The kernels that the user has not saved, kept in the settings by workload.

/// The one in the editor, and then those that it replaced, newest first. Empty if nothing was ever typed.
std::vector<UserKernel> drafts_of(const std::string& workload);
/// False if the disk refused.
bool keep_draft_of(const std::string& workload, const UserKernel& kernel);
/// Keeps it among the earlier ones, before other text takes its place.
void shelve_draft(const std::string& workload, const UserKernel& kernel);

}  // namespace gpulab
