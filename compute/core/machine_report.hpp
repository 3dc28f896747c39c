#pragma once

#include <string>

#include "compute/core/environment.hpp"

namespace gpulab {

/// The devices and versions as lines of text.
std::string machine_report(const Environment& environment);

}  // namespace gpulab
