#pragma once

#include <memory>

#include "compute/harness/launcher.hpp"
#include "compute/harness/workload.hpp"
#include "compute/model/problem_file.hpp"

// The workload that a problem file defines.
namespace gpulab::from_file {

/// It has no variants: the file's kernel runs as a user's does.
std::unique_ptr<Workload> make_workload(ProblemFile file);

/// Runs the file's reference functions in the simulator. Throws ProblemError if they do not compile, or are
/// at fault.
References compute_references(const ProblemFile& file, const Problem& problem, const Tensors& inputs,
                              const Workers& workers);

/// The kernel's `T`.
inline DType element_type(const ProblemFile& file) {
  return (file.inputs.empty() ? file.outputs : file.inputs).at(0).dtype;
}

inline Launcher::Argument argument_for(const Parameter& parameter, const Parameters& values) {
  if (parameter.kind == Parameter::Kind::Real) return static_cast<float>(values.real(parameter.key));
  return values.integer(parameter.key);
}

/// "reference" or "reference_NAME". Empty if the file has none for that output.
std::string reference_function(const ProblemFile& file, const std::string& output);

}  // namespace gpulab::from_file
