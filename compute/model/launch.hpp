#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/dtype.hpp"

namespace gpulab {

// Compiling, launching and timing a kernel, in the terms that back ends and results share.

enum class Cache { Cold, Warm };

/// Of a block or a grid.
using Dimensions = std::array<unsigned, 3>;

inline std::int64_t volume(const Dimensions& dimensions) {
  return std::int64_t{dimensions[0]} * dimensions[1] * dimensions[2];
}

/// What one kernel takes of a multiprocessor.
struct KernelResources {
  std::string name;
  int block_threads = 0;
  /// For each thread.
  int registers = 0;
  int local_bytes = 0;
  /// For each block.
  int shared_bytes = 0;
  /// The share of a multiprocessor's warps that it can keep resident.
  double occupancy = 0;

  bool operator==(const KernelResources&) const = default;
};

/// What one call puts on a GPU.
struct Launches {
  int kernels = 0;
  /// Blocks in the largest grid, or 0 if a library hides it.
  std::int64_t largest_grid = 0;
  /// The time of a kernel that does nothing, measured in the same way.
  double empty_kernel = 0;
};

struct Diagnostic {
  /// In the user's source, from 1. 0 if it is about no one line.
  int line = 0;
  bool is_error = true;
  std::string text;
};

/// What the compiler's messages and the PTX call the file of a kernel.
inline constexpr const char* kernel_file_name = "kernel.cu";

struct ParameterType {
  std::string name;
  /// Empty for a pointer or a struct.
  std::optional<DType> number;
};

struct Compilation {
  std::vector<Diagnostic> diagnostics;
  /// Empty if it failed.
  std::string ptx{};
  /// Such as "sm_90".
  std::string target{};
  /// These stay in the engine: what the driver loads, the kernel's name in it, and what the kernel takes.
  std::string image{};
  std::string entry{};
  std::vector<ParameterType> parameters{};
  /// It may not write to its own __device__ variables.
  bool stateless = false;
  /// For the simulator's messages, since PTX knows only an array's bytes.
  std::map<std::string, std::vector<std::int64_t>> shared_shapes{};

  bool ok() const { return !ptx.empty(); }
  /// "line 3: expected a ';'". Empty if there is none.
  std::string first_error() const;
};

}  // namespace gpulab
