#pragma once

#include "compute/engine/catalog.hpp"

namespace gpulab {

struct PlannedRun {
  const Catalog::Entry* entry;
  /// With what its preset adds.
  Request request;
  Problem problem;
  Plan plan;
  int threads;
};

/// Checks a request and works out what it needs, without allocating or touching a device.
/// Throws InputError or NoDeviceError.
PlannedRun plan_run(const Catalog& catalog, const Environment& environment, const Request& request,
                    const TensorSpecs& files);

/// Marks the jobs on `device` as unsupported if they need more than `available` bytes of it.
/// Throws InputError instead if the request named that GPU or its variants, or if nothing else is left.
void fit_to_gpu(Plan& plan, const Request& request, const std::string& device, double available);

}  // namespace gpulab
