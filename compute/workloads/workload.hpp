#pragma once

#include <functional>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "compute/core/description.hpp"
#include "compute/core/measurement.hpp"
#include "compute/workloads/execution.hpp"

namespace gpulab {

struct Variant {
  /// Takes its buffers from the execution and returns the work to be timed. May throw Unsupported.
  using Prepare = std::function<Kernel(Execution&)>;

  /// Made by the macros below, which name a file of the workload's folder.
  struct Code {
    const char* file;
    /// Empty if the build lacks `needs`.
    Prepare prepare;
    const char* needs = "";
  };

  std::string id;
  Code code;
  std::string lesson;
  std::string precision{};
  bool serial = false;
};

// A variant's file NAME.cpp or NAME.cu defines `Kernel NAME(Execution&)` in its workload's namespace.
// These declare that function where it is registered, so that a new variant needs no header.
#define GPULAB_PREPARE(name) \
  [](Execution& execution) { \
    Kernel name(Execution&); \
    return name(execution);  \
  }
#define GPULAB_CPU_CODE(name) (Variant::Code{#name ".cpp", GPULAB_PREPARE(name)})
#if GPULAB_WITH_CUDA
#define GPULAB_CUDA_CODE(name) (Variant::Code{#name ".cu", GPULAB_PREPARE(name)})
#else
#define GPULAB_CUDA_CODE(name) (Variant::Code{#name ".cu", nullptr, "the CUDA toolkit"})
#endif
#if GPULAB_WITH_OPENCV
#define GPULAB_OPENCV_CODE(name) GPULAB_CPU_CODE(name)
#else
#define GPULAB_OPENCV_CODE(name) (Variant::Code{#name ".cpp", nullptr, "OpenCV"})
#endif

/// The right answer for one output: computed in float64, then rounded once to the output's type.
struct Reference {
  Tensor values;
  /// The output is checked in rows of this many elements.
  std::int64_t row_length = 1;
  /// The rows of the output that `values` holds, where all of them would take too long. Empty for all.
  std::vector<std::int64_t> rows{};
  /// For each row of `values`, how much it amplifies rounding. Empty for zeros. See Tolerance.
  std::vector<float> weights{};
};

using References = std::map<std::string, Reference>;

/// An element may be off by `absolute + per_weight * weight`, and the whole output by `relative_l2`.
struct Tolerance {
  double absolute = 0;
  double per_weight = 0;
  double relative_l2 = std::numeric_limits<double>::infinity();
  /// Said beside a result that needs this tolerance, if the tolerance proves little.
  std::string caveat{};
};

/// A measurement with the outputs that it was checked on. The outputs are lost if the engine restarted.
struct Side {
  const Measurement* measurement = nullptr;
  Tensors outputs;
};

struct ReportSources {
  const Problem& problem;
  const Run& run;
  const Tensors& inputs;
  Side cpu;
  Side gpu;
};

/// What is computed, and what counts as right. It knows nothing of timing, devices or windows.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// The schema. The catalog adds the variants.
  virtual WorkloadInfo info() const = 0;
  virtual std::vector<Variant> variants() const = 0;

  /// Works out shapes and costs without allocating. `chosen` is what the user set over the preset, and
  /// `files` the inputs that come from files. Throws InputError.
  virtual Problem resolve(Parameters parameters, const Settings& chosen, const TensorSpecs& files) const = 0;
  virtual Tensors make_inputs(const Problem& problem, const Tensors& files, const Workers& workers) const = 0;
  virtual References reference(const Problem& problem, const Tensors& inputs,
                               const Workers& workers) const = 0;

  /// `precision` is a variant's lower one, or empty for the data type's own.
  virtual Tolerance tolerance(const Problem& problem, const std::string& precision) const = 0;
  /// Explains a result beyond its tolerance, if that is a known limit of the variant. Empty if not.
  virtual std::string known_limit(const Variant& /*variant*/, const Tensors& /*inputs*/) const { return {}; }
  virtual std::vector<ReportLine> report(const ReportSources& /*sources*/) const { return {}; }
};

}  // namespace gpulab
