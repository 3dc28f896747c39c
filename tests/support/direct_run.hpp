#pragma once

#include "compute/engine/catalog.hpp"
#include "compute/engine/machine.hpp"

// The engine's own measuring loop, called in this process.
namespace gpulab::test {

Machine& machine();

struct DirectRun {
  Run run;
  /// By variant id, and the inputs under "input".
  std::map<std::string, Tensors> tensors;

  const Measurement& of(const std::string& variant) const;
};

/// Throws std::runtime_error with the reason if the request is refused.
DirectRun run_directly(Request request, const Tensors& files = {});

/// A request to run and check once, on one device.
Request once_on(const std::string& device, const std::string& workload, const Settings& settings);

/// "ok rounding", "failed (why)", "ok wrong (why)".
std::string outcome_of(const Measurement& measurement);

}  // namespace gpulab::test
