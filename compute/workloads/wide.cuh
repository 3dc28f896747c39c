#pragma once

#include <cstdint>

namespace gpulab {

/// As many values as fill 16 bytes, the most that a thread can load or store with one instruction.
template <class T>
struct alignas(16) Wide {
  static constexpr int count = 16 / sizeof(T);
  T values[count];
};

}  // namespace gpulab
