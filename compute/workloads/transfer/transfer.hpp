#pragma once

#include "compute/core/errors.hpp"
#include "compute/harness/workload.hpp"

// Getting a float64 tensor onto the GPU, or back, or there and back through a kernel.
namespace gpulab::transfer {

inline bool is_round_trip(const Problem& problem) {
  return problem.parameters.choice("direction") == "round-trip";
}

inline void narrow_on_cpu(const double* from, float* to, std::int64_t count, const Workers& workers) {
  workers.for_blocks(count, 32768, [=](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) to[i] = static_cast<float>(from[i]);
  });
}

/// For the paths that convert to float32 at one end.
inline void require_one_way(const Execution& execution) {
  if (is_round_trip(execution.problem()))
    throw Unsupported("it declines a round trip, which converts nothing");
}

}  // namespace gpulab::transfer
