#include "compute/workloads/conv2d/terms.hpp"

#include <vector>

#include "compute/workloads/common/long_sums.hpp"

namespace gpulab::conv2d {
namespace {

std::int64_t out_pixel_over(const Sizes& s, std::int64_t input) {
  const std::int64_t pixel = input / s.channels;
  const auto row = static_cast<int>(pixel / s.width % s.height);
  const auto column = static_cast<int>(pixel % s.width);
  return (pixel / s.width / s.height * s.out_height +
          std::min((row + s.pad_top) / s.stride, s.out_height - 1)) *
             s.out_width +
         std::min((column + s.pad_left) / s.stride, s.out_width - 1);
}

}  // namespace

void require_terms_that_matter(const Layer& layer) {
  const std::int64_t taps = layer.taps();
  const Peaks of_x(std::span(layer.x, layer.inputs()));
  const Peaks of_w(std::span(layer.w, taps * layer.filters));
  const std::int64_t count = std::clamp<std::int64_t>(4'000'000 / taps, 1, 4096);
  // At random, since even steps could all fall on an edge of the images.
  const Random random(0, 0);
  SampledSums sums;
  std::vector<double> terms(taps);
  for (std::int64_t i = 0; i < count; ++i) {
    const Window window = layer.window_of(i == 0 ? out_pixel_over(layer, of_x.highest)
                                                 : random.below(2 * i, layer.out_pixels()));
    const std::int64_t filter =
        i == 0 ? of_w.highest % layer.filters : random.below(2 * i + 1, layer.filters);
    for (std::int64_t tap = 0; tap < taps; ++tap)
      terms[tap] = std::abs(double{layer.under(window, tap)} * layer.w[tap * layer.filters + filter]);
    sums.add(terms);
  }
  sums.require_long(of_x.are_many && of_w.are_many);
}

}  // namespace gpulab::conv2d
