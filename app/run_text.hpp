#pragma once

#include <string>

#include "compute/core/measurement.hpp"

namespace gpulab {

/// All that `gpulab run` prints about one run: the answer, the table, the report and why.
std::string run_text(const Run& run, const Environment& environment);

}  // namespace gpulab
