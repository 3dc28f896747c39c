#include "compute/backends/cpu/workers.hpp"

#include <omp.h>
#include <algorithm>
#include <exception>
#include <vector>

#include "compute/backends/cpu/team.hpp"

namespace gpulab {

void Workers::spread(bool uses_openmp) const {
  omp_set_num_threads(threads_);
  if (omp_get_proc_bind() != omp_proc_bind_false) return;  // OpenMP has placed them as the user asked.
  const std::vector<int> cpus = allowed_cpus();
#pragma omp parallel num_threads(uses_openmp ? threads_ : 1)
  run_on(std::ssize(cpus) == threads_ ? std::vector{cpus[omp_get_thread_num()]} : cpus);
  // The caller will mostly stay where it is. It is not tied, or its new threads would be too.
  run_on(cpus);
}

void Workers::for_blocks(std::int64_t count, std::int64_t block, const Block& work) const {
  const std::int64_t blocks = (count + block - 1) / block;
  const int owners = static_cast<int>(std::clamp<std::int64_t>(blocks, 1, threads_));
  std::atomic<bool> abandoned = false;
  std::exception_ptr first_error;
  // Rounded up, so that member 0, which paces them all, has the longest stretch.
  const auto start_of = [&](int member) { return (blocks * member + owners - 1) / owners; };
  // Each has a cache line to itself.
  struct alignas(64) Counter {
    std::atomic<std::int64_t> count = 0;
  };
  std::vector<Counter> taken(static_cast<std::size_t>(owners));
  std::atomic<int> stretches_left = owners;

  const auto take_blocks = [&](int member) {
    double share = 0;
    try {
      for (int turn = 0; member < owners && turn < owners && stretches_left > 0; ++turn) {
        const int owner = (member + turn) % owners;
        const std::int64_t first = start_of(owner);
        const std::int64_t length = start_of(owner + 1) - first;
        // Looking first leaves a finished stretch's counter in every cache.
        while (taken[owner].count < length && !abandoned.load(std::memory_order_relaxed)) {
          const std::int64_t i = taken[owner].count++;
          if (i >= length) break;
          if (i == length - 1) --stretches_left;
          if (owner == 0) share = static_cast<double>(i) / static_cast<double>(length);
          if (member == 0) pacer_->advance(share);
          work((first + i) * block, std::min(count, (first + i + 1) * block));
        }
      }
    } catch (...) {
      if (!abandoned.exchange(true)) first_error = std::current_exception();
    }
  };
  if (owners == 1) {
    take_blocks(0);
  } else if (on_openmp_) {
#pragma omp parallel num_threads(threads_)
    take_blocks(omp_get_thread_num());
  } else {
    Team::shared().run(threads_, std::ref(take_blocks));
  }
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace gpulab
