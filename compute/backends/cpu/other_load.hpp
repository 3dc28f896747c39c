#pragma once

#include <optional>
#include <vector>

#include "compute/core/stopwatch.hpp"

namespace gpulab {

/// CPU time, summed over the CPUs that the process may use.
struct CpuTime {
  double all = 0;
  /// The part of it that went to other processes. It can be a little below 0, as the system counts in ticks.
  double others = 0;

  /// From 0 to 1. Nothing if no time was counted.
  std::optional<double> other_load() const;
};

/// Of all of this process's threads, up to this moment.
double own_cpu_seconds();

/// Measures how much of the CPU other processes take, from its construction on.
class OtherLoadWatch {
 public:
  /// A container's quota can leave the process fewer `usable_cpus` than it may run on.
  explicit OtherLoadWatch(int usable_cpus);
  /// Adds the time so far to `total`.
  void add_to(CpuTime& total) const;

 private:
  struct Reading {
    double busy = 0;
    double idle = 0;
    double own = 0;
  };
  Reading read() const;

  int usable_cpus_;
  std::vector<int> cpus_;
  Reading start_;
  Stopwatch watch_;
};

/// The load of the whole machine, for the monitor.
class CpuLoad {
 public:
  CpuLoad() { percent(); }

  /// How busy all CPUs have been since the last call. Nothing if too little time has passed to tell.
  std::optional<double> percent();

 private:
  double total_ = 0;
  double idle_ = 0;
};

}  // namespace gpulab
