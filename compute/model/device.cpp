#include "compute/model/device.hpp"

#include <fmt/format.h>
#include <array>
#include <charconv>

#include "compute/core/errors.hpp"

namespace gpulab {

std::string to_string(DeviceKind kind) {
  return std::array{"cpu", "cuda", "sim", "gpu"}.at(static_cast<std::size_t>(kind));
}

std::string to_string(DeviceId device) {
  return to_string(device.kind) +
         (device.is_cpu() || device.is_simulator() ? "" : ":" + std::to_string(device.index));
}

DeviceId parse_device(const std::string& text) {
  int index = 0;
  std::from_chars(text.data() + (text.find(':') + 1), text.data() + text.size(), index);
  for (const DeviceId device :
       {cpu_device, simulator, {DeviceKind::Cuda, index}, {DeviceKind::UnusableGpu, index}}) {
    if (index >= 0 && text == to_string(device)) return device;
  }
  throw InputError(fmt::format("device: '{}' is not a device; use cpu, sim or cuda:N, such as cuda:0", text),
                   "device");
}

std::string to_string(Precision precision) {
  return std::array{"", "float32", "split", "split-bf16", "tf32", "fp16", "bf16", "8-bit"}.at(
      static_cast<std::size_t>(precision));
}

}  // namespace gpulab
