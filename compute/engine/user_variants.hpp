#pragma once

#include "compute/engine/catalog.hpp"
#include "compute/engine/planner.hpp"
#include "compute/engine/trial.hpp"

// A request's own kernels, as variants like any other.

namespace gpulab {

/// With the source and settings of those that only name a starter. Throws InputError.
std::vector<UserKernel> resolve_kernels(const Catalog::Entry& entry, const std::vector<UserKernel>& kernels);

Variant variant_of(const Workload& workload, const UserKernel& kernel);

/// For its errors and its PTX: for the first of the devices that runs CUDA, or else for any GPU. A missing
/// NVRTC is its one error.
Compilation compile_for(const Environment& environment, const std::vector<DeviceId>& devices,
                        const Workload& workload, const Problem& problem, const UserKernel& kernel);

/// A problem that the user chose can hide a fault: x may equal y, or the size be a multiple of the block. So
/// a kernel that got `bench`'s problem right is also checked on its workload's test cases. If one fails, `m`
/// becomes wrong, loses its times, and names the case and the command that runs it. A fault of the device is
/// thrown. When grading, they are all that is checked, and a failure does not end them.
void check_test_cases(const Bench& bench, const PlannedRun& planned, const UserKernel& kernel,
                      Backend& backend, Measurement& m);

/// If `m` is wrong, and its kernel seems written for blocks of two dimensions but has only one, says so
/// first.
void suspect_flat_block(const UserKernel& kernel, Measurement& m);

}  // namespace gpulab
