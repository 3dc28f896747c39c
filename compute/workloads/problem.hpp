#pragma once

#include <map>
#include <string>

#include "compute/core/parameter.hpp"

namespace gpulab {

/// A workload at one size: everything about it that is known before any memory is taken.
struct Problem {
  Parameters parameters;
  /// Parameters that a file or a random draw decided, each with the reason.
  std::map<std::string, std::string> derived{};
  TensorSpecs inputs{};
  TensorSpecs outputs{};
  /// What a variant may take beside its inputs and outputs.
  double scratch_bytes = 0;
  /// The least that any variant must move and compute.
  double bytes = 0;
  double flops = 0;
  std::string summary{};

  /// Sets a parameter to what its input's file has. Throws InputError if the user chose something else.
  void follow_file(const std::string& key, const Value& value, const Settings& chosen);
};

}  // namespace gpulab
