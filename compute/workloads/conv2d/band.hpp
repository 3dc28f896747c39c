// How bands.cuh cuts a batch up. Images go in pairs, and every output row of a pair is cut into segments of
// a few pixels. Segments are numbered along rows, then down the pair, then through the batch.
#pragma once

#include "compute/workloads/conv2d/layer.hpp"

namespace gpulab::conv2d {

struct Segment {
  int pair, row, column;
};

/// A block's run of segments, and the input rows under it.
struct Band {
  Band(const Sizes& sizes, int segment_length, int segments_each)
      : length(segment_length),
        segments(segments_each),
        across((sizes.out_width + length - 1) / length),
        down(sizes.out_height),
        padded_height(down + sizes.kernel - 1),
        pitch(across * length + sizes.kernel / 2 * 2),
        segments_in_batch((sizes.batch + 1) / 2 * down * across) {
    const int out_rows = 1 + (segments + across - 2) / across;
    const int pairs = 1 + (out_rows + down - 2) / down;
    most_rows = out_rows + pairs * (sizes.kernel - 1);
  }

  /// A number past the end gets the last one.
  GPULAB_ANY_DEVICE Segment segment(int number) const {
    if (number >= segments_in_batch) number = static_cast<int>(segments_in_batch) - 1;
    return {number / across / down, number / across % down, number % across * length};
  }

  /// Input rows are counted as if all the pairs, with their padding, lay one beneath the other.
  GPULAB_ANY_DEVICE int top_of(const Segment& one) const { return one.pair * padded_height + one.row; }

  std::int64_t shared_bytes(const Sizes& sizes, int filters) const {
    return 4 * (sizes.taps() * filters + std::int64_t{2} * sizes.channels * most_rows * pitch);
  }

  int length, segments;
  int across, down;
  int padded_height;
  /// Pixels from one input row to the next. It is even, which keeps wide loads aligned.
  int pitch;
  std::int64_t segments_in_batch;
  int most_rows = 0;
};

}  // namespace gpulab::conv2d
