#include "compute/workloads/conv2d/planes.hpp"

namespace gpulab::conv2d {
namespace {

constexpr int column_step = 12;
constexpr int most_columns = 8 * column_step;
// More rows share more of their inputs, as long as those stay in the core's cache.
constexpr std::int64_t most_rows = 24;
constexpr std::int64_t cached_floats = 64 << 10;

int parts_of(int size, int part) {
  return (size + part - 1) / part;
}

}  // namespace

Planes::Planes(const Sizes& sizes, int threads)
    : sizes_(sizes),
      phases_(std::min(sizes.stride, sizes.kernel)),
      columns_(std::min(most_columns, parts_of(sizes.out_width, column_step) * column_step)),
      across_(parts_of(sizes.out_width, columns_)),
      line_(columns_ + (sizes.kernel - 1) / sizes.stride),
      input_row_(line_ * phases_ * sizes.channels) {
  const std::int64_t to_keep_all_busy = sizes.batch * across_ * sizes.out_height / (4 * threads);
  const std::int64_t wanted =
      std::clamp<std::int64_t>(std::min(cached_floats / row_pitch(), to_keep_all_busy), 1, most_rows);
  rows_ = parts_of(sizes.out_height, parts_of(sizes.out_height, static_cast<int>(wanted)));
  down_ = parts_of(sizes.out_height, rows_);
  for (int row = 0; row < sizes.kernel; ++row) {
    for (int column = 0; column < sizes.kernel; ++column) {
      for (std::int64_t channel = 0; channel < sizes.channels; ++channel) {
        offsets_.push_back(row * input_row_ + (channel * phases_ + column % sizes.stride) * line_ +
                           column / sizes.stride);
      }
    }
  }
}

Planes::Region Planes::region(std::int64_t index) const {
  const int left = static_cast<int>(index % across_) * columns_;
  const int top = static_cast<int>(index / across_ % down_) * rows_;
  return {index / across_ / down_, top, std::min(rows_, sizes_.out_height - top), left,
          std::min(columns_, sizes_.out_width - left)};
}

const float* Planes::fill(const Layer& layer, const Region& region) const {
  thread_local std::vector<float> planes;
  const int rows = (region.rows - 1) * phases_ + layer.kernel;
  planes.resize(static_cast<std::size_t>(rows * input_row_));
  const std::int64_t step = std::int64_t{layer.stride} * layer.channels;
  for (int i = 0; i < rows; ++i) {
    // Where the stride is longer than the filter, the rows between are never read.
    const int row = (region.top + i / phases_) * layer.stride + i % phases_ - layer.pad_top;
    for (int phase = 0; phase < phases_; ++phase) {
      const int left = region.left * layer.stride + phase - layer.pad_left;
      const auto before = [&](int column) {
        return std::clamp<std::int64_t>(parts_of(column - left, layer.stride), 0, line_);
      };
      const std::int64_t begin = before(0);
      const std::int64_t end = row >= 0 && row < layer.height ? before(layer.width) : begin;
      const std::int64_t first = ((region.image * layer.height + row) * layer.width + left) * layer.channels;
      for (std::int64_t channel = 0; channel < layer.channels; ++channel) {
        float* line = &planes[i * input_row_ + (channel * phases_ + phase) * line_];
        std::fill(line, line + begin, 0.0F);
#pragma GCC unroll 4
        for (std::int64_t j = begin; j < end; ++j) line[j] = layer.x[first + channel + j * step];
        std::fill(line + end, line + line_, 0.0F);
      }
    }
  }
  return planes.data();
}

}  // namespace gpulab::conv2d
