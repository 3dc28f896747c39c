// Histogram on the CPU, step 2 of 2: every core, with private bins.
// Adding 1 to a bin takes a store, and a core makes about one of those a cycle. Eight copies of the bins keep
// equal neighbours from waiting for each other. With AVX-512 VBMI2 it needs no store for each byte: see
// "compute/workloads/histogram/by_bits.cpp".
#include <cstring>
#include <mutex>

#include "compute/workloads/histogram/by_bits.hpp"

namespace gpulab::histogram {
namespace {

Counts count_in_copies(std::span<const std::uint8_t> x) {
  // The spare bins keep the copies from lying a multiple of 4 KiB apart, which the CPU takes for a
  // dependence.
  std::array<std::array<std::uint32_t, bins + 8>, 8> copies{};
  std::size_t i = 0;
  for (std::uint64_t eight = 0; i + 8 <= x.size(); i += 8) {
    std::memcpy(&eight, &x[i], 8);
    for (unsigned j = 0; j < 8; ++j) ++copies[j][eight >> (8 * j) & 255U];
  }
  for (; i < x.size(); ++i) ++copies[0][x[i]];
  Counts counts{};
  for (const auto& copy : copies) std::ranges::transform(counts, copy, counts.begin(), std::plus());
  return counts;
}

}  // namespace

Kernel cpu_tuned(Execution& execution) {
  return [o = Operands(execution), workers = execution.workers(), by_bits = counter_by_bits()] {
    std::fill_n(o.counts, bins, 0);
    std::mutex mutex;
    const std::int64_t block = std::clamp<std::int64_t>(o.n / workers.threads() / 2, 1 << 15, 1 << 20);
    workers.for_blocks(o.n, block, [&](std::int64_t begin, std::int64_t end) {
      const Counter count = by_bits != nullptr && end - begin >= fewest_by_bits ? by_bits : count_in_copies;
      const Counts own = count({o.x + begin, o.x + end});
      const std::scoped_lock lock(mutex);
      for (int bin = 0; bin < bins; ++bin) o.counts[bin] += own[bin];
    });
  };
}

}  // namespace gpulab::histogram
