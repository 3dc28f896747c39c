#pragma once

#include <string>
#include <vector>

#include "compute/core/measurement.hpp"
#include "compute/core/sheet.hpp"

// Runs that `expand_series` made from one request, taken together again.
namespace gpulab {

using Series = std::vector<Run>;

/// What sets the run apart in its series, such as "128x16384". Empty if it stands alone.
std::string series_value(const Run& run);

/// The request that this one was expanded from.
Request whole_series(Request request);

/// A file's runs, with the neighbours of each series together and every other run by itself.
std::vector<Series> group_series(const std::vector<Run>& runs);

/// One variant across a series. The pointers are into the runs, and null where a run does not have it.
struct SeriesRow {
  std::string label;
  std::vector<const Measurement*> measurements;
};

/// Without the variants that could run on none of it.
std::vector<SeriesRow> series_rows(const Series& series);

/// "Time by shape".
std::string series_title(const Series& series);

/// Variants by series value. A sweep has many values, so there each is a row, with its speedups.
Sheet series_sheet(const Series& series);
/// The same for a terminal or the clipboard.
std::string series_text(const Series& series);

}  // namespace gpulab
