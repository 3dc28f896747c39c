#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace gpulab {

struct CpuInfo {
  std::string name;
  /// What the process may use, after affinity masks and container quotas.
  int threads = 1;
  std::string vector_instructions;
  std::int64_t memory_bytes = 0;
};

struct GpuInfo {
  int index = 0;
  std::string name;
  std::string compute_capability;
  int multiprocessors = 0;
  std::int64_t l2_bytes = 0;
  std::int64_t memory_bytes = 0;

  std::string device() const { return "cuda:" + std::to_string(index); }
};

/// The machine that an engine runs on.
struct Environment {
  CpuInfo cpu;
  std::vector<GpuInfo> gpus;
  /// Why `gpus` is empty, and what would mend it.
  std::string no_gpu_reason;
  std::map<std::string, std::string> versions;
  std::string date;
};

}  // namespace gpulab
