// The matrix product with oneDNN, on every core. Few CPUs multiply bfloat16, so it is widened to float32
// first, and that is part of the time.

#include "compute/workloads/common/onednn_tiles.hpp"
#include "compute/workloads/matmul/matmul.hpp"

namespace gpulab::matmul {
namespace {

constexpr std::int64_t block_values = 1 << 16;

// Thinner slices would spend their time on reading and writing c.
constexpr std::int64_t least_depth = 256;

/// A call cannot be stopped, so a large product takes several. It is cut along k first: sgemm works in such
/// slices anyway, while each band of rows would pack all of b again.
Kernel with_sgemm(const Sizes& s, const Workers& workers, const float* a, const float* b, float* c) {
  const std::int64_t wanted = onednn::items_per_call(s.k, 2 * static_cast<double>(s.m * s.n), workers);
  const std::int64_t depth = std::max(wanted, std::min(s.k, least_depth));
  const std::int64_t rows = wanted >= least_depth
                                ? s.m
                                : onednn::items_per_call(s.m, 2 * static_cast<double>(s.n * depth), workers);
  const std::int64_t slices = (s.k - 1) / depth + 1;
  const std::int64_t bands = (s.m - 1) / rows + 1;
  return [=] {
    workers.one_thread().for_blocks(bands * slices, 1, [&](std::int64_t call, std::int64_t /*end*/) {
      const std::int64_t top = call / slices * rows;
      const std::int64_t first = call % slices * depth;
      if (dnnl::sgemm('N', 'N', std::min(rows, s.m - top), s.n, std::min(depth, s.k - first), 1,
                      a + top * s.k + first, s.k, b + first * s.n, s.n, first == 0 ? 0 : 1, c + top * s.n,
                      s.n) != dnnl::status::success)
        throw std::runtime_error("oneDNN's sgemm failed");
    });
  };
}

/// Tiles must repay packing b, and be enough for all threads. sgemm can also share out the terms of a sum.
Kernel product(Execution& execution, const Sizes& s, const float* a, const float* b, float* c) {
  constexpr std::int64_t side = 256;
  if (s.m / side * (s.n / side) < 2 * std::int64_t{execution.workers().threads()} || s.m < 2 * side)
    return with_sgemm(s, execution.workers(), a, b, c);
  return [tiles = onednn::Tiles(execution, {s.m, s.n, s.k, a, b, c})] {
    tiles.pack();
    tiles.multiply();
  };
}

void widen(const std::uint16_t* from, float* to, std::int64_t count, const Workers& workers) {
  workers.for_blocks(count, block_values, [=](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) to[i] = std::bit_cast<float>(std::uint32_t{from[i]} << 16U);
  });
}

void narrow(const float* from, std::uint16_t* to, std::int64_t count, const Workers& workers) {
  workers.for_blocks(count, block_values, [=](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      const auto bits = std::bit_cast<std::uint32_t>(from[i]);
      to[i] = static_cast<std::uint16_t>(std::isnan(from[i]) ? 0x7FC0
                                                             : (bits + 0x7FFFU + (bits >> 16U & 1U)) >> 16U);
    }
  });
}

}  // namespace

Kernel cpu_onednn(Execution& execution) {
  const Sizes s(execution.problem());
  if (s.dtype == DType::Float32)
    return product(execution, s, execution.input<float>("a"), execution.input<float>("b"),
                   execution.output<float>("c"));
  auto* a = execution.scratch<float>(s.m * s.k);
  auto* b = execution.scratch<float>(s.k * s.n);
  auto* c = execution.scratch<float>(s.m * s.n);
  return [=, &execution, workers = execution.workers(), multiply = product(execution, s, a, b, c)] {
    widen(execution.input<std::uint16_t>("a"), a, s.m * s.k, workers);
    widen(execution.input<std::uint16_t>("b"), b, s.k * s.n, workers);
    multiply();
    narrow(c, execution.output<std::uint16_t>("c"), s.m * s.n, workers);
  };
}

}  // namespace gpulab::matmul
