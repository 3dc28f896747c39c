// Hue with OpenCV: the recipe that most tutorials give.
// It converts to 8-bit HSV, adds to H, and converts back. A byte holds 256 hues where RGB has 1,530, so
// the result is visibly coarse. Each thread takes one block through all three passes while it is in cache.
#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "compute/core/errors.hpp"
#include "compute/workloads/hue/pixel.hpp"
#include "compute/workloads/hue/steps.hpp"

namespace gpulab::hue {
namespace {

void turn_block(const std::uint8_t* in, std::uint8_t* out, std::int64_t pixels, std::uint8_t shift) {
  const cv::_InputArray source(reinterpret_cast<const cv::Vec3b*>(in), static_cast<int>(pixels));
  cv::Mat target(1, static_cast<int>(pixels), CV_8UC3, out);
  thread_local cv::Mat hsv;
  cv::cvtColor(source, hsv, cv::COLOR_RGB2HSV_FULL);
  std::uint8_t* hues = hsv.data;
  for (std::int64_t i = 0; i < pixels; ++i) hues[3 * i] += shift;  // A byte wraps around just as a hue does.
  cv::cvtColor(hsv, target, cv::COLOR_HSV2RGB_FULL);
}

void turn_block(const float* in, float* out, std::int64_t pixels, std::uint8_t shift) {
  thread_local std::vector<std::uint8_t> levels(3 * block_pixels);
  for (std::int64_t i = 0; i < 3 * pixels; ++i) store(in[i], levels[i]);
  turn_block(levels.data(), levels.data(), pixels, shift);
  for (std::int64_t i = 0; i < 3 * pixels; ++i) out[i] = to_float(levels[i]);
}

bool fits_in_bytes(const Tensor& images) {
  if (images.dtype() == DType::UInt8) return true;
  const auto* values = images.data<float>();
  return std::all_of(values, values + images.elements(),
                     [](float value) { return value >= 0 && value <= 1; });
}

}  // namespace

Kernel cpu_opencv(Execution& execution) {
  if (!fits_in_bytes(execution.host_input("images"))) {
    throw Unsupported("8-bit HSV cannot hold NaN or values outside [0, 1], and the input has some");
  }
  cv::setNumThreads(0);  // The lab's threads share out the blocks.
  const auto shift = static_cast<std::uint8_t>(std::lround(256 * delta_of(execution)));
  return chain_in_blocks(execution, execution.workers(), [=](const auto* in, auto* out, std::int64_t pixels) {
    turn_block(in, out, pixels, shift);
  });
}

}  // namespace gpulab::hue
