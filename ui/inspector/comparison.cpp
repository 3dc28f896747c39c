#include "ui/inspector/comparison.hpp"

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "ui/text.hpp"

namespace gpulab {
namespace {

struct BatchDifference {
  Difference total;
  std::vector<double> largest_by_image;
};

BatchDifference compare_batch(const Tensor& values, const Tensor& baseline,
                              const std::atomic<bool>& abandon) {
  BatchDifference batch;
  for (std::int64_t i = 0; i < values.shape()[0]; ++i) {
    if (abandon) throw Cancelled();
    const Tensor image = values.slice(i);
    const Tensor base = baseline.slice(i);
    const Difference difference =
        image.same_bits(base) ? Difference{.compared = image.elements()} : compare(image, base);
    batch.total.merge(difference);
    batch.largest_by_image.push_back(difference.max_abs);
  }
  return batch;
}

Comparison::Picture picture_of(const Tensor& batch, std::int64_t index) {
  const Tensor image = batch.slice(index);
  return {image, averaged_pyramid(to_image(image))};
}

QString pixel_text(const Tensor& image, QPoint pixel) {
  std::vector<std::string> channels;
  const std::int64_t first = 3 * (pixel.y() * image.shape()[1] + pixel.x());
  for (std::int64_t i = first; i < first + 3; ++i) {
    channels.push_back(image.dtype() == DType::UInt8 ? format_exact(image.at(i))
                                                     : format_significant(image.at(i), 8));
  }
  return qt(join(channels, " "));
}

}  // namespace

Comparison compare_results(const RecordPtr& record, const ComparisonChoice& choice,
                           const std::atomic<bool>& abandon) {
  const auto& tensors = record->state.tensors;
  const Tensor& left = tensors.at(choice.left).at(choice.output);
  const Tensor& right = tensors.at(choice.right).at(choice.output);
  Comparison result;
  result.record = record;
  result.choice = choice;
  result.images = left.shape()[0];
  std::int64_t& image = result.choice.image;
  image = std::min(image, result.images - 1);
  for (const auto& [key, outputs] : tensors) {
    if (key == input_source) continue;
    const BatchDifference batch = compare_batch(outputs.at(choice.output), left, abandon);
    result.against_left[key] = batch.total;
    const auto& largest = batch.largest_by_image;
    if (key == choice.right && choice.seek_difference && batch.total.differing > 0 && largest[image] == 0) {
      image = std::ranges::max_element(largest) - largest.begin();
    }
  }
  result.before = picture_of(tensors.at(input_source).at(choice.input), image);
  result.left = picture_of(left, image);
  result.right = right.slice(image).same_bits(result.left.values) ? result.left : picture_of(right, image);
  if (abandon) throw Cancelled();
  result.map = map_difference(result.left.values, result.right.values);
  return result;
}

QString amount_text(double amount, DType dtype) {
  return qt(dtype == DType::UInt8 ? format_count(std::llround(amount), "level") : format_significant(amount));
}

QString summary_of(const Comparison& comparison) {
  const Difference& d = comparison.against_left.at(comparison.choice.right);
  if (comparison.choice.left == comparison.choice.right) return "The same result is on both sides.";
  if (d.differing == 0) return qt("Identical: all " + format_count(d.compared) + " values are the same.");
  QString text = qt(format_count(d.differing) + " of " + format_count(d.compared) + " values differ (" +
                    format_percent(static_cast<double>(d.differing) / static_cast<double>(d.compared)) + ")");
  if (d.non_finite > 0) return text + qt(", " + format_count(d.non_finite) + " of them by NaN or infinity.");
  return text + ", by at most " + amount_text(d.max_abs, comparison.left.values.dtype()) + ".";
}

QString probe_text(const Comparison& comparison, QPoint pixel) {
  return QString("x %1, y %2:  (%3) became (%4) and (%5)")
      .arg(pixel.x())
      .arg(pixel.y())
      .arg(pixel_text(comparison.before.values, pixel), pixel_text(comparison.left.values, pixel),
           pixel_text(comparison.right.values, pixel));
}

}  // namespace gpulab
