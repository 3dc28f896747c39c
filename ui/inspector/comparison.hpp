#pragma once

#include <atomic>
#include <map>

#include "compute/core/comparison.hpp"
#include "ui/imaging/difference_map.hpp"
#include "ui/models/record.hpp"

namespace gpulab {

/// Which two results of a record to compare. Sides are measurement keys.
struct ComparisonChoice {
  std::string input;
  std::string output;
  std::string left;
  std::string right;
  std::int64_t image = 0;
  /// Go to the image that differs most, if the chosen one does not differ at all.
  bool seek_difference = false;
};

/// All that the Differences tab draws.
struct Comparison {
  struct Picture {
    Tensor values;
    Pyramid pyramid;
  };

  RecordPtr record;
  ComparisonChoice choice;
  std::int64_t images = 0;
  Picture before;
  Picture left;
  Picture right;
  DifferenceMap map;
  /// Each result against the left one, over the whole batch, by key.
  std::map<std::string, Difference> against_left;
};

/// Slow: call it off the UI thread. Throws Cancelled once `abandon` is set.
Comparison compare_results(const RecordPtr& record, const ComparisonChoice& choice,
                           const std::atomic<bool>& abandon);

/// The pair's difference in a sentence.
QString summary_of(const Comparison& comparison);
/// One pixel's values on each side.
QString probe_text(const Comparison& comparison, QPoint pixel);
/// "3 levels" for bytes, and the plain number for floats.
QString amount_text(double amount, DType dtype);

}  // namespace gpulab
