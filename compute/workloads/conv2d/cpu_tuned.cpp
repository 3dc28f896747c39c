// Conv2d on the CPU, step 2 of 2: every core, and a tile of sums in vector registers.
// Step 1 loaded two values for each multiply-add. Here the registers hold up to 12 pixels x 2 vectors of
// filters, so a tap's 14 loads feed 24 vector multiply-adds. A thread first copies its part of the image into
// planes, where neighbouring outputs' inputs lie side by side whatever the stride, channels and padding.
#include "compute/workloads/conv2d/planes.hpp"
#include "compute/workloads/conv2d/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/workloads/conv2d/cpu_tuned.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpulab::conv2d::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> floats;
using Floats = hn::Vec<hn::ScalableTag<float> >;
constexpr std::int64_t lanes = hn::MaxLanes(floats);
constexpr std::int64_t tile_filters = 2 * lanes;
// AVX-512 has 32 registers, and the others 16.
constexpr int tile_pixels = lanes == 16 ? 12 : 6;
// A smaller result is better off staying in the cache.
constexpr std::int64_t fewest_streamed_outputs = 4 << 20;

/// For each tile of filters: its bias, and then its weights tap by tap. Zeros follow the last filter.
void pack_filters(const Layer& layer, int first_filter, float* packed) {
  const std::int64_t count = std::min<std::int64_t>(tile_filters, layer.filters - first_filter);
  for (std::int64_t tap = -1; tap < layer.taps(); ++tap, packed += tile_filters) {
    const float* from = tap < 0 ? layer.b : layer.w + tap * layer.filters;
    std::fill(std::copy_n(from + first_filter, count, packed), packed + tile_filters, 0.0F);
  }
}

HWY_INLINE void store(Floats sums, float* out, std::int64_t filters, bool stream) {
  if (filters >= lanes) return stream ? hn::Stream(sums, floats, out) : hn::StoreU(sums, floats, out);
  if (filters > 0) hn::BlendedStore(sums, hn::FirstN(floats, filters), floats, out);
}

HWY_NOINLINE void make_tile(const float* inputs, const std::vector<std::int64_t>& offsets,
                            const float* packed, float* out, std::int64_t pitch, int pixels,
                            std::int64_t filters, bool stream) {
  Floats low[tile_pixels];
  Floats high[tile_pixels];
#pragma GCC unroll 12
  for (int i = 0; i < tile_pixels; ++i) {
    low[i] = hn::Load(floats, packed);
    high[i] = hn::Load(floats, packed + lanes);
  }
#pragma GCC unroll 2
  for (const std::int64_t offset : offsets) {
    packed += tile_filters;
    const Floats low_weights = hn::Load(floats, packed);
    const Floats high_weights = hn::Load(floats, packed + lanes);
#pragma GCC unroll 12
    for (int i = 0; i < tile_pixels; ++i) {
      const Floats input = hn::Set(floats, inputs[offset + i]);
      low[i] = hn::MulAdd(input, low_weights, low[i]);
      high[i] = hn::MulAdd(input, high_weights, high[i]);
    }
  }
#pragma GCC unroll 12
  for (int i = 0; i < tile_pixels; ++i) {
    if (i >= pixels) continue;
    store(low[i], out + i * pitch, filters, stream);
    store(high[i], out + i * pitch + lanes, filters - lanes, stream);
  }
}

void make_region(const Layer& layer, const Planes& planes, const Planes::Region& region,
                 const float* packed) {
  const float* inputs = planes.fill(layer, region);
  const bool stream = layer.filters % 16 == 0 && layer.outputs() >= fewest_streamed_outputs;
  for (std::int64_t filter = 0; filter < layer.filters; filter += tile_filters) {
    for (int row = 0; row < region.rows; ++row) {
      const std::int64_t pixel =
          (region.image * layer.out_height + region.top + row) * layer.out_width + region.left;
      for (int i = 0; i < region.columns; i += tile_pixels) {
        make_tile(inputs + row * planes.row_pitch() + i, planes.offsets(),
                  packed + filter * (layer.taps() + 1), layer.y + (pixel + i) * layer.filters + filter,
                  layer.filters, region.columns - i, layer.filters - filter, stream);
      }
    }
  }
  if (stream) hwy::FlushStream();
}

Kernel prepare(Execution& execution, const Layer& layer) {
  const std::int64_t groups = (layer.filters + tile_filters - 1) / tile_filters;
  const std::int64_t group_floats = tile_filters * (layer.taps() + 1);
  const Workers workers = execution.workers();
  return [=, planes = Planes(layer, workers.threads()),
          packed = execution.scratch<float>(groups * group_floats)] {
    workers.for_blocks(groups, 1 + 65536 / group_floats, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i)
        pack_filters(layer, static_cast<int>(i * tile_filters), packed + i * group_floats);
    });
    workers.for_blocks(planes.regions(), 1, [&](std::int64_t i, std::int64_t /*end*/) {
      make_region(layer, planes, planes.region(i), packed);
    });
  };
}

}  // namespace
}  // namespace gpulab::conv2d::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpulab::conv2d {

HWY_EXPORT(prepare);

Kernel cpu_tuned(Execution& execution) {
  return on_cpu(execution, execution.workers(),
                [&](const Layer& layer) { return HWY_DYNAMIC_DISPATCH(prepare)(execution, layer); });
}

}  // namespace gpulab::conv2d
#endif
