#pragma once

#include "compute/harness/built_in.hpp"
#include "compute/harness/launcher.hpp"
#include "compute/harness/workload.hpp"

// Kernel files: a user's own, and the teaching steps in each workload's kernels folder. NVRTC compiles either
// at run time, and nvcc builds the steps into the engine too. A file's last line says how it is launched.

namespace gpulab {

/// How a workload calls such a kernel.
struct JitBinding {
  /// Of compute/workloads.
  std::string folder;
  /// The kernel's `T`.
  DType dtype;
  std::function<Kernel(Execution&, const Launcher&)> bind;
  /// Macros for given.cuh, as "NAME" or "NAME=value".
  std::vector<std::string> defines{};
  /// In place of the folder's given.cuh.
  std::optional<std::string> given{};
  /// What the launch's formulas use, in place of the problem's parameters.
  std::optional<Parameters> sizes{};
};

/// For a GPU of that `architecture`, or with 0, for none. Throws Unsupported if there is no NVRTC.
Compilation compile_jit(const JitBinding& binding, const UserKernel& kernel, int architecture,
                        bool for_simulator);

/// Compiles it for the execution's device. Throws if it does not compile.
Kernel prepare_jit(Execution& execution, const JitBinding& binding, const UserKernel& kernel);

using AdjustLaunch = void (*)(const Parameters&, UserKernel&);

/// The teaching step `name`. On a GPU it needs no NVRTC.
Kernel prepare_step(Execution& execution, const JitBinding& binding, BuiltInKernels built_in,
                    const char* name, AdjustLaunch adjust = nullptr);

inline constexpr const char* toolkit_if_missing = GPULAB_WITH_CUDA ? "" : "the CUDA toolkit";

/// The Variant::Code of kernels/NAME.cu, called as `make_binding` says. The simulator can run it too.
#define GPULAB_BOUND_KERNEL_FILE(name, make_binding, ...)                                                  \
  (Variant::Code{.device_kind = DeviceKind::Cuda,                                                          \
                 .file = "kernels/" name ".cu",                                                            \
                 .prepare =                                                                                \
                     [](Execution& execution) {                                                            \
                       extern const BuiltInKernels built_in_kernels;                                       \
                       return prepare_step(execution, make_binding(execution.problem()), built_in_kernels, \
                                           name __VA_OPT__(, ) __VA_ARGS__);                               \
                     },                                                                                    \
                 .needs = toolkit_if_missing,                                                              \
                 .simulated = true})
/// The same for a step that is called as a user's kernel is.
#define GPULAB_KERNEL_FILE(name, ...) \
  GPULAB_BOUND_KERNEL_FILE(name, make_jit_binding __VA_OPT__(, ) __VA_ARGS__)

/// For `kernel(x, n, results)`, whose blocks each fold their share of x: it runs again on those results,
/// until one is left. `first` is the grid of the first pass.
Kernel fold_in_passes(Execution& execution, const Launcher& launch, const Dimensions& first,
                      const std::function<Dimensions(std::int64_t count)>& later);

/// Writes the PTX of every file of the workloads' kernels folders, for an installation.
void package_teaching_kernels(const std::string& target);

}  // namespace gpulab
