#pragma once

#include <map>
#include <memory>
#include <string>

#include "compute/backends/backend.hpp"
#include "compute/backends/cuda/nvml.hpp"
#include "compute/backends/load.hpp"
#include "compute/backends/provider.hpp"

namespace gpulab {

/// As in "2030-01-31T12:00:00Z".
std::string utc_now();

/// The devices that this engine can use.
class Machine {
 public:
  Machine();
  explicit Machine(Environment environment) : environment_(std::move(environment)) {}

  /// Safe to read from any thread.
  const Environment& environment() const { return environment_; }
  const cuda::Nvml& nvml() const { return nvml_; }
  /// Opened on first use, since a CUDA context takes time and memory.
  Backend& backend(DeviceId device);
  std::vector<Probe> probes(DeviceId device, const Workers& workers);
  std::unique_ptr<Load> load(DeviceId device, const Workers& workers);
  /// False once a device has had a fault that only a restart of the engine clears.
  bool healthy() const { return healthy_; }
  /// Asks the device how it is after a failure.
  void check_health(DeviceId device);
  /// For a fault that another thread has found.
  void give_up() { healthy_ = false; }

 private:
  Environment environment_;
  cuda::Nvml nvml_{environment_};
  std::map<DeviceId, std::unique_ptr<Backend>> backends_;
  bool healthy_ = true;
};

}  // namespace gpulab
