#pragma once

#include "compute/client/record.hpp"

namespace gpulab {

/// What a real card computed for a built-in input, so that a machine without one has a CPU-GPU map too.
struct RecordedOutput {
  /// As "H100".
  QString card;
  std::string variant;
  Tensor values;
  /// Its kernel's time on that card.
  double seconds = 0;
};

/// Null unless the record is of the very problem that was recorded, and has no GPU result of its own, real or
/// simulated.
///
/// The file holds only how the card's bits differ from one CPU variant's, and their hash. So this is also
/// null if that variant did not run, or if this machine computes other bits for it.
const RecordedOutput* recorded_output(const Record& record, const std::string& output);

}  // namespace gpulab
