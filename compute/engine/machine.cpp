#include "compute/engine/machine.hpp"

#include <fmt/chrono.h>
#include <unistd.h>
#include <array>

#include <sys/utsname.h>
#include <fstream>
#include "compute/backends/nvrtc/library.hpp"
#include "compute/backends/nvrtc/packaged_ptx.hpp"
#include "compute/core/lookup.hpp"
#include "compute/core/text.hpp"

namespace gpulab {

std::string utc_now() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

namespace {

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// "Debian GNU/Linux 12 (bookworm), Linux 6.1.0".
std::string operating_system() {
  utsname kernel{};
  uname(&kernel);
  std::string text = fmt::format("{} {}", kernel.sysname, kernel.release);
  std::ifstream file("/etc/os-release");
  for (std::string key, value; std::getline(file, key, '=') && std::getline(file, value);) {
    if (key == "PRETTY_NAME") text.insert(0, replace_all(value, "\"", "") + ", ");
  }
  return text;
}

std::array<Provider, 3> providers() {
  return {cpu_provider(), cuda_provider(), simulator_provider()};
}

Provider provider_of(DeviceId device) {
  const auto all = providers();
  return *find_by(all, &Provider::kind, device.kind);
}

Environment probe() {
  Environment environment;
  environment.date = utc_now();
  environment.host = host_name();
  environment.versions["gpulab"] = GPULAB_VERSION;
  environment.versions["system"] = operating_system();
#if GPULAB_WITH_OPENCV
  environment.versions["opencv"] = GPULAB_OPENCV_VERSION;
#endif
#if GPULAB_WITH_ONEDNN
  environment.versions["onednn"] = GPULAB_ONEDNN_VERSION;
#endif
  if (const std::string version = nvrtc::version(); !version.empty()) environment.versions["nvrtc"] = version;
  if (nvrtc::has_packaged_ptx()) environment.versions[packaged_ptx_key] = GPULAB_VERSION;
  for (const Provider& provider : providers()) provider.list(environment);
  return environment;
}

}  // namespace

Machine::Machine() : Machine(probe()) {}

Backend& Machine::backend(DeviceId device) {
  if (!backends_.contains(device)) backends_.emplace(device, provider_of(device).open(environment_, device));
  return *backends_.at(device);
}

std::vector<Probe> Machine::probes(DeviceId device, const Workers& workers) {
  return provider_of(device).probes(backend(device), environment_, workers);
}

std::unique_ptr<Load> Machine::load(DeviceId device, const Workers& workers) {
  return provider_of(device).load(backend(device), workers);
}

void Machine::check_health(DeviceId device) {
  if (backends_.contains(device) && !backends_.at(device)->healthy()) healthy_ = false;
}

}  // namespace gpulab
