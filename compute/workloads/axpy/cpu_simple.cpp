// Axpy on the CPU, step 1 of 2: one loop on one thread.
// The arithmetic is nothing. The loop waits for memory, and one core cannot ask for all that memory can give.
#include "compute/workloads/axpy/operands.hpp"

namespace gpulab::axpy {

Kernel cpu_simple(Execution& execution) {
  const Workers workers = execution.workers().one_thread();
  return with_operands(execution, [=]<class T>(T a, const T* x, const T* y, T* out, std::int64_t n) {
    workers.for_blocks(n, 65536, [=](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) out[i] = a * x[i] + y[i];
    });
  });
}

}  // namespace gpulab::axpy
