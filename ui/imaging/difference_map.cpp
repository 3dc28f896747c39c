#include "ui/imaging/difference_map.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "compute/core/comparison.hpp"

namespace gpulab {
namespace {

constexpr int ramp_start = 70;

QList<QRgb> make_colours() {
  cv::Mat ramp(1, 256, CV_8UC1);
  for (int i = 0; i < 256; ++i) {
    ramp.at<uchar>(i) = cv::saturate_cast<uchar>(ramp_start + (255 - ramp_start) * i / DifferenceMap::top);
  }
  cv::Mat bgr;
  cv::applyColorMap(ramp, bgr, cv::COLORMAP_INFERNO);
  QList<QRgb> colours;
  for (const cv::Vec3b& c : cv::Mat_<cv::Vec3b>(bgr)) colours.push_back(qRgb(c[2], c[1], c[0]));
  colours[DifferenceMap::same] = qRgb(0, 0, 0);
  colours[DifferenceMap::non_finite] = qRgb(0, 255, 255);
  return colours;
}

/// Calls `visit(x, y, gap)` for each pixel that differs.
template <class T, class Visit>
void for_differing_pixels(const Tensor& left, const Tensor& right, Visit visit) {
  const std::int64_t width = left.shape()[1];
  const std::int64_t channels = left.shape()[2];
  for (int y = 0; y < left.shape()[0]; ++y) {
    const T* a = left.data<T>() + y * width * channels;
    const T* b = right.data<T>() + y * width * channels;
    if (std::equal(a, a + width * channels, b)) continue;
    for (int x = 0; x < width; ++x) {
      double gap = 0;
      for (std::int64_t channel = 0; channel < channels; ++channel) gap = std::max(gap, distance(*a++, *b++));
      if (gap > 0) visit(x, y, gap);
    }
  }
}

template <class T>
DifferenceMap map_typed(const Tensor& left, const Tensor& right) {
  DifferenceMap map;
  for_differing_pixels<T>(left, right, [&](int /*x*/, int /*y*/, double gap) {
    ++map.differing_pixels;
    if (std::isinf(gap)) {
      ++map.non_finite_pixels;
    } else {
      map.scale = std::max(map.scale, gap);
    }
  });
  QImage indices(static_cast<int>(left.shape()[1]), static_cast<int>(left.shape()[0]),
                 QImage::Format_Indexed8);
  indices.setColorTable(map_colours());
  indices.fill(DifferenceMap::same);
  uchar* bits = indices.bits();
  const qsizetype stride = indices.bytesPerLine();
  for_differing_pixels<T>(left, right, [&](int x, int y, double gap) {
    const double index =
        std::isinf(gap) ? DifferenceMap::non_finite : std::max(1.0, gap / map.scale * DifferenceMap::top);
    bits[y * stride + x] = static_cast<uchar>(index);
  });
  map.pyramid = maximum_pyramid(indices);
  return map;
}

}  // namespace

const QList<QRgb>& map_colours() {
  static const QList<QRgb> colours = make_colours();
  return colours;
}

DifferenceMap map_difference(const Tensor& left, const Tensor& right) {
  if (left.spec() != right.spec()) throw std::invalid_argument("mapped tensors differ in type or shape");
  return with_type(left.dtype(), [&](auto zero) { return map_typed<decltype(zero)>(left, right); });
}

}  // namespace gpulab
