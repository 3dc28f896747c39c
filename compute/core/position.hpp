#pragma once

#include "compute/core/tensor.hpp"

namespace gpulab {

/// An element's index along each axis.
Shape indices_of(std::int64_t index, const Shape& shape);
/// "[0, 12, 7]".
std::string position_text(std::int64_t index, const Shape& shape);

}  // namespace gpulab
