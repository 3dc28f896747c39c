#pragma once

#include <QString>

#include "compute/core/measurement.hpp"

namespace gpulab {

/// How a run's results differ from each other and from the reference, as HTML: for results that are no
/// pictures.
QString check_summary_html(const Run& run);

}  // namespace gpulab
