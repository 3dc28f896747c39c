#pragma once

#include <string>
#include <vector>

#include "compute/core/measurement.hpp"

// A run as rows of text, the same for the terminal and the window.
namespace gpulab {

struct Column {
  const char* title;
  const char* help;
  bool numeric;
};

const std::vector<Column>& table_columns();

/// One cell for each column.
std::vector<std::string> table_row(const Run& run, const Measurement& measurement);

/// What every speedup in the table is measured against: the headline's CPU side, or one plain thread in a
/// run without a GPU. Null if there is none.
const Measurement* speedup_baseline(const Run& run);

/// Whether it has times and a result that is fit to be compared.
bool earns_speedup(const Measurement& measurement);

/// Sentences for what the cells cannot hold: reasons, faults and limits, each naming its variants.
std::vector<std::string> table_footnotes(const Run& run);

/// The table with aligned columns, for a terminal or the clipboard.
std::string table_text(const Run& run);

/// A row for each measurement, with unrounded seconds.
std::string results_csv(const Results& results);

}  // namespace gpulab
