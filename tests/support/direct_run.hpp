#pragma once

#include "compute/engine/catalog.hpp"
#include "compute/engine/machine.hpp"
#include "compute/model/measurement.hpp"

// The engine's own measuring loop, called in this process.
namespace gpulab::test {

Machine& machine();

struct DirectRun {
  Run run;
  /// By variant id, and the inputs under "input".
  std::map<std::string, Tensors> tensors;

  const Measurement& of(const std::string& variant) const;
  const ReportLine& line(const std::string& key) const;
};

/// Throws std::runtime_error with the reason if the request is refused.
DirectRun run_directly(Request request, const Tensors& files = {}, Machine& on = machine());

/// A request to run and check once, on one device.
Request once_on(DeviceId device, const std::string& workload, const Settings& settings);

/// Why a request is refused before anything is allocated, or "nothing was thrown".
std::string refusal_of(const std::string& workload, const Settings& settings, const TensorSpecs& files = {});

/// Whether the variant declines the problem, or this machine lacks what it needs. With GPULAB_REQUIRE_GPU
/// set, it may lack nothing.
bool is_absent(const Measurement& m);
/// Whether it is right, for its precision.
bool conforms(const Measurement& m);
/// The variants that are neither, with the cause. Empty if there are none.
std::string faults_of(const DirectRun& result);

/// "ok rounding", "failed (why)", "ok wrong (why)".
std::string outcome_of(const Measurement& measurement);

}  // namespace gpulab::test
