#include <numeric>

#include "compute/workloads/conv2d/stages.hpp"

namespace gpulab::conv2d {
namespace {

constexpr std::int64_t block = 16384;

double sum_of(const float* values, std::int64_t count) {
  double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
  for (std::int64_t i = 0; i < count; ++i) sum += values[i];
  return sum;
}

}  // namespace

Kernel on_cpu(Execution& execution, const Workers& workers, const PrepareLayer& prepare) {
  if (!is_pipeline(execution.problem().parameters)) return prepare(given_layer(execution));
  const DrawnLayer drawn(execution);
  const Layer& layer = drawn.layer;
  const auto draw = [=] {
    workers.for_blocks(layer.inputs(), block, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) drawn.x[i] = drawn.draw.input(i);
    });
    workers.for_blocks(layer.taps() * layer.filters, block, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) drawn.w[i] = drawn.draw.weight(i);
    });
  };
  const std::int64_t blocks = (layer.outputs() + block - 1) / block;
  const auto sum = [=, parts = execution.scratch<double>(blocks), total = execution.output<float>("sum")] {
    workers.for_blocks(layer.outputs(), block, [&](std::int64_t begin, std::int64_t end) {
      parts[begin / block] = sum_of(layer.y + begin, end - begin);
    });
    *total = static_cast<float>(std::accumulate(parts, parts + blocks, 0.0));
  };
  return pipeline(execution, draw, prepare(layer), sum);
}

}  // namespace gpulab::conv2d
