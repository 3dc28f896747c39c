#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gpulab {

struct CpuInfo {
  std::string name;
  /// What the process may use, after affinity masks and container quotas.
  int threads = 1;
  std::string vector_instructions;
  std::int64_t memory_bytes = 0;
  /// The size of one cache of each level, by "L1", "L2" and "L3".
  std::map<std::string, std::int64_t> cache_bytes{};
};

struct GpuInfo {
  int index = 0;
  std::string name;
  std::string compute_capability;
  int multiprocessors = 0;
  std::int64_t l2_bytes = 0;
  std::int64_t memory_bytes = 0;

  std::string uuid{};
  std::string bus_id{};
  /// These come from the driver's NVML, when the engine starts. Empty if it does not say.
  std::optional<std::int64_t> memory_used_bytes{};
  std::optional<std::int64_t> memory_free_bytes{};
  std::string pcie_link{};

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
