#pragma once

#include "compute/model/environment.hpp"

namespace gpulab {

// What to expect of a card, from NVIDIA's whitepapers and data sheets.

/// What the driver says of a card's speed. 0 where it does not.
struct CardRates {
  double clock_hz = 0;
  double memory_bytes_a_second = 0;
  double float32_for_each_float64 = 0;
};

/// Dense rates with float32 sums, and "clock". A kind is left out where its rate is not known.
std::map<std::string, double> peaks_of(const GpuInfo& gpu, const CardRates& rates);

/// Adds what only the driver's NVML knows: a clock that the card may boost to, and the link's best
/// generation.
void add_limits(GpuInfo& gpu, double highest_clock_hz, unsigned pcie_generation);

/// The kind of ceiling for its 16-bit tensor cores: "bf16", or before Ampere "fp16".
std::string sixteen_bit_kind(const GpuInfo& gpu);

inline bool crosses_pcie(const std::string& kind) {
  return kind == "upload" || kind == "download";
}

inline bool is_bandwidth(const std::string& kind) {
  return kind == "memory" || crosses_pcie(kind);
}

/// The fewest lanes that a soundly built machine gives it, among `cards` cards.
int fewest_sound_lanes(const GpuInfo& gpu, std::size_t cards);

/// The ceiling's peak at the clock and the link that its card had meanwhile. 0 if it is not known.
double peak_under_load(const Ceiling& ceiling, const GpuInfo& gpu);

}  // namespace gpulab
