// One layer's sizes and tensors, for both devices. A tap is one weight of a filter: a row, a column and a
// channel, numbered in that order.
#pragma once

#include <algorithm>

#include "compute/core/parameter.hpp"
#include "compute/core/random.hpp"

namespace gpulab::conv2d {

struct Sizes {
  explicit Sizes(const Parameters& p)
      : batch(p.integer("batch")),
        height(static_cast<int>(p.integer("height"))),
        width(static_cast<int>(p.integer("width"))),
        channels(static_cast<int>(p.integer("channels"))),
        filters(static_cast<int>(p.integer("filters"))),
        kernel(static_cast<int>(p.integer("kernel"))),
        stride(static_cast<int>(p.integer("stride"))) {
    const int margin = p.choice("padding") == "same" ? 1 : kernel;
    out_height = (height - margin) / stride + 1;
    out_width = (width - margin) / stride + 1;
    // Of an odd padding, TensorFlow puts the larger half after the image.
    pad_top = padding(height, out_height) / 2;
    pad_left = padding(width, out_width) / 2;
  }

  int padding(int size, int out_size) const { return std::max(0, (out_size - 1) * stride + kernel - size); }
  GPULAB_ANY_DEVICE std::int64_t taps() const { return std::int64_t{kernel} * kernel * channels; }
  GPULAB_ANY_DEVICE std::int64_t inputs() const { return batch * height * width * channels; }
  GPULAB_ANY_DEVICE std::int64_t out_pixels() const { return batch * out_height * out_width; }
  GPULAB_ANY_DEVICE std::int64_t outputs() const { return out_pixels() * filters; }
  GPULAB_ANY_DEVICE bool inside(int row, int column) const {
    // As unsigned, a negative number is too large.
    return static_cast<unsigned>(row) < static_cast<unsigned>(height) &&
           static_cast<unsigned>(column) < static_cast<unsigned>(width);
  }

  std::int64_t batch;
  int height, width, channels, filters, kernel, stride;
  int out_height = 0, out_width = 0, pad_top = 0, pad_left = 0;
};

/// The image, and the place in it, of a filter's top left corner. With padding it can lie outside.
struct Window {
  std::int64_t image;
  int top;
  int left;
};

struct Layer : Sizes {
  const float* x;
  const float* w;
  const float* b;
  float* y;

  GPULAB_ANY_DEVICE Window window_of(std::int64_t out_pixel) const {
    const std::int64_t out_row = out_pixel / out_width;
    return {out_row / out_height, static_cast<int>(out_row % out_height) * stride - pad_top,
            static_cast<int>(out_pixel % out_width) * stride - pad_left};
  }

  GPULAB_ANY_DEVICE const float* pixel(std::int64_t image, int row, int column) const {
    return x + ((image * height + row) * width + column) * channels;
  }

  /// The input under one tap, or 0 in the padding.
  GPULAB_ANY_DEVICE float under(const Window& window, std::int64_t tap) const {
    const int place = static_cast<int>(tap / channels);
    const int row = window.top + place / kernel;
    const int column = window.left + place % kernel;
    return inside(row, column) ? pixel(window.image, row, column)[tap % channels] : 0;
  }
};

/// Normal images and Glorot-uniform weights, as Keras starts with. Any device can draw any element.
struct Draw {
  Draw(const Sizes& sizes, std::int64_t seed)
      : images(seed, 0),
        weights(seed, 1),
        limit(static_cast<float>(
            std::sqrt(6.0 / sizes.kernel / sizes.kernel / (sizes.channels + sizes.filters)))) {}

  GPULAB_ANY_DEVICE float input(std::int64_t i) const { return images.normal(i); }
  GPULAB_ANY_DEVICE float weight(std::int64_t i) const { return (2 * weights.uniform(i) - 1) * limit; }

  Random images;
  Random weights;
  float limit;
};

inline bool is_pipeline(const Parameters& parameters) {
  return parameters.choice("stage") == "pipeline";
}

}  // namespace gpulab::conv2d
