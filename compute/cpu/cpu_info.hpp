#pragma once

#include "compute/core/environment.hpp"

namespace gpulab {

/// Fills in the CPU, and the versions of the compiler and the CPU libraries.
void probe_cpu(Environment& environment);

}  // namespace gpulab
