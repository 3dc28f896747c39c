#include "compute/model/trace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <array>

namespace gpulab {

std::string to_string(KernelFault::Kind kind) {
  return std::array{"race",          "out-of-bounds", "misaligned",   "read-only",
                    "uninitialised", "barrier",       "endless-loop", "trap"}
      .at(static_cast<std::size_t>(kind));
}

Dimensions place_in(const Dimensions& sides, std::int64_t index) {
  // A file may hold anything.
  const std::int64_t across = std::max(sides[0], 1U);
  const std::int64_t down = std::max(sides[1], 1U);
  return {static_cast<unsigned>(index % across), static_cast<unsigned>(index / across % down),
          static_cast<unsigned>(index / across / down)};
}

static int axes_of(const Dimensions& sides) {
  return sides[2] > 1 ? 3 : sides[1] > 1 ? 2 : 1;
}

std::string sides_text(const Dimensions& sides) {
  const int axes = axes_of(sides);
  return fmt::format("{}", fmt::join(sides.begin(), sides.begin() + axes, "x"));
}

std::string place_text(const Dimensions& sides, std::int64_t index) {
  const Dimensions place = place_in(sides, index);
  const int axes = axes_of(sides);
  return axes == 1 ? std::to_string(index)
                   : fmt::format("({})", fmt::join(place.begin(), place.begin() + axes, ", "));
}

std::string describe(const Writer& writer, const Dimensions& grid, const Dimensions& block) {
  return fmt::format("thread {} of block {}, on line {}", place_text(block, writer.thread),
                     place_text(grid, writer.block), static_cast<int>(writer.line));
}

std::map<std::string, std::int64_t> named_counts(const AccessCounts& counts) {
  return {{"global_load_requests", counts.global_load_requests},
          {"global_load_sectors", counts.global_load_sectors},
          {"global_store_requests", counts.global_store_requests},
          {"global_store_sectors", counts.global_store_sectors},
          {"global_atomics", counts.global_atomics},
          {"shared_atomics", counts.shared_atomics},
          {"shared_wavefronts", counts.shared_wavefronts},
          {"bank_conflicts", counts.shared_wavefronts - counts.shared_wavefronts_ideal}};
}

std::string describe(const KernelFault& fault) {
  return fault.line > 0 ? fmt::format("line {}: {}", fault.line, fault.text) : fault.text;
}

}  // namespace gpulab
