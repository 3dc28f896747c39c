#include "compute/cpu/workers.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <exception>
#include <vector>

namespace gpulab {

void Workers::spread() const {
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
  }
#pragma omp parallel num_threads(threads_)
  {
    cpu_set_t own = allowed;
    if (std::ssize(cpus) == threads_) {
      CPU_ZERO(&own);
      CPU_SET(cpus[omp_get_thread_num()], &own);
    }
    sched_setaffinity(0, sizeof own, &own);
  }
  // The caller has moved to its CPU and will mostly stay. It is not tied, or its new threads would be too.
  sched_setaffinity(0, sizeof allowed, &allowed);
}

void Workers::for_blocks(std::int64_t count, std::int64_t block, const Block& work) const {
  const std::int64_t blocks = (count + block - 1) / block;
  const int team = static_cast<int>(std::clamp<std::int64_t>(blocks, 1, threads_));
  std::atomic<bool> abandoned = false;
  std::exception_ptr first_error;

  const auto run_stretch = [&](int member) {
    // Rounded up, so that member 0, which paces them all, has the longest stretch.
    const std::int64_t first = (blocks * member + team - 1) / team;
    const std::int64_t last = (blocks * (member + 1) + team - 1) / team;
    try {
      for (std::int64_t i = first; i < last && !abandoned.load(std::memory_order_relaxed); ++i) {
        if (member == 0) pacer_->advance(static_cast<double>(i) / static_cast<double>(last));
        work(i * block, std::min(count, (i + 1) * block));
      }
    } catch (...) {  // An exception must not leave a parallel region.
      if (!abandoned.exchange(true)) first_error = std::current_exception();
    }
  };

  if (team == 1) {
    run_stretch(0);
  } else {
    // All threads, even if some have no block: OpenMP would end the others, and start new ones later.
#pragma omp parallel for num_threads(threads_) schedule(static, 1)
    for (int member = 0; member < team; ++member) run_stretch(member);
  }
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace gpulab
