#include "compute/workloads/matmul/range.hpp"

#include <fmt/format.h>
#include <cmath>

#include "compute/core/errors.hpp"

namespace gpulab::matmul {
namespace {

/// A row of a or a column of b: the size of each value, and the most that its parts can miss of it.
struct Line {
  std::int64_t index;
  std::vector<double> sizes{}, losses{};
};

std::vector<Line> sample_lines(const float* matrix, std::int64_t count, std::int64_t apart, std::int64_t k,
                               std::int64_t step) {
  const std::int64_t taken =
      std::min<std::int64_t>({count, 64, 2 + std::llround(std::sqrt(2e7 / static_cast<double>(k)))});
  std::vector<Line> lines;
  for (std::int64_t i = 0; i < taken; ++i) {
    Line& line = lines.emplace_back(Line{i * (count - 1) / std::max<std::int64_t>(1, taken - 1)});
    for (std::int64_t j = 0; j < k; ++j)
      line.sizes.push_back(std::abs(matrix[line.index * apart + j * step]));
    const double largest = std::max(std::ranges::max(line.sizes), 0x1p-112);
    for (const double size : line.sizes)
      line.losses.push_back(size < 0x1p-17 * largest ? std::min(size, 0x1p-39 * largest) : 0);
  }
  return lines;
}

}  // namespace

void require_range_of_parts(const Sizes& s, const float* a, const float* b) {
  const std::vector<Line> columns = sample_lines(b, s.n, 1, s.k, s.n);
  for (const Line& row : sample_lines(a, s.m, s.k, s.k, 1)) {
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
                        "their row of a, or column of b, that float16 parts would lose digits",
                        row.index, column.index));
    }
  }
}

}  // namespace gpulab::matmul
