#pragma once

#include <cstdint>

namespace gpulab {

/// Counter-based random numbers: draw `i` depends on the seed, the stream and `i` alone, so inputs are the
/// same for any number of threads. The mixing function is SplitMix64's.
class Random {
 public:
  constexpr Random(std::int64_t seed, std::uint64_t stream)
      : key_(mix(mix(static_cast<std::uint64_t>(seed)) + stream)) {}

  constexpr std::uint64_t bits(std::int64_t i) const {
    return mix(key_ + static_cast<std::uint64_t>(i) * golden_ratio);
  }
  /// In [0, 1), and exact as a float.
  constexpr float uniform(std::int64_t i) const { return static_cast<float>(bits(i) >> 40U) * 0x1p-24F; }
  constexpr std::int64_t below(std::int64_t i, std::int64_t limit) const {
    return static_cast<std::int64_t>(bits(i) % static_cast<std::uint64_t>(limit));
  }

 private:
  static constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;

  static constexpr std::uint64_t mix(std::uint64_t x) {
    x += golden_ratio;
    x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27U)) * 0x94D049BB133111EB;
    return x ^ (x >> 31U);
  }

  std::uint64_t key_;
};

}  // namespace gpulab
