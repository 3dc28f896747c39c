#include "compute/cpu/cpu_info.hpp"

#include <hwy/targets.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "compute/core/memory.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

std::string model_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return trim(line.substr(line.find(':') + 1));
  }
  return "unknown CPU";
}

int usable_threads() {
  const int allowed = omp_get_num_procs();
  // Under a container's quota, more threads than it pays for would be throttled in mid-sample.
  double quota = 0;
  double period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  const int paid_for = quota > 0 && period > 0 ? static_cast<int>(std::ceil(quota / period)) : allowed;
  return std::min({allowed, paid_for, omp_get_thread_limit()});
}

std::string vector_instructions() {
  const auto targets = hwy::SupportedTargets() & HWY_TARGETS;
  // Highway numbers its best target lowest, and calls AVX-512 "AVX3".
  const std::string name = hwy::TargetName(targets & -targets);
  return name.starts_with("AVX3") ? "AVX-512" : name;
}

}  // namespace

void probe_cpu(Environment& environment) {
  environment.cpu = {.name = model_name(),
                     .threads = usable_threads(),
                     .vector_instructions = vector_instructions(),
                     .memory_bytes = static_cast<std::int64_t>(total_host_memory())};
  environment.versions["compiler"] = GPULAB_COMPILER;
  environment.versions["highway"] = GPULAB_HIGHWAY_VERSION;
}

}  // namespace gpulab
