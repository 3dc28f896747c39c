#pragma once

#include <array>
#include <span>

#include "compute/workloads/histogram/histogram.hpp"

namespace gpulab::histogram {

using Counts = std::array<std::uint32_t, bins>;
/// For under 2^32 bytes.
using Counter = Counts (*)(std::span<const std::uint8_t>);

/// Fewer bytes do not repay its time for reading the counters out.
inline constexpr std::int64_t fewest_by_bits = 1 << 12;

/// Null if this CPU lacks the instructions.
Counter counter_by_bits();

}  // namespace gpulab::histogram
