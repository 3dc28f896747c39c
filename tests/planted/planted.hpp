#pragma once

#include "compute/engine/catalog.hpp"

// A workload, out = x + 1, whose `planted` variants commit the fault that its `fault` parameter names.
namespace gpulab::planted {

/// The standard catalog, and this workload after it.
Catalog catalog();

/// The element that a fault is planted in. Its right answer is 255, which as a byte is also the first poison.
inline constexpr std::int64_t victim = 254;

}  // namespace gpulab::planted
