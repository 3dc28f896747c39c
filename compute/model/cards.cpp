#include "compute/model/cards.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include "compute/core/text.hpp"
#include "compute/core/typed_values.hpp"

namespace gpulab {

namespace {

constexpr std::array arithmetic_kinds{"float64", "float32", "tf32", "bf16", "fp16"};

bool is_called(const GpuInfo& gpu, std::initializer_list<const char*> words) {
  const std::vector<std::string> own = split(gpu.name, " ");
  return std::ranges::find_first_of(own, words) != own.end();
}

/// 86 for 8.6.
int capability_of(const GpuInfo& gpu) {
  return static_cast<int>(std::lround(10 * parse_decimal(gpu.compute_capability).value_or(0)));
}

/// The 16-bit multiply-adds that a multiprocessor's tensor cores start in a cycle. 0 if unknown.
double tensor_width(const GpuInfo& gpu) {
  // These run at half rate when they sum in float32.
  const double width = is_called(gpu, {"GeForce", "A10G", "L40"}) ? 256 : 512;
  switch (capability_of(gpu)) {
    case 75:
      return is_called(gpu, {"RTX", "T4"}) ? width : 0;  // The others have no tensor cores.
    case 80:
      return 1024;
    case 86:
    case 89:
    case 120:
      return width;
    case 90:
      return is_called(gpu, {"H20"}) ? 0 : 2048;
    default:
      return 0;
  }
}

}  // namespace

std::string sixteen_bit_kind(const GpuInfo& gpu) {
  return gpu.compute_capability.starts_with("7.") ? "fp16" : "bf16";
}

std::map<std::string, double> peaks_of(const GpuInfo& gpu, const CardRates& rates) {
  const int capability = capability_of(gpu);
  const double a_unit = 2 * rates.clock_hz * gpu.multiprocessors;
  const double float32 = a_unit * (capability < 70 || capability > 121 ? 0 : capability <= 80 ? 64 : 128);
  std::map<std::string, double> peaks{{"clock", rates.clock_hz},
                                      {"memory", rates.memory_bytes_a_second},
                                      {"float32", float32},
                                      {"float64", float32 / rates.float32_for_each_float64},
                                      {"tf32", capability >= 80 ? tensor_width(gpu) / 2 * a_unit : 0},
                                      {sixteen_bit_kind(gpu), tensor_width(gpu) * a_unit}};
  std::erase_if(peaks, [](const auto& peak) { return !std::isnormal(peak.second); });
  return peaks;
}

void add_limits(GpuInfo& gpu, double highest_clock_hz, unsigned pcie_generation) {
  constexpr std::array lane_rates{0.0, 0.25e9, 0.5e9, 0.985e9, 1.969e9, 3.938e9, 7.563e9};
  if (pcie_generation > 0 && pcie_generation < lane_rates.size() && gpu.pcie_most_lanes > 0)
    gpu.peaks["upload"] = gpu.peaks["download"] = lane_rates.at(pcie_generation) * gpu.pcie_most_lanes;
  if (!gpu.peaks.contains("clock") || highest_clock_hz <= gpu.peaks.at("clock")) return;
  const double boost = highest_clock_hz / std::exchange(gpu.peaks.at("clock"), highest_clock_hz);
  for (const char* kind : arithmetic_kinds) {
    if (gpu.peaks.contains(kind)) gpu.peaks.at(kind) *= boost;
  }
}

int fewest_sound_lanes(const GpuInfo& gpu, std::size_t cards) {
  const bool laptop = is_called(gpu, {"Laptop", "Max-Q", "Mobile"});
  // Small chips have only 8 lanes, and a desktop splits its 16 between two cards.
  const int lanes = laptop && gpu.multiprocessors <= 20                ? 4
                    : laptop || gpu.multiprocessors <= 40 || cards > 1 ? 8
                                                                       : 16;
  return std::min(lanes, gpu.pcie_most_lanes);
}

double peak_under_load(const Ceiling& ceiling, const GpuInfo& gpu) {
  if (!gpu.peaks.contains(ceiling.kind)) return 0;
  const double peak = gpu.peaks.at(ceiling.kind);
  const Conditions seen = ceiling.conditions.value_or(Conditions());
  double share = 1;
  if (std::ranges::count(arithmetic_kinds, ceiling.kind) > 0 && seen.clock_mhz && gpu.peaks.contains("clock"))
    share = 1e6 * *seen.clock_mhz / gpu.peaks.at("clock");
  if (crosses_pcie(ceiling.kind) && seen.pcie_lanes > 0 && gpu.pcie_most_lanes > 0)
    share = 1.0 * seen.pcie_lanes / gpu.pcie_most_lanes;
  return std::min(share, 1.0) * peak;
}

}  // namespace gpulab
