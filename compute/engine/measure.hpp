#pragma once

#include <functional>
#include <string>

#include "compute/cuda/nvml.hpp"
#include "compute/workloads/workload.hpp"

namespace gpulab {

/// What every variant of a run shares.
struct Bench {
  const Workload& workload;
  const Problem& problem;
  const Request& request;
  const Tensors& inputs;
  const References& references;
  Workers workers;
  /// How many the process may use.
  int cpu_threads;
  const cuda::Nvml& nvml;
  /// Hears what is being done, and the share of this variant's work that is over. Called between samples.
  /// If `then` is above `share`, the next call is long enough to carry the progress that far.
  std::function<void(const std::string& activity, double share, double then)> announce;
};

/// Checks and then times one variant, filling in `measurement`, and returns the outputs that were checked.
/// Throws Unsupported, TooSlow, Cancelled, or what the device throws.
Tensors measure(const Bench& bench, const Variant& variant, Backend& backend, Measurement& measurement);

}  // namespace gpulab
