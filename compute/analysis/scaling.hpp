#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/analysis/headline.hpp"
#include "compute/model/series.hpp"

// What a sweep's results say.
namespace gpulab {

enum class Scope { KernelOnly, EndToEnd };

/// The measurement must be timed.
const Timing& timing_of(const Measurement& measurement, Scope scope);

/// "2^20", "1,000" or "0.25".
std::string position_text(double position);

/// A place between two points, to two digits. Past 1 it is rounded up to a whole number, as sizes are.
std::string estimate_text(double position);

/// The headline's speedup of the GPU over all CPU threads. Nothing unless both sides were timed.
std::optional<Interval> gpu_speedup(const Run& run, Scope scope);

/// Whether some point has such a speedup.
bool has_both_sides(const Series& sweep);

struct BreakEven {
  enum class Kind {
    Unknown,  ///< fewer than two points have both sides
    Always,   ///< the GPU is ahead at every point
    Never,    ///< it is not ahead at the last point
    Crossing
  };
  Kind kind = Kind::Unknown;
  /// For a crossing: the last point where the GPU is not ahead, the one after, and the estimate between them.
  double below = 0;
  double above = 0;
  double position = 0;
  /// The points where the GPU is ahead, though it is not at a later one.
  std::vector<double> passing_leads{};
};

/// From where on the GPU stays ahead, beyond its interval.
BreakEven break_even(const Series& series, Scope scope);

/// Where the data outgrows a cache.
struct CacheMark {
  /// "GPU L2, 50.0 MiB".
  std::string label;
  bool on_gpu = false;
  double position = 0;
};

/// Only those within the sweep.
std::vector<CacheMark> cache_marks(const Series& series, const Environment& environment);

/// The sweep's answer: from what size the GPU pays, or else how the time grows.
Headline scaling_headline(const Series& series);
/// What was left out and why, a sentence for each variant or point.
std::vector<std::string> skipped_points(const Series& series);

}  // namespace gpulab
