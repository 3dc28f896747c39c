#pragma once

#include <vector>

#include "compute/core/environment.hpp"
#include "compute/core/probe.hpp"
#include "compute/cpu/workers.hpp"

namespace gpulab {

/// For the bandwidth of memory, and for arithmetic in both precisions, on all of `workers`.
std::vector<Probe> cpu_probes(const CpuInfo& cpu, const Workers& workers);

}  // namespace gpulab
