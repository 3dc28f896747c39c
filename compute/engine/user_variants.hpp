#pragma once

#include "compute/engine/catalog.hpp"

// A request's own kernels, as variants like any other.

namespace gpulab {

/// With the source and settings of those that only name a starter. Throws InputError.
std::vector<UserKernel> resolve_kernels(const Catalog::Entry& entry, const std::vector<UserKernel>& kernels);

Variant variant_of(const Workload& workload, const UserKernel& kernel);

/// For its errors and its PTX: for the first GPU, or without one. A missing NVRTC is its one error.
Compilation compile_for(const Environment& environment, const Workload& workload, const Problem& problem,
                        const UserKernel& kernel);

}  // namespace gpulab
