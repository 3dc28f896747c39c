// The float64 reference, for as many rows of the batch as a second or two allow.
//
// Beside each value it follows the variance of its error, were every product off by one part in one, at
// random. A row's weight is the largest such deviation among its logits. So the bounds grow with depth, and
// with cancellation, just as honest errors do.
#include <algorithm>
#include <cmath>

#include "compute/workloads/inputs.hpp"
#include "compute/workloads/mlp/mlp.hpp"

namespace gpulab::mlp {
namespace {

constexpr std::int64_t affordable_products = 6'000'000'000;
constexpr std::int64_t fewest_rows = 8;
constexpr std::int64_t block_rows = 16;
constexpr std::int64_t block_columns = 64;
// ReLU ends a value's error if the value lies this many deviations below zero, beyond any variant's reach.
constexpr double safely_negative = 0.1;

struct Activations {
  Activations(std::int64_t count, std::int64_t length)
      : rows(count),
        width(length),
        values(static_cast<std::size_t>(count * length)),
        variances(values.size()) {}

  double largest() const {
    double size = 0;
    for (const double value : values) size = std::max(size, std::abs(value));
    return size;
  }

  std::int64_t rows;
  std::int64_t width;
  std::vector<double> values;
  std::vector<double> variances;
};

void multiply_block(const Activations& in, const float* w, Activations& out, std::int64_t top,
                    std::int64_t left) {
  const std::int64_t rows = std::min(block_rows, in.rows - top);
  const std::int64_t columns = std::min(block_columns, out.width - left);
  std::array<std::array<double, block_columns>, block_rows> sums{};
  auto variances = sums;
  std::array<double, block_columns> weights{};
  auto squares = weights;
  for (std::int64_t i = 0; i < in.width; ++i) {
    std::copy_n(w + i * out.width + left, columns, weights.begin());
    std::ranges::transform(weights, squares.begin(), [](double weight) { return weight * weight; });
    for (std::int64_t row = 0; row < rows; ++row) {
      const double value = in.values[(top + row) * in.width + i];
      const double spread = value * value + in.variances[(top + row) * in.width + i];
      if (spread == 0 && value == 0) continue;
      for (std::int64_t j = 0; j < block_columns; ++j) {
        sums[row][j] += value * weights[j];
        variances[row][j] += spread * squares[j];
      }
    }
  }
  for (std::int64_t row = 0; row < rows; ++row) {
    std::copy_n(sums[row].begin(), columns, &out.values[(top + row) * out.width + left]);
    std::copy_n(variances[row].begin(), columns, &out.variances[(top + row) * out.width + left]);
  }
}

Activations apply(const Activations& in, const Tensor& w, const float* bias, bool relu,
                  const Workers& workers) {
  Activations out(in.rows, w.shape()[1]);
  const std::int64_t across = (out.width + block_columns - 1) / block_columns;
  workers.for_blocks(
      (in.rows + block_rows - 1) / block_rows * across, 1, [&](std::int64_t block, std::int64_t /*end*/) {
        multiply_block(in, w.data<float>(), out, block / across * block_rows, block % across * block_columns);
      });
  for (std::int64_t i = 0; i < std::ssize(out.values); ++i) {
    const double b = bias != nullptr ? bias[i % out.width] : 0;
    out.values[i] += b;
    out.variances[i] += b * b;
    if (relu && out.values[i] < -safely_negative * std::sqrt(out.variances[i])) out.variances[i] = 0;
    if (relu && out.values[i] < 0) out.values[i] = 0;
  }
  return out;
}

Tensor softmax(const Activations& logits) {
  Tensor probs({DType::Float32, {logits.rows, logits.width}});
  for (std::int64_t first = 0; first < probs.elements(); first += logits.width) {
    const std::span row(&logits.values[first], logits.width);
    const double largest = std::ranges::max(row);
    double sum = 0;
    for (const double logit : row) sum += std::exp(logit - largest);
    std::ranges::transform(row, probs.data<float>() + first,
                           [&](double logit) { return static_cast<float>(std::exp(logit - largest) / sum); });
  }
  return probs;
}

}  // namespace

References compute_references(const Problem& problem, const Tensors& inputs, const Workers& workers) {
  const Shape& widths = problem.parameters.sizes("widths");
  const std::int64_t batch = problem.parameters.integer("batch");
  std::int64_t products = 0;
  for (std::size_t i = 1; i < widths.size(); ++i) products += widths[i - 1] * widths[i];
  const std::int64_t count =
      std::min({batch, most_reference_rows, std::max(fewest_rows, affordable_products / products)});

  Reference logits{.values = {}, .row_length = widths.back()};
  if (count < batch) logits.rows = sample_rows(batch, count, problem.parameters.integer("seed"));
  Activations now(count, widths[0]);
  const Tensor& x = inputs.at("x");
  for (std::int64_t row = 0; row < count; ++row) {
    for (std::int64_t i = 0; i < now.width; ++i)
      now.values[row * now.width + i] = x.at((count < batch ? logits.rows[row] : row) * now.width + i);
  }
  for (std::size_t layer = 1; layer < widths.size(); ++layer) {
    logits.facts.push_back(now.largest());
    const float* bias =
        inputs.contains(bias_name(layer)) ? inputs.at(bias_name(layer)).data<float>() : nullptr;
    now = apply(now, inputs.at(weights_name(layer)), bias, layer + 1 < widths.size(), workers);
  }
  logits.facts.push_back(now.largest());
  logits.values =
      generate({DType::Float32, {count, now.width}}, workers, [&](std::int64_t i) { return now.values[i]; });
  for (std::int64_t row = 0; row < count; ++row) {
    logits.weights.push_back(
        std::sqrt(std::ranges::max(std::span(&now.variances[row * now.width], now.width))));
  }
  Reference probs = logits;
  probs.values = softmax(now);
  probs.secondary = true;
  return {{"logits", logits}, {"probs", probs}};
}

}  // namespace gpulab::mlp
