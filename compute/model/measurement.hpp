#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/error_stats.hpp"
#include "compute/core/statistics.hpp"
#include "compute/model/conditions.hpp"
#include "compute/model/environment.hpp"
#include "compute/model/request.hpp"
#include "compute/model/span.hpp"
#include "compute/model/trace.hpp"

namespace gpulab {

enum class Status { Ok, Unsupported, Skipped, Cancelled, Failed };

/// From best to worst.
enum class Verdict { Identical, Rounding, Approximate, ExpectedFailure, Wrong };

std::string to_string(Status status);
std::string to_string(Verdict verdict);

/// How an output compares with the float64 reference, rounded to the output's type.
struct Check {
  Verdict verdict = Verdict::Identical;
  std::int64_t compared = 0;
  std::int64_t differing = 0;
  double max_abs = 0;
  double relative_l2 = 0;
  /// Elements of the output. More than `compared` where the reference is a sample of rows.
  std::int64_t elements = 0;
  /// What went wrong, or what limits the check.
  std::string detail{};
};

/// A part of the work that was also timed by itself, such as one layer.
struct StageTime {
  std::string name;
  double seconds = 0;
};

/// A variant's error against the reference, after so many iterations, layers or elements.
struct GrowthPoint {
  std::int64_t at = 0;
  double relative_l2 = 0;
  double max_abs = 0;
};

/// The medians of the three parts of end to end, on the host's clock. So `kernel` includes its launch.
struct Breakdown {
  double upload = 0;
  double kernel = 0;
  double download = 0;
};

/// How a user's kernel fared on one of its workload's test cases.
struct CaseResult {
  Settings settings;
  Verdict verdict = Verdict::Identical;
  /// Empty if it passed.
  std::string reason{};
};

/// One student's kernel, graded.
struct Submission {
  std::string file;
  /// Why it fails. Empty if it passes.
  std::string reason{};
  std::vector<CaseResult> cases{};
  /// Its time on a GPU, if there was one.
  std::optional<double> seconds{};

  bool passes() const { return reason.empty(); }
};

struct Measurement {
  std::string variant;
  DeviceId device;
  Status status = Status::Ok;
  std::string reason{};
  Precision precision = Precision::Full;
  bool serial = false;
  std::optional<double> first_call{};
  std::optional<Timing> kernel{};
  std::optional<Timing> end_to_end{};
  double bytes = 0;
  double flops = 0;
  std::optional<Check> check{};
  /// Whatever a reader must know to trust the figures.
  std::vector<std::string> notes{};
  /// End to end again, with plain cudaMemcpy in place of staged transfers.
  std::optional<Timing> plain_copy{};
  /// Allocating, and making ready what stays on the device. Part of no other time.
  std::optional<double> build_time{};
  /// Its buffers on its device, a library's workspace included.
  double bytes_held = 0;
  std::vector<StageTime> stages{};
  std::optional<Launches> launches{};
  std::optional<Conditions> conditions{};
  std::vector<GrowthPoint> growth{};
  std::optional<Breakdown> breakdown{};
  /// Which physical limit of the card this time would break, and by how much. Empty if none.
  std::string beyond_peak{};
  /// Of each different kernel that it launches.
  std::vector<KernelResources> resources{};
  /// What the host's clock shows around the launch if nobody waits for the GPU. It is not the work's time.
  std::optional<double> unsynchronised{};
  /// It was skipped because one call would have taken too long.
  bool too_slow = false;
  /// What the first call of a user's kernel wrote with printf.
  std::string printed{};
  /// Of a simulated call, which has no times.
  std::optional<Trace> trace{};
  std::vector<CaseResult> cases{};
  std::vector<Span> timeline{};

  bool on_gpu() const { return device.is_gpu(); }
  bool checked() const { return check.has_value(); }
  bool timed() const { return status == Status::Ok && kernel && end_to_end; }
  /// Right to within the rounding of its data type.
  bool exact() const { return check && check->verdict <= Verdict::Rounding; }
  bool faulty() const { return status == Status::Failed || (check && check->verdict == Verdict::Wrong); }
  bool shared_the_gpu() const { return conditions && conditions->other_processes > 0; }
  /// Other processes took enough of the CPU to change a speedup: 15% of it, or most of one of many `threads`'
  /// CPUs. An idle desktop takes less.
  bool shared_the_cpu(int threads) const {
    return conditions && conditions->other_cpu_load >= std::clamp(0.6 / threads, 0.03, 0.15);
  }
  /// Unique within a run.
  std::string key() const { return variant + "@" + to_string(device); }
  /// Forgets all that sampling found, for a result that later proves wrong.
  void drop_times();
};

/// How the outputs on the two sides of the headline differ from each other.
struct PairDifference {
  std::string left;
  std::string right;
  ErrorStats difference;
};

struct Run {
  Request request;
  Parameters parameters;
  /// A few words for a list, such as "64x256x256 uint8".
  std::string summary;
  int threads = 1;
  /// The bytes of the tensors that the work must hold, to compare with a cache's size.
  double working_set = 0;
  /// The work is itself a transfer: `kernel` and `end_to_end` are the same, and the paths compare with each
  /// other.
  bool is_transfer = false;
  std::vector<Measurement> measurements;
  std::optional<PairDifference> pair;
  std::vector<ReportLine> report;
  /// What the user called it. Empty if nothing.
  std::string name;
  /// When it began, as in "2030-01-31T12:00:00Z".
  std::string date;
  /// Results are missing from it, or runs from the series that it ends.
  bool stopped = false;

  /// The variant's id, with its device if the run has it on several.
  std::string label(const Measurement& measurement) const;
};

/// For a side that a run may lack.
inline bool is_timed(const Measurement* measurement) {
  return measurement != nullptr && measurement->timed();
}

/// What a results file holds.
struct Results {
  Environment environment;
  std::vector<Run> runs;
};

/// The two sides of a run's speedup. The pointers are into the run, and any of them can be null.
struct Contenders {
  /// The fastest exact all-core CPU variant at the data's precision.
  const Measurement* cpu = nullptr;
  /// The fastest exact GPU variant at the data's precision.
  const Measurement* gpu = nullptr;
  /// The exact variant that runs on one plain thread.
  const Measurement* serial = nullptr;
};

/// In a run without sampling, where nothing is fastest, the first of each kind stands in.
Contenders contenders(const Run& run);

}  // namespace gpulab
