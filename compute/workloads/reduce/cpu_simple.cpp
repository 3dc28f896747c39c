// Reduce on the CPU, step 1 of 2: one running total.
// Each addition waits for the one before it, so the core mostly idles. And the larger the total grows, the
// more of each new term is rounded away.
#include "compute/workloads/reduce/operators.hpp"

namespace gpulab::reduce {

Kernel cpu_simple(Execution& execution) {
  const Workers workers = execution.workers().one_thread();
  return with_operands(execution, [=]<class T, class Op>(const T* x, std::int64_t n, T* result, Op op) {
    return [=] {
      *result = Op::start;
      workers.for_blocks(n, 65536, [=](std::int64_t begin, std::int64_t end) {
        T total = *result;
        for (std::int64_t i = begin; i < end; ++i) total = op(total, x[i]);
        *result = total;
      });
    };
  });
}

}  // namespace gpulab::reduce
