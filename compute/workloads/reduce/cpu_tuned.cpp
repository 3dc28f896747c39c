// Reduce on the CPU, step 2 of 2: every core, every vector lane, and a tree.
// Step 1 had one running total. Here each block of the vector is folded by itself, and the blocks' results
// are folded in the same way until one is left. That is parallel, more accurate, and gives the same bits
// for any number of threads.
#include <array>

#include "compute/workloads/reduce/operators.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/workloads/reduce/cpu_tuned.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpulab::reduce::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T, class Vector>
HWY_INLINE Vector fold(Sum<T> /*op*/, Vector a, Vector b) {
  return hn::Add(a, b);
}
template <class T, class Vector>
HWY_INLINE Vector fold(Min<T> /*op*/, Vector a, Vector b) {
  return hn::IfThenElse(hn::Or(hn::Lt(a, b), hn::IsNaN(a)), a, b);
}
template <class T, class Vector>
HWY_INLINE Vector fold(Max<T> /*op*/, Vector a, Vector b) {
  return hn::IfThenElse(hn::Or(hn::Gt(a, b), hn::IsNaN(a)), a, b);
}

// The block's four quarters are read side by side: their totals do not wait for each other, and the
// processor fetches ahead in four places at once.
template <class T, class Op>
T fold_quarters(const T* x, std::int64_t n, Op op) {
  const hn::ScalableTag<T> tag;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(tag));
  const std::int64_t quarter = n / (4 * lanes) * lanes;
  auto a = hn::Set(tag, Op::start);
  auto b = a, c = a, d = a;
  for (std::int64_t i = 0; i < quarter; i += lanes) {
    a = fold(op, a, hn::LoadU(tag, x + i));
    b = fold(op, b, hn::LoadU(tag, x + i + quarter));
    c = fold(op, c, hn::LoadU(tag, x + i + 2 * quarter));
    d = fold(op, d, hn::LoadU(tag, x + i + 3 * quarter));
  }
  std::array<T, HWY_MAX_BYTES / sizeof(T)> totals{};
  hn::StoreU(fold(op, fold(op, a, b), fold(op, c, d)), tag, totals.data());
  T total = Op::start;
  for (std::int64_t i = 4 * quarter; i < n; ++i) total = op(total, x[i]);
  for (std::int64_t i = 0; i < lanes; ++i) total = op(total, totals[i]);
  return total;
}

Kernel prepare(Execution& execution) {
  return with_operands(execution, [&]<class T, class Op>(const T* x, std::int64_t n, T* result, Op op) {
    constexpr std::int64_t block = 8192;
    // Each level of the tree is a block's length shorter than the one before.
    T* levels = execution.scratch<T>(n / (block - 1) + 8);
    return [=, workers = execution.workers()] {
      const T* from = x;
      T* to = levels;
      std::int64_t count = n;
      for (; count > block; from = std::exchange(to, to + count)) {
        workers.for_blocks(count, block, [=](std::int64_t begin, std::int64_t end) {
          to[begin / block] = fold_quarters(from + begin, end - begin, op);
        });
        count = (count + block - 1) / block;
      }
      *result = fold_quarters(from, count, op);
    };
  });
}

}  // namespace
}  // namespace gpulab::reduce::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpulab::reduce {

HWY_EXPORT(prepare);

Kernel cpu_tuned(Execution& execution) {
  return HWY_DYNAMIC_DISPATCH(prepare)(execution);
}

}  // namespace gpulab::reduce
#endif
