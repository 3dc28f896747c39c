#include "compute/engine/machine.hpp"

#include <array>
#include <ctime>

#include "compute/core/description.hpp"
#include "compute/core/errors.hpp"
#include "compute/cpu/cpu_backend.hpp"
#include "compute/cpu/cpu_info.hpp"
#include "compute/cuda/devices.hpp"

namespace gpulab {
namespace {

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts))};
}

}  // namespace

Machine::Machine() {
  environment_.date = utc_now();
  environment_.versions["gpulab"] = GPULAB_VERSION;
#if GPULAB_WITH_OPENCV
  environment_.versions["opencv"] = GPULAB_OPENCV_VERSION;
#endif
  probe_cpu(environment_);
  cuda::probe_gpus(environment_);
  backends_["cpu"] = std::make_unique<CpuBackend>();
}

Backend& Machine::backend(const std::string& device) {
  if (!backends_.contains(device)) {
    const GpuInfo* gpu = find_by(environment_.gpus, &GpuInfo::device, device);
    if (gpu == nullptr) throw NoDeviceError("there is no " + device);
    backends_.emplace(device, cuda::make_backend(*gpu));
  }
  return *backends_.at(device);
}

void Machine::check_health(const std::string& device) {
  if (backends_.contains(device) && !backends_.at(device)->healthy()) healthy_ = false;
}

}  // namespace gpulab
