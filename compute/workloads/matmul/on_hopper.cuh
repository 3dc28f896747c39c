// What comes before and after the product on Hopper. Its copy engine takes only rows that start at multiples
// of 16 bytes, so other matrices go through a copy.
#pragma once

#include "compute/workloads/common/adding_up.cuh"
#include "compute/workloads/common/wgmma_product.hpp"
#include "compute/workloads/matmul/matmul.hpp"

namespace gpulab::matmul {

inline constexpr int copy_threads = 256, copied_each = 8;

/// A warp for each 256 values of a row.
template <class From, class To>
__global__ void copy_rows(hopper::Matrix from, To* __restrict__ to, std::int64_t pitch,
                          unsigned warps_a_row) {
  const unsigned warp = blockIdx.x * (copy_threads / 32) + threadIdx.x / 32;
  const std::int64_t row = warp / warps_a_row;
  const int first = static_cast<int>(warp % warps_a_row * copied_each * 32 + threadIdx.x % 32);
  const auto last = static_cast<int>(from.columns - 1);
  if (row >= from.rows) return;
  From values[copied_each];
#pragma unroll
  for (int i = 0; i < copied_each; ++i)
    values[i] = (static_cast<const From*>(from.data) + row * from.pitch)[min(first + 32 * i, last)];
#pragma unroll
  for (int i = 0; i < copied_each; ++i) {
    if (first + 32 * i <= last) to[row * pitch + first + 32 * i] = To(values[i]);
  }
}

/// The launches of one product.
class Steps {
 public:
  explicit Steps(Execution& execution) : execution_(execution) {}

  void add(Kernel step) { steps_.push_back(std::move(step)); }

  /// The input `name`, which is of `From`, as the copy engine takes a matrix of `To`.
  template <class From, class To>
  hopper::Matrix factor(const char* name, std::int64_t rows, std::int64_t columns) {
    const hopper::Matrix given{execution_.input<From>(name), rows, columns, columns};
    if (std::is_same_v<From, To> && columns * sizeof(To) % 16 == 0) return given;
    const std::int64_t pitch = round_up(columns, 128 / sizeof(To));
    To* converted = execution_.scratch<To>(rows * pitch);
    copy<From>(given, converted, pitch);
    return {converted, rows, columns, pitch};
  }

  /// Ends with the product, into the execution's c, which is of `T`.
  template <class T>
  Kernel finish(hopper::Product product) {
    const Sizes s(execution_.problem());
    T* c = execution_.output<T>("c");
    product.pieces = hopper::best_pieces(product, gpu_of(execution_));
    const std::int64_t pitch = round_up(s.n, 16 / sizeof(T));
    if (product.pieces > 1) {
      const std::int64_t rows = product.pieces * product.rows_of_piece();
      auto* results = execution_.scratch<float>(rows * pitch);
      product.result = hopper::Form::Float32;
      multiply(product, {results, rows, s.n, pitch});
      add(adding_up(execution_, {results, product.pieces, product.rows_of_piece() * pitch, pitch}, s.m, s.n,
                    c));
    } else if (pitch == s.n) {
      multiply(product, {c, s.m, s.n, pitch});
    } else {
      const hopper::Matrix padded{execution_.scratch<T>(s.m * pitch), s.m, s.n, pitch};
      multiply(product, padded);
      copy<T>(padded, c, s.n);
    }
    return [steps = steps_] {
      for (const Kernel& step : steps) step();
    };
  }

 private:
  void multiply(hopper::Product product, const hopper::Matrix& c) {
    product.c = c;
    product.follows = !steps_.empty();
    add(hopper::prepare(product, gpu_of(execution_), stream_of(execution_)));
  }

  template <class From, class To>
  void copy(const hopper::Matrix& from, To* to, std::int64_t pitch) {
    add([=, across = blocks_for(from.columns, copied_each * 32), stream = stream_of(execution_)] {
      copy_rows<From><<<blocks_for(from.rows * across, copy_threads / 32), copy_threads, 0, stream>>>(
          from, to, pitch, across);
    });
  }

  Execution& execution_;
  std::vector<Kernel> steps_;
};

}  // namespace gpulab::matmul
