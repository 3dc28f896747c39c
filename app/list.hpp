#pragma once

#include "app/options.hpp"

namespace gpulab {

/// A verb's help, and then the parameters, presets and variants of `workload` if there is such a one.
int print_workload_help(const Options& options, const std::string& workload);

}  // namespace gpulab
