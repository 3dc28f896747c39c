#include "compute/harness/jit.hpp"

#include <fmt/format.h>

#include <filesystem>
#include "compute/backends/nvrtc/compiler.hpp"
#include "compute/backends/nvrtc/source_text.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/harness/sources.hpp"

namespace gpulab {
namespace {

std::vector<std::string> defines_of(const JitBinding& binding) {
  std::vector<std::string> defines = binding.defines;
  defines.insert(defines.begin(), "GPULAB_ELEMENT=" + cuda_type(binding.dtype));
  return defines;
}

/// `own` takes the place of the folder's given.cuh.
std::string given_code(const std::string& folder, const std::vector<std::string>& defines, bool sealed,
                       const std::optional<std::string>& own = {}) {
  std::string given;
  for (std::string define : defines) {
    if (const auto equals = define.find('='); equals != std::string::npos) define[equals] = ' ';
    given += fmt::format("#define {}\n", define);
  }
  const Sources& sources = embedded_sources();
  if (defines.at(0).ends_with(cuda_type(DType::BFloat16))) given += "#include <cuda_bf16.h>\n";
  given += sources.at(prelude_file);
  given += own ? *own : sources.at(folder + "given.cuh");
  if (!sealed && sources.contains(folder + answer_file)) given += sources.at(folder + answer_file);
  return given;
}

std::map<std::string, Shape> shared_shapes(const UserKernel& kernel) {
  std::map<std::string, Shape> shapes;
  for (const auto& [name, sides] : nvrtc::shared_arrays(nvrtc::code_only(kernel.source))) {
    try {
      shapes.emplace(name, evaluate(name, sides, {}));
    } catch (const InputError&) {
      continue;  // Only a compiler can work its sides out, so its elements are counted from the first.
    }
  }
  return shapes;
}

}  // namespace

Compilation compile_jit(const JitBinding& binding, const UserKernel& kernel, int architecture,
                        bool for_simulator) {
  return nvrtc::compile(
      {given_code(kernel_folder(binding.folder), defines_of(binding), kernel.sealed, binding.given), kernel,
       architecture, for_simulator});
}

void package_teaching_kernels(const std::string& target) {
  std::filesystem::create_directories(target);
  for (const auto& [path, text] : embedded_sources()) {
    const std::filesystem::path file = path;
    const std::string workload = file.parent_path().parent_path().filename();
    const std::string folder = kernel_folder(workload);
    if (!path.starts_with(folder) || file.extension() != ".cu") continue;
    const UserKernel kernel = parse_kernel_file(text, path).kernel;
    // A step with a signature of its own cannot have the folder's too.
    const auto has_signature = [](const std::string& code) {
      return code.find("using Signature") != std::string::npos;
    };
    const bool stands_alone =
        has_signature(text) && has_signature(embedded_sources().at(folder + "given.cuh"));
    for (const std::string& build : split(trim(embedded_sources().at(folder + "builds.txt")), "\n"))
      nvrtc::package({given_code(folder, split(build, " "), false,
                                 stands_alone ? std::optional<std::string>("") : std::nullopt),
                      kernel, 0, true},
                     target);
  }
}

Kernel prepare_jit(Execution& execution, const JitBinding& binding, const UserKernel& kernel) {
  Backend& backend = execution.backend();
  Compilation compilation = compile_jit(binding, kernel, backend.architecture(), backend.is_simulated());
  if (!compilation.ok()) throw std::runtime_error("it does not compile: " + compilation.first_error());
  if (backend.is_simulated()) compilation.shared_shapes = shared_shapes(kernel);
  return binding.bind(execution, Launcher(backend.load(compilation), kernel, binding.dtype,
                                          execution.problem().parameters, compilation.parameters));
}

Kernel prepare_step(Execution& execution, const JitBinding& binding, BuiltInKernels built_in,
                    const char* name, AdjustLaunch adjust) {
  UserKernel kernel = starter(embedded_sources(), binding.folder, name);
  if (adjust != nullptr) adjust(execution.problem().parameters, kernel);
  if (execution.backend().is_simulated()) return prepare_jit(execution, binding, kernel);
  const std::string defines = join(defines_of(binding), " ");
  for (const BuiltInKernel& built : built_in) {
    if (built.name == name && built.defines == defines)
      return binding.bind(execution,
                          Launcher(execution.backend().load_built_in(built.function), kernel, binding.dtype,
                                   binding.sizes.value_or(execution.problem().parameters)));
  }
  throw std::logic_error(
      fmt::format("{}builds.txt lacks the line {}", kernel_folder(binding.folder), defines));
}

Kernel fold_in_passes(Execution& execution, const Launcher& launch, const Dimensions& first,
                      const std::function<Dimensions(std::int64_t)>& later) {
  struct Pass {
    Dimensions grid;
    const void* from;
    std::int64_t count;
    std::byte* to;
  };
  const TensorSpec& x = execution.problem().inputs.at("x");
  const void* input = execution.input<std::byte>("x");
  std::vector<Pass> passes{{first, input, x.elements(), nullptr}};
  while (volume(passes.back().grid) > 1) {
    const std::int64_t count = volume(passes.back().grid);
    if (volume(later(count)) >= count)
      throw Unsupported("blocks of one thread never fold anything; use at least 2");
    passes.back().to = execution.scratch<std::byte>(count * static_cast<std::int64_t>(size_of(x.dtype)));
    passes.push_back({later(count), passes.back().to, count, nullptr});
  }
  passes.back().to = execution.output<std::byte>("result");
  return [=] {
    for (const Pass& pass : passes) launch(pass.grid, pass.from, pass.count, pass.to);
  };
}

}  // namespace gpulab
