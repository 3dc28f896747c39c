#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// One reading of the machine, for the monitor.
namespace gpulab {

struct GpuProcess {
  std::int64_t pid = 0;
  /// Empty if unknown: in a container the PIDs are the host's.
  std::string name;
  std::optional<double> memory_bytes;
};

struct GpuStatus {
  /// "cuda:N", or "gpu:N" in the driver's order for a card that CUDA cannot use.
  std::string device;
  std::string name;
  /// By the keys of `status_fields`. A field that the card lacks is absent, never 0.
  std::map<std::string, double> numbers;
  std::map<std::string, std::string> words;
  std::optional<std::vector<GpuProcess>> processes;

  std::optional<double> number(const std::string& key) const;
};

struct MachineStatus {
  /// Of all CPUs, since the reading before.
  std::optional<double> cpu_percent;
  std::vector<GpuStatus> gpus;
  /// Why `gpus` is empty.
  std::string no_gpu_reason;
};

struct StatusField {
  const char* key;
  const char* label;
  /// "bytes" is scaled for people. Null for a field in words.
  const char* unit;
  const char* help;
};

const std::vector<StatusField>& status_fields();

/// "218 W", "2.40 GiB", "enabled" or "N/A".
std::string status_text(const GpuStatus& gpu, const std::string& key);
/// "97%  70 °C  218 W  2.40 GiB of 79.6 GiB".
std::string status_line(const GpuStatus& gpu);
/// "12%" or "N/A".
std::string cpu_load_text(const MachineStatus& status);
/// Every field and process, for a terminal.
std::string status_report(const MachineStatus& status);

std::string status_csv_header();
/// A row for each GPU, or one for the CPU alone. What is not available is N/A.
std::string status_csv_rows(double seconds, const MachineStatus& status);

}  // namespace gpulab
