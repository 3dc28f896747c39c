#pragma once

#include <string>

namespace gpulab {

double total_host_memory();

/// Bytes that this process can still take without swapping or passing its container's limit.
double available_host_memory();

/// "`what` needs 3 GiB of `kind`, and 2 GiB is available; ...".
std::string describe_shortfall(const std::string& what, double needed, double available,
                               const std::string& kind);

/// Throws InputError, with both numbers, if `bytes` are not available.
void require_host_memory(double bytes, const std::string& what);

}  // namespace gpulab
