#pragma once

#include <string>
#include <vector>

#include "compute/analysis/headline.hpp"
#include "compute/core/sheet.hpp"

// Running everything, and judging the machine by it.
namespace gpulab {

/// The ceilings, and then every classic preset. Each may still stand for a series. `common` gives the
/// devices, threads, budget and cache.
std::vector<Request> suite_requests(const Request& common, const std::vector<WorkloadInfo>& workloads);

/// The quick check: every device's ceilings, and each workload's first preset, checked and not timed.
std::vector<Request> check_requests(const Environment& environment,
                                    const std::vector<WorkloadInfo>& workloads);

/// A rough forecast for `suite_requests`.
double suite_seconds(const Environment& environment, double budget);

/// A cause of a lowered clock, with what to do about it.
std::string throttling_advice(const std::string& cause);

/// From best to worst. `NotRun` counts for neither.
enum class Grade { NotRun, Pass, Warn, Fail };

std::string to_string(Grade grade);

struct SuiteLine {
  Grade grade;
  /// "cuda:0 PCIe link", "conv2d classic".
  std::string subject;
  std::string result;
  /// Why it has that grade.
  std::string cause;
  /// An index into the results' runs, or -1 for a line about the machine.
  int run = -1;
  /// A warning of noisy times alone, which is less urgent than any other.
  bool only_noise = false;
};

/// A line for each ceiling and each run. If one of `recorded` has the same model of card, a kernel that is
/// much slower than it was there is a warning.
std::vector<SuiteLine> suite_summary(const Results& results, const std::vector<Results>& recorded = {});
/// "18 passed, 1 warning".
Headline suite_headline(const std::vector<SuiteLine>& lines);
Sheet suite_sheet(const std::vector<SuiteLine>& lines);

}  // namespace gpulab
