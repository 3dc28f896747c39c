#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "compute/core/series.hpp"
#include "ui/theme.hpp"

// What the charts show, apart from how it is drawn.
namespace gpulab {

struct Bar {
  /// Without one, only the label is written.
  std::optional<Interval> value;
  Ink ink;
  QString label;
  /// Follows the label, more quietly.
  QString remark{};
};

struct BarRow {
  QString name;
  std::vector<Bar> bars;
  /// Written in place of the bars if there are none.
  QString absent;
  QString tip;
};

struct BarData {
  enum class Unit { Seconds, Ratio };

  QString title;
  Unit unit = Unit::Seconds;
  std::vector<BarRow> rows{};
  /// The bars are parts of one whole, which a log scale would hide.
  bool parts = false;
};

/// `jobs` adds rows for variants that are yet to run, so that the chart does not jump as they finish.
BarData time_bars(const Run& run, const std::vector<Job>& jobs);
BarData speedup_bars(const Run& run, const std::vector<Job>& jobs);
/// A row for each variant, with a bar for each value of the series.
BarData series_bars(const Series& series);
BarData stage_bars(const Measurement& measurement);

}  // namespace gpulab
