// The stencil on the CPU, step 2 of 2: every core, and ten steps for each trip through memory.
// A thread walks down a tile. Each new row lets every step compute one more row, so only two rows of each
// step are kept, and they stay in the cache. Tiles overlap by a halo, which each computes for itself.
#include "compute/workloads/stencil/stencil.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/workloads/stencil/cpu_tuned.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpulab::stencil::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::int64_t tile_columns = 512;
// Floats in a cache line.
constexpr std::int64_t line = 16;
constexpr std::int64_t pitch = tile_columns + 2 * line;
constexpr std::int64_t kept_rows = 2 * steps_per_pass;
static_assert(steps_per_pass <= line);

/// Cells [begin, end) of a row, none of them on the border. `out` may be `north`.
void step_row(const float* north, const float* centre, const float* south, float* out, std::int64_t begin,
              std::int64_t end, float rate) {
  const hn::ScalableTag<float> tag;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(tag));
  const auto next_at = [&](std::int64_t i) HWY_ATTR {
    const auto own = hn::LoadU(tag, centre + i);
    const auto around = hn::Add(hn::Add(hn::Add(hn::LoadU(tag, north + i), hn::LoadU(tag, south + i)),
                                        hn::LoadU(tag, centre + i - 1)),
                                hn::LoadU(tag, centre + i + 1));
    return hn::MulAdd(hn::Set(tag, rate), hn::NegMulAdd(hn::Set(tag, 4), own, around), own);
  };
  if (end - begin < lanes) {
    for (std::int64_t i = begin; i < end; ++i)
      out[i] = next_value(centre[i], north[i], south[i], centre[i - 1], centre[i + 1], rate);
    return;
  }
  // These two overlap the aligned vectors between them.
  const auto first = next_at(begin);
  const auto last = next_at(end - lanes);
  for (std::int64_t i = begin / lanes * lanes + lanes; i + lanes < end; i += lanes)
    hn::StoreU(next_at(i), tag, out + i);
  hn::StoreU(first, tag, out + begin);
  hn::StoreU(last, tag, out + end - lanes);
}

/// A tile's rows lie too far apart for the CPU to foresee them. Each step asks for its share of one.
void prefetch_share(const float* row, std::int64_t columns, std::int64_t step, std::int64_t steps) {
  for (std::int64_t i = (step - 1) * line; i < columns; i += steps * line) hwy::Prefetch(row + i);
}

void step_tile(const Plate& p, const float* in, float* out, std::int64_t steps, std::int64_t top,
               std::int64_t bottom, std::int64_t left) {
  HWY_ALIGN float kept[kept_rows][pitch];
  // Columns are counted from `origin`.
  const std::int64_t origin = std::max<std::int64_t>(0, left - line);
  // A row takes the place of its northern neighbour of the step before, which nothing else needs.
  const auto written = [&](std::int64_t step, std::int64_t row) {
    return step == steps ? out + row * p.width + origin : kept[(row - step + kept_rows) % kept_rows];
  };
  const auto read = [&](std::int64_t step, std::int64_t row) {
    return step == 0 ? in + row * p.width + origin : written(step, row);
  };
  for (std::int64_t front = top - steps; front < bottom + steps; ++front) {
    for (std::int64_t step = 1; step <= steps; ++step) {
      const std::int64_t row = front - step;
      const std::int64_t halo = steps - step;
      if (const std::int64_t soon = front + 2; soon >= 0 && soon < std::min(p.height, bottom + steps))
        prefetch_share(read(0, soon), std::min(pitch, p.width - origin), step, steps);
      if (const std::int64_t soon = front + 2 - steps; soon >= top && soon < bottom)
        prefetch_share(out + soon * p.width + left, std::min(tile_columns, p.width - left), step, steps);
      if (row < std::max<std::int64_t>(0, top - halo) || row >= std::min(p.height, bottom + halo)) continue;
      std::int64_t begin = std::max<std::int64_t>(0, left - halo) - origin;
      std::int64_t end = std::min(p.width, left + tile_columns + halo) - origin;
      const float* centre = read(step - 1, row);
      float* to = written(step, row);
      if (row == 0 || row == p.height - 1) {
        std::copy(centre + begin, centre + end, to + begin);
        continue;
      }
      if (origin + begin == 0) to[begin++] = centre[0];
      if (origin + end == p.width) {
        --end;
        to[end] = centre[end];
      }
      step_row(read(step - 1, row - 1), centre, read(step - 1, row + 1), to, begin, end, p.rate);
    }
  }
}

Kernel prepare(Execution& execution) {
  const Plate p(execution.problem().parameters);
  const std::int64_t across = (p.width + tile_columns - 1) / tile_columns;
  const std::int64_t rows =
      std::clamp<std::int64_t>(p.height * across / execution.workers().threads() + 1, 32, 256);
  return in_passes(execution, steps_per_pass,
                   [=, workers = execution.workers()](const float* in, float* out, std::int64_t steps) {
                     workers.for_blocks((p.height + rows - 1) / rows * across, 1,
                                        [&](std::int64_t tile, std::int64_t /*end*/) {
                                          const std::int64_t top = tile / across * rows;
                                          step_tile(p, in, out, steps, top, std::min(p.height, top + rows),
                                                    tile % across * tile_columns);
                                        });
                   });
}

}  // namespace
}  // namespace gpulab::stencil::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpulab::stencil {

HWY_EXPORT(prepare);

Kernel cpu_tuned(Execution& execution) {
  return HWY_DYNAMIC_DISPATCH(prepare)(execution);
}

}  // namespace gpulab::stencil
#endif
