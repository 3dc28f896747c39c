#include <fmt/format.h>
#include <cmath>
#include <numeric>

#include "compute/backends/nvrtc/source_text.hpp"
#include "compute/backends/sim/simulator.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "compute/harness/inputs.hpp"
#include "compute/harness/jit.hpp"
#include "compute/workloads/from_file/from_file.hpp"

namespace gpulab::from_file {
namespace {

// The simulator takes about a second over as many elements.
constexpr std::int64_t most_whole_elements = 1 << 17;
constexpr std::int64_t sampled_elements = 1 << 13;
constexpr int shakes = 3;

/// A kernel around the reference function, with a thread for each element in a list.
UserKernel evaluator(const ProblemFile& file, const std::string& function) {
  std::vector<std::string> declared;
  std::vector<std::string> passed;
  const auto add = [&](const std::string& type, const std::string& name) {
    declared.push_back(fmt::format("{} {}, ", type, name));
    passed.push_back(name + ", ");
  };
  for (const ProblemFile::Array& input : file.inputs)
    add(fmt::format("const {}*", cuda_type(input.dtype)), input.name);
  for (const Parameter& parameter : file.parameters)
    add(parameter.kind == Parameter::Kind::Real ? "float" : "int64_t", parameter.key);
  return {.name = file.name,
          .source = fmt::format("{0}\nusing Signature = void({1}const int64_t* gpulab_at, double* gpulab_to, "
                                "int64_t gpulab_count);\n"
                                "__global__ void gpulab_reference({1}const int64_t* gpulab_at, double* "
                                "gpulab_to, int64_t gpulab_count) {{"
                                "if (global_thread() < gpulab_count) gpulab_to[global_thread()] = "
                                "{2}({3}gpulab_at[global_thread()]); }}\n",
                                file.kernel.source, join(declared, ""), function, join(passed, "")),
          .block = "32",
          .headers = file.kernel.headers,
          .shared = "0",
          .entry = "gpulab_reference",
          .target = file.kernel.target};
}

Tensor evaluate_at(const ProblemFile& file, const std::string& function, const Problem& problem,
                   const Tensors& inputs, const std::vector<std::int64_t>& elements, const Workers& workers) {
  sim::Simulator device;
  device.expect(workers.pacer(), problem.bytes);
  Problem listed = problem;
  listed.outputs = {{"values", {DType::Float64, {std::ssize(elements)}}}};
  Execution execution(device, listed, inputs, workers);
  const auto bind = [&](Execution& on, const Launcher& launch) -> Kernel {
    std::vector<Launcher::Argument> arguments;
    arguments.reserve(Launcher::most_arguments);
    for (const ProblemFile::Array& input : file.inputs)
      arguments.emplace_back(static_cast<const void*>(on.input<std::byte>(input.name)));
    for (const Parameter& parameter : file.parameters)
      arguments.push_back(argument_for(parameter, problem.parameters));
    arguments.insert(arguments.end(),
                     {static_cast<const void*>(on.constant(elements)),
                      static_cast<const void*>(on.output<double>("values")), std::ssize(elements)});
    return [=, grid = launch.covering(std::ssize(elements))] { launch.call(grid, arguments); };
  };
  const JitBinding binding{{}, element_type(file), bind, {}, std::string()};
  const UserKernel kernel = evaluator(file, function);
  if (const Compilation compiled = compile_jit(binding, kernel, 0, true); !compiled.ok()) {
    // Past the file's own lines, it is the call of the function that does not fit.
    const Diagnostic* error = find_by(compiled.diagnostics, &Diagnostic::is_error, true);
    const bool in_call = error != nullptr && error->line > std::ranges::count(file.kernel.source, '\n') + 1;
    throw ProblemError(
        in_call
            ? fmt::format("the problem's '{}' must take the inputs, the sizes, any scalars and an index: {}",
                          function, error->text)
            : "the problem does not compile: " + compiled.first_error());
  }
  const Kernel run = prepare_jit(execution, binding, kernel);
  execution.upload();
  run();
  if (const Trace trace = device.take_trace().value(); !trace.faults.empty())
    throw ProblemError(
        fmt::format("the problem's '{}' is at fault, on {}", function, describe(trace.faults[0])));
  return execution.download().at("values");
}

/// Each float moved by a small random share of itself. How far that moves a result, over the share, is the
/// size of the terms that went into it, which a result that cancels does not show.
Tensors shaken(Tensors inputs, double share, int round, const Workers& workers) {
  for (std::uint64_t stream = 0; auto& entry : inputs) {
    const Tensor input = entry.second;
    const Random random(round, ++stream);
    if (is_float(input.dtype()))
      entry.second = generate(input.spec(), workers,
                              [&](std::int64_t i) { return input.at(i) * (1 + share * random.normal(i)); });
  }
  return inputs;
}

/// A little of the whole output's size too, for what cancels inside a formula.
void add_own_sizes(Reference& reference, const Tensor& exact) {
  double squares = 0;
  for (std::int64_t i = 0; i < exact.elements(); ++i)
    squares += std::isfinite(exact.at(i)) ? exact.at(i) * exact.at(i) : 0;
  const double typical = std::sqrt(squares / static_cast<double>(exact.elements()));
  for (std::int64_t i = 0; i < exact.elements(); ++i)
    reference.weights[i] += std::abs(exact.at(i)) + typical / 8;
}

}  // namespace

std::string reference_function(const ProblemFile& file, const std::string& output) {
  std::string code = nvrtc::code_only(file.kernel.source);
  std::erase_if(code, [](unsigned char c) { return std::isspace(c) != 0; });
  if (code.find(fmt::format("reference_{}(", output)) != std::string::npos) return "reference_" + output;
  return file.outputs.size() == 1 && code.find("reference(") != std::string::npos ? "reference" : "";
}

References compute_references(const ProblemFile& file, const Problem& problem, const Tensors& inputs,
                              const Workers& workers) {
  References references;
  for (const auto& [name, spec] : problem.outputs) {
    Reference& reference = references[name];
    const bool given = inputs.contains(ProblemFile::expected(name));
    if (!given && spec.elements() > most_whole_elements)
      reference.rows = sample_rows(problem, spec.elements(), sampled_elements);
    std::vector<std::int64_t> elements = reference.rows;
    if (elements.empty() && !given) {
      elements.resize(spec.elements());
      std::iota(elements.begin(), elements.end(), 0);
    }
    const std::string function = reference_function(file, name);
    const Tensor exact = given ? inputs.at(ProblemFile::expected(name))
                               : evaluate_at(file, function, problem, inputs, elements, workers);
    reference.values = converted(exact, {spec.dtype, {exact.elements()}}, workers);
    if (!is_float(spec.dtype)) continue;
    reference.weights.resize(exact.elements());
    const double share = element_type(file) == DType::BFloat16 ? 0x1p-6 : 0x1p-18;
    for (int round = 0; round < shakes && !given; ++round) {
      const Tensor moved =
          evaluate_at(file, function, problem, shaken(inputs, share, round, workers), elements, workers);
      for (std::int64_t i = 0; i < exact.elements(); ++i) {
        const double terms = std::abs(moved.at(i) - exact.at(i)) / share;
        if (std::isfinite(terms)) reference.weights[i] = std::max(reference.weights[i], terms);
      }
    }
    add_own_sizes(reference, exact);
  }
  return references;
}

}  // namespace gpulab::from_file
