// For a variant that promises float32's accuracy from parts. They lose a little in every term, whereas
// float32's error grows with the length of a sum. So the promise holds only for long sums.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>

#include "compute/core/errors.hpp"

namespace gpulab {

inline void require_long_sums(std::int64_t terms) {
  constexpr std::int64_t fewest = 64;
  if (terms < fewest)
    throw Unsupported("it declines sums of fewer than " + std::to_string(fewest) +
                      " terms, where float32 is more exact than its parts, and these have " +
                      std::to_string(terms));
}

/// Which values of a factor make up the result's error.
struct Peaks {
  explicit Peaks(std::span<const float> values) {
    double most = 0, squares = 0, fourths = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double square = double{values[i]} * values[i];
      if (!std::isfinite(square)) continue;
      squares += square;
      fourths += square * square;
      if (square <= most) continue;
      most = square;
      highest = static_cast<std::int64_t>(i);
    }
    are_many = squares * squares >= 256 * fourths;
  }

  /// The place of the largest. A sample should hold it, since it can outweigh all others.
  std::int64_t highest = 0;
  /// Whether they are worth 256 values of equal size.
  bool are_many = false;
};

/// A sum is as good as short if most of its terms are zero, or too small to change it.
class SampledSums {
 public:
  /// The sizes of one sum's terms.
  void add(std::span<const double> terms) {
    const double largest = std::ranges::max(terms);
    if (!std::isfinite(largest)) return;
    const auto count = std::ranges::count_if(terms, [=](double term) { return term > 0x1p-24 * largest; });
    // Each weighs as much as it does in the result's L2 error.
    weights_ += largest * largest;
    weighted_terms_ += largest * largest * static_cast<double>(count);
  }

  /// Against cuBLAS and cuDNN on an H100, the parts' error passes twice theirs at about 12 such terms. The
  /// margin is wider unless it is `steady`, as an average over many peaks is.
  void require_long(bool steady) const {
    const int fewest = steady ? 20 : 48;
    if (weighted_terms_ < fewest * weights_)
      throw Unsupported(
          "it declines these values: less the terms that are zero or too small to matter, a sum has about " +
          std::to_string(static_cast<int>(weighted_terms_ / weights_)) +
          ", where float32 is more exact than its parts");
  }

 private:
  double weights_ = 0, weighted_terms_ = 0;
};

}  // namespace gpulab
