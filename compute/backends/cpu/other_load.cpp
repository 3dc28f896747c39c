#include "compute/backends/cpu/other_load.hpp"

#include <unistd.h>
#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <sstream>

#include "compute/backends/cpu/team.hpp"

namespace gpulab {
namespace {

struct Ticks {
  double busy;
  double idle;
};

/// The counts that follow a CPU's name in /proc/stat.
Ticks read_ticks(std::istream& fields) {
  std::array<double, 8> ticks{};  // user, nice, system, idle, waiting, interrupts, soft interrupts, stolen
  for (double& count : ticks) fields >> count;
  const double idle = ticks[3] + ticks[4];
  return {std::reduce(ticks.begin(), ticks.end()) - idle, idle};
}

}  // namespace

std::optional<double> CpuLoad::percent() {
  std::ifstream file("/proc/stat");
  const auto [busy, idle] = read_ticks(file.ignore(3));  // The first line is "cpu", the sum of all CPUs.
  if (!file || busy + idle <= total_) return std::nullopt;
  const double idle_share = (idle - idle_) / (busy + idle - total_);
  idle_ = idle;
  total_ = busy + idle;
  return std::clamp(100 * (1 - idle_share), 0.0, 100.0);
}

std::optional<double> CpuTime::other_load() const {
  return all > 0 ? std::optional(std::clamp(others / all, 0.0, 1.0)) : std::nullopt;
}

double own_cpu_seconds() {
  // Linux adds a running thread's time to the process's only at its next tick, or when its own clock is read.
  // In a round of a few ticks, what is missing would pass for other programs' load.
  std::error_code missing;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", missing)) {
    // As pthread_getcpuclockid makes it, for a thread that a library started.
    const auto clock = static_cast<clockid_t>(~std::stoul(task.path().filename()) << 3U | 6U);
    timespec unused{};
    clock_gettime(clock, &unused);
  }
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

OtherLoadWatch::OtherLoadWatch(int usable_cpus)
    : usable_cpus_(usable_cpus), cpus_(allowed_cpus()), start_(read()) {}

OtherLoadWatch::Reading OtherLoadWatch::read() const {
  const double tick = 1.0 / static_cast<double>(sysconf(_SC_CLK_TCK));
  Reading reading{.own = own_cpu_seconds()};
  std::ifstream file("/proc/stat");
  std::string line;
  std::getline(file, line);  // The sum of all CPUs.
  while (std::getline(file, line) && line.starts_with("cpu")) {
    std::istringstream fields(line.substr(3));
    int cpu = 0;
    fields >> cpu;
    if (std::ranges::count(cpus_, cpu) == 0) continue;
    const auto [busy, idle] = read_ticks(fields);
    reading.idle += idle * tick;
    reading.busy += busy * tick;
  }
  return reading;
}

void OtherLoadWatch::add_to(CpuTime& total) const {
  const Reading now = read();
  if (now.busy + now.idle == 0) return;  // Some sandboxes count nothing.
  const double seconds = watch_.seconds();
  const auto cpus = static_cast<double>(cpus_.size());
  // Both counters are coarse, and the lower estimate raises no false alarm.
  const double busy = std::min(now.busy - start_.busy, cpus * seconds - (now.idle - start_.idle));
  const double others = busy - (now.own - start_.own);
  const double spare = std::max(cpus - usable_cpus_, 0.0) * seconds;
  total.others += spare > 0 ? std::max(others - spare, 0.0) : others;
  total.all += usable_cpus_ * seconds;
}

}  // namespace gpulab
