#include "compute/workloads/matmul/range.hpp"

#include <fmt/format.h>
#include <cmath>

#include <numeric>
#include <span>
#include "compute/core/errors.hpp"
#include "compute/workloads/common/long_sums.hpp"
#include "compute/workloads/common/split.hpp"

namespace gpulab::matmul {
namespace {

/// A row of a or a column of b: the size and sign of each value, and the most that its parts can miss of it.
struct Line {
  std::int64_t index;
  std::vector<double> sizes{}, signs{}, losses{};
};

/// Each `run` of values is scaled to suit its largest, or `least`.
struct Scaling {
  std::int64_t run;
  double least;
};

/// Evenly spaced, from the line that has the value at `highest`.
std::vector<Line> sample_lines(const float* matrix, std::int64_t count, std::int64_t apart, std::int64_t k,
                               std::int64_t step, Scaling scaling, std::int64_t highest) {
  const std::int64_t taken =
      std::min<std::int64_t>({count, 64, 2 + std::llround(std::sqrt(2e7 / static_cast<double>(k)))});
  std::vector<Line> lines;
  for (std::int64_t i = 0; i < taken; ++i) {
    Line& line = lines.emplace_back(Line{(highest / apart + i * count / taken) % count});
    for (std::int64_t j = 0; j < k; ++j) {
      const float value = matrix[line.index * apart + j * step];
      line.sizes.push_back(std::abs(value));
      line.signs.push_back(value == 0 ? 0 : std::copysign(1.0F, value));
    }
    for (std::int64_t begin = 0; begin < k; begin += scaling.run) {
      const auto sizes = std::span(line.sizes).subspan(begin, std::min(scaling.run, k - begin));
      const double largest = std::max(std::ranges::max(sizes), scaling.least);
      for (const double size : sizes)
        line.losses.push_back(size < 0x1p-17 * largest ? std::min(size, 0x1p-39 * largest) : 0);
    }
  }
  return lines;
}

/// Tensor cores cut each term of a run toward zero, by a share of the run's largest. The cuts add up where
/// the terms share a sign, and show where the largest makes up much of the sum.
class Cuts {
 public:
  /// The sizes of one sum's terms, their total, and by how many one sign outnumbers the other.
  void add(std::span<const double> terms, double total, double majority) {
    if (!std::isfinite(total)) return;
    double largests = 0;
    for (std::size_t begin = 0; begin < terms.size(); begin += run_of_parts)
      largests +=
          std::ranges::max(terms.subspan(begin, std::min<std::size_t>(run_of_parts, terms.size() - begin)));
    cuts_ += total * largests * majority / static_cast<double>(terms.size());
    totals_ += total * total;
  }

  /// The share is 0.16 for the sizes of normal noise, and at 0.6 the error is half as large again.
  bool show() const { return cuts_ > 0.25 * totals_; }

 private:
  double cuts_ = 0, totals_ = 0;
};

}  // namespace

void require_range_of_parts(const Sizes& s, const float* a, const float* b) {
  const Scaling of_b{.run = s.k, .least = least_largest_of_b};
  const Scaling of_a{.run = longest_scaled_run, .least = least_largest_of_a};
  const Peaks peaks_of_a(std::span(a, s.m * s.k));
  const Peaks peaks_of_b(std::span(b, s.k * s.n));
  const std::vector<Line> columns = sample_lines(b, s.n, 1, s.k, s.n, of_b, peaks_of_b.highest);
  SampledSums sums;
  Cuts cuts;
  std::vector<double> terms(s.k);
  for (const Line& row : sample_lines(a, s.m, s.k, s.k, 1, of_a, peaks_of_a.highest)) {
    // The sums are kept as if each column's largest value were between 1 and 2.
    if (const double total = std::reduce(row.sizes.begin(), row.sizes.end());
        std::isfinite(total) && total > 0x1p126)
      throw Unsupported(
          fmt::format("it declines these matrices: the sums of row {} of a could overflow", row.index));
    for (const Line& column : columns) {
      double total = 0, lost = 0, majority = 0;
      for (std::int64_t i = 0; i < s.k; ++i) {
        terms[i] = row.sizes[i] * column.sizes[i];
        total += terms[i];
        lost += row.losses[i] * column.sizes[i] + row.sizes[i] * column.losses[i];
        majority += row.signs[i] * column.signs[i];
      }
      if (lost > 0x1p-22 * total)
        throw Unsupported(
            fmt::format("it declines these matrices: c[{}, {}] rests on values so far below the largest of "
                        "their neighbours in a, or their column of b, that float16 parts would lose digits",
                        row.index, column.index));
      sums.add(terms);
      cuts.add(terms, total, std::abs(majority));
    }
  }
  sums.require_long(peaks_of_a.are_many && peaks_of_b.are_many);
  // cuBLAS cuts a small product into many short sums, which lose little.
  if (cuts.show() && s.m * s.n < (1 << 28) / s.k)
    throw Unsupported(
        "it declines these matrices: in so small a product, terms of one sign and very unequal size can lose "
        "over twice as much as in cuda/cublas");
}

}  // namespace gpulab::matmul
