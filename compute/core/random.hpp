#pragma once

#include <cmath>
#include <cstdint>

#include "compute/core/any_device.hpp"

namespace gpulab {

/// Counter-based random numbers: draw `i` depends on the seed, the stream and `i` alone, so inputs are the
/// same for any number of threads. The mixing function is SplitMix64's.
class Random {
 public:
  GPULAB_ANY_DEVICE constexpr Random(std::int64_t seed, std::uint64_t stream)
      : key_(mix(mix(static_cast<std::uint64_t>(seed)) + stream)) {}

  GPULAB_ANY_DEVICE constexpr std::uint64_t bits(std::int64_t i) const {
    return mix(key_ + static_cast<std::uint64_t>(i) * golden_ratio);
  }
  /// In [0, 1), and exact as a float.
  GPULAB_ANY_DEVICE constexpr float uniform(std::int64_t i) const {
    return static_cast<float>(bits(i) >> 40U) * 0x1p-24F;
  }
  /// Mean 0 and deviation 1, by Box and Muller's method. A GPU's draw can differ from a CPU's in its last
  /// bits.
  GPULAB_ANY_DEVICE float normal(std::int64_t i) const {
    const std::uint64_t both = bits(i);
    const float radius = sqrtf(-2 * logf(static_cast<float>((both >> 40U) + 1) * 0x1p-24F));
    return radius * cosf(static_cast<float>(both & 0xFFFFFFU) * (6.2831853F * 0x1p-24F));
  }
  constexpr std::int64_t below(std::int64_t i, std::int64_t limit) const {
    return static_cast<std::int64_t>(bits(i) % static_cast<std::uint64_t>(limit));
  }

 private:
  static constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;

  GPULAB_ANY_DEVICE static constexpr std::uint64_t mix(std::uint64_t x) {
    x += golden_ratio;
    x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27U)) * 0x94D049BB133111EB;
    return x ^ (x >> 31U);
  }

  std::uint64_t key_;
};

}  // namespace gpulab
