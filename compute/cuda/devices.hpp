#pragma once

#include <memory>

#include "compute/core/backend.hpp"
#include "compute/core/environment.hpp"
#include "compute/core/probe.hpp"

// All that the engine knows of CUDA. A build without the toolkit links devices_absent.cpp instead.
namespace gpulab::cuda {

/// Fills in the GPUs and CUDA's versions, or why there is no GPU. Creates no context.
void probe_gpus(Environment& environment);

std::unique_ptr<Backend> make_backend(const GpuInfo& gpu);

/// For the ceilings of a back end that make_backend made.
std::vector<Probe> gpu_probes(Backend& backend);

}  // namespace gpulab::cuda
