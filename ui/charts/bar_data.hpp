#pragma once

#include <QString>
#include <optional>
#include <vector>
#include "ui/charts/scale.hpp"

#include "compute/model/series.hpp"
#include "ui/theme/theme.hpp"

// What the charts show, apart from how it is drawn.
namespace gpulab {

struct Bar {
  /// Without one, only the label is written.
  std::optional<Interval> value;
  Ink ink;
  QString label;
  /// Follows the label, more quietly.
  QString remark{};
  /// Drawn as an outline: the earlier side of a comparison.
  bool hollow = false;
  /// If any, they are stacked in place of the one bar, and add up to its value. One without ink is a gap.
  std::vector<std::pair<double, std::optional<Ink>>> segments{};
  /// A second figure of its row, drawn thinner.
  bool minor = false;
};

struct BarRow {
  QString name;
  std::vector<Bar> bars;
  /// Written in place of the bars if there are none.
  QString absent;
  QString tip;
  /// Written at the far right.
  QString verdict{};
  /// The headline is about it.
  bool strong = false;
};

struct LegendEntry {
  QString text;
  /// Empty for the interval's sign.
  std::optional<Ink> ink{};
  bool hollow = false;
};

struct BarData {
  using Unit = PlotAxis::Unit;
  /// No more are drawn, and the title then says so.
  static constexpr std::size_t most_rows = 64;

  QString title;
  Unit unit = Unit::Seconds;
  std::vector<BarRow> rows{};
  /// Never on a log scale, which would hide how parts make a whole.
  bool linear = false;
  std::vector<LegendEntry> legend{};
};

/// "1.20 ms (1.19 ms to 1.22 ms, 40 samples)".
std::string describe_timing(const Timing& timing);

/// A measurement's figures and check in full, for a tooltip.
QString describe_measurement(const Run& run, const Measurement& m);

/// Logarithmic if the values span decades.
Scale scale_of(const BarData& data);

Ink ink_of(const Measurement& measurement);
/// " (fp16)". Empty at full precision.
std::string precision_note(const Measurement& m);
/// " (fp16)", " (expected-failure)": why a time is not comparable with the others. Empty if it is.
std::string caveat(const Measurement& measurement);

/// Each variant's times, and its speedup. `jobs` adds rows for variants that are yet to run, so that the
/// chart does not jump as they finish.
BarData time_bars(const Run& run, const std::vector<Job>& jobs, bool with_speedups = true);

/// A row for each variant, with a bar for each value of the series.
BarData series_bars(const Series& series);
BarData stage_bars(const Run& run, const Measurement& measurement);
/// A row for each stream of each variant that has a timeline, on one axis. No rows unless one has several
/// parts.
BarData timeline_bars(const Run& run);

}  // namespace gpulab
