#include "compute/cpu/workers.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <exception>
#include <vector>

namespace gpulab {
namespace {

// Of each thread. In a shorter loop, looking at the others' stretches would cost more than it saves.
constexpr std::int64_t fewest_blocks_to_share = 32;

/// It has a cache line to itself.
struct alignas(64) Counter {
  std::atomic<std::int64_t> count = 0;
};

}  // namespace

void Workers::spread() const {
  // With OMP_PROC_BIND or OMP_PLACES, OpenMP has placed them, and the caller's own CPUs are only one place.
  if (omp_get_proc_bind() != omp_proc_bind_false) return;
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

  // Rounded up, so that member 0, which paces them all, has the longest stretch.
  const auto start_of = [&](int member) { return (blocks * member + team - 1) / team; };
  const bool shared = team > 1 && blocks >= fewest_blocks_to_share * team;
  std::vector<Counter> taken(shared ? static_cast<std::size_t>(team) : 0);

  const auto run_stretch = [&](int member) {
    std::int64_t taken_alone = 0;
    double share = 0;
    try {
      for (int turn = 0; turn < (shared ? team : 1); ++turn) {
        const int owner = (member + turn) % team;
        const std::int64_t first = start_of(owner);
        const std::int64_t last = start_of(owner + 1);
        while (!abandoned.load(std::memory_order_relaxed)) {
          const std::int64_t i = first + (shared ? taken[owner].count++ : taken_alone++);
          if (i >= last) break;
          if (owner == 0) share = static_cast<double>(i) / static_cast<double>(last);
          if (member == 0) pacer_->advance(share);
          work(i * block, std::min(count, (i + 1) * block));
        }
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
