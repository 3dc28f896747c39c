#include "compute/workloads/matmul/range.hpp"

#include <fmt/format.h>
#include <cmath>

#include <numeric>
#include <span>
#include "compute/core/errors.hpp"
#include "compute/workloads/common/split.hpp"

namespace gpulab::matmul {
namespace {

/// A row of a or a column of b: the size of each value, and the most that its parts can miss of it.
struct Line {
  std::int64_t index;
  std::vector<double> sizes{}, losses{};
};

/// Each `run` of values is scaled to suit its largest, or `least`.
struct Scaling {
  std::int64_t run;
  double least;
};

std::vector<Line> sample_lines(const float* matrix, std::int64_t count, std::int64_t apart, std::int64_t k,
                               std::int64_t step, Scaling scaling) {
  const std::int64_t taken =
      std::min<std::int64_t>({count, 64, 2 + std::llround(std::sqrt(2e7 / static_cast<double>(k)))});
  std::vector<Line> lines;
  for (std::int64_t i = 0; i < taken; ++i) {
    Line& line = lines.emplace_back(Line{i * (count - 1) / std::max<std::int64_t>(1, taken - 1)});
    for (std::int64_t j = 0; j < k; ++j)
      line.sizes.push_back(std::abs(matrix[line.index * apart + j * step]));
    for (std::int64_t begin = 0; begin < k; begin += scaling.run) {
      const auto sizes = std::span(line.sizes).subspan(begin, std::min(scaling.run, k - begin));
      const double largest = std::max(std::ranges::max(sizes), scaling.least);
      for (const double size : sizes)
        line.losses.push_back(size < 0x1p-17 * largest ? std::min(size, 0x1p-39 * largest) : 0);
    }
  }
  return lines;
}

}  // namespace

void require_range_of_parts(const Sizes& s, const float* a, const float* b) {
  const Scaling of_b{.run = s.k, .least = least_largest_of_b};
  const Scaling of_a{.run = longest_scaled_run, .least = least_largest_of_a};
  const std::vector<Line> columns = sample_lines(b, s.n, 1, s.k, s.n, of_b);
  for (const Line& row : sample_lines(a, s.m, s.k, s.k, 1, of_a)) {
    // The sums are kept as if each column's largest value were between 1 and 2.
    if (const double total = std::reduce(row.sizes.begin(), row.sizes.end());
        std::isfinite(total) && total > 0x1p126)
      throw Unsupported(
          fmt::format("it declines these matrices: the sums of row {} of a could overflow", row.index));
    for (const Line& column : columns) {
      double terms = 0;
      double lost = 0;
      for (std::int64_t i = 0; i < s.k; ++i) {
        terms += row.sizes[i] * column.sizes[i];
        lost += row.losses[i] * column.sizes[i] + row.sizes[i] * column.losses[i];
      }
      if (lost > 0x1p-22 * terms)
        throw Unsupported(
            fmt::format("it declines these matrices: c[{}, {}] rests on values so far below the largest of "
                        "their neighbours in a, or their column of b, that float16 parts would lose digits",
                        row.index, column.index));
    }
  }
}

}  // namespace gpulab::matmul
