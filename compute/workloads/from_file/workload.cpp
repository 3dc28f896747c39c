#include <fmt/format.h>
#include <cmath>

#include "compute/core/errors.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "compute/harness/inputs.hpp"
#include "compute/harness/jit.hpp"
#include "compute/workloads/from_file/from_file.hpp"

namespace gpulab::from_file {
namespace {

TensorSpec spec_of(const ProblemFile::Array& array, const Parameters& parameters) {
  if (array.shape.empty()) return {array.dtype, {1}};
  TensorSpec spec{array.dtype, evaluate(array.name, array.shape, whole_numbers(parameters))};
  if (std::ranges::count(spec.shape, 0) > 0)
    throw InputError(fmt::format("{}: [{}] comes to {}, which holds nothing", array.name, array.shape,
                                 to_string(spec.shape)));
  return spec;
}

/// Random integers are from 0 to 255, or if they are normal and have a sign, about 0 with a deviation of 32.
double fill_value(const ProblemFile::Array& array, const Random& random, std::int64_t i) {
  if (array.fill == "ones") return 1;
  if (array.fill == "arange") return static_cast<double>(array.dtype == DType::UInt8 ? i % 256 : i);
  const bool normal = array.fill == "normal" && array.dtype != DType::UInt8;
  if (!is_float(array.dtype))
    return normal ? std::round(32 * random.normal(i)) : static_cast<double>(random.below(i, 256));
  return (normal ? random.normal(i) : random.uniform(i)) / 1.0000001;
}

std::int64_t limit_at(const Problem& problem, const std::string& formula) try {
  return evaluate("limit", formula, whole_numbers(problem.parameters)).at(0);
} catch (const InputError& error) {
  throw ProblemError(fmt::format("the problem's {}, at {}", error.what(), problem.summary));
}

Kernel bind_arguments(const ProblemFile& file, Execution& execution, const Launcher& launch) {
  const Problem& problem = execution.problem();
  std::vector<Launcher::Argument> arguments;
  arguments.reserve(Launcher::most_arguments);
  std::vector<std::span<std::byte>> zeroed;
  for (const ProblemFile::Array& input : file.inputs)
    arguments.emplace_back(static_cast<const void*>(execution.input<std::byte>(input.name)));
  for (const ProblemFile::Array& output : file.outputs) {
    auto* buffer = execution.output<std::byte>(output.name);
    arguments.emplace_back(static_cast<const void*>(buffer));
    if (!output.fill.empty()) zeroed.emplace_back(buffer, problem.outputs.at(output.name).bytes());
  }
  for (const Parameter& parameter : file.parameters)
    arguments.push_back(argument_for(parameter, problem.parameters));
  const TensorSpec& first = problem.outputs.at(file.outputs[0].name);
  return [=, &backend = execution.backend(),
          grid = launch.grid_for(first.elements() / first.shape.back(), first.shape.back())] {
    for (const std::span<std::byte> buffer : zeroed) backend.fill(buffer.data(), std::byte{0}, buffer.size());
    launch.call(grid, arguments);
  };
}

}  // namespace

class FromFile final : public Workload {
 public:
  explicit FromFile(ProblemFile file) : file_(std::move(file)) {}

  WorkloadInfo info() const override { return info_of(file_); }
  std::vector<Variant> variants() const override { return {}; }

  MakeJitBinding jit_binding() const override {
    return [this](const Problem& /*problem*/) {
      return JitBinding{{},
                        element_type(file_),
                        std::bind_front(bind_arguments, file_),
                        {},
                        sources_of(file_).at(kernel_folder(file_.name) + "given.cuh")};
    };
  }

  Problem resolve(Parameters parameters, const Settings& chosen, const TensorSpecs& files) const override {
    Problem problem{.parameters = std::move(parameters)};
    for (const ProblemFile::Array& input : file_.inputs) {
      if (files.contains(input.name)) follow_shape(problem, input, files.at(input.name).shape, chosen);
    }
    for (const ProblemFile::Array& input : file_.inputs)
      problem.inputs[input.name] = spec_of(input, problem.parameters);
    for (const ProblemFile::Array& output : file_.outputs)
      problem.outputs[output.name] = spec_of(output, problem.parameters);
    problem.bytes = estimated_bytes(problem.inputs) + estimated_bytes(problem.outputs);
    problem.host_scratch_bytes = 2 * problem.bytes;  // The reference's copies.
    for (const auto& [name, spec] : TensorSpecs(problem.outputs)) {
      const std::string expected = ProblemFile::expected(name);
      if (files.contains(expected)) {
        problem.inputs[expected] = {DType::Float64, spec.shape};
        problem.host_inputs.insert(expected);
      } else if (reference_function(file_, name).empty()) {
        throw InputError(
            fmt::format("the problem has no function 'reference{}'; write one, or for 'gpulab run' give "
                        "--expect {}=FILE.npy",
                        file_.outputs.size() > 1 ? "_" + name : "", name));
      }
    }
    for (const auto& [name, given] : files) {
      const TensorSpec& wanted = problem.inputs.at(name);
      if ((given.shape.empty() ? Shape{1} : given.shape) != wanted.shape)
        throw InputError(fmt::format("{}: its file is {}, and the problem needs {}", name,
                                     to_string(given.shape), to_string(wanted.shape)),
                         name);
    }
    problem.summary =
        join(names_of(file_.parameters,
                      [&](const Parameter& parameter) {
                        return fmt::format("{}={}", parameter.key,
                                           to_text(problem.parameters.values.at(parameter.key)));
                      }),
             " ");
    return problem;
  }

  Tensors make_inputs(const Problem& problem, const Tensors& files, const Workers& workers) const override {
    Tensors inputs;
    for (const auto& [name, spec] : problem.inputs) {
      const Random random(problem.parameters.integer("seed"), inputs.size());
      const ProblemFile::Array* array = find_by(file_.inputs, &ProblemFile::Array::name, name);
      inputs[name] = file_or(name, problem, files, workers,
                             [&](std::int64_t i) { return fill_value(*array, random, i); });
    }
    return inputs;
  }

  References reference(const Problem& problem, const Tensors& inputs, const Workers& workers) const override {
    return compute_references(file_, problem, inputs, workers);
  }

  // Nothing says how many terms an element has. So it may lose what a running total of the largest input
  // would.
  Tolerance tolerance(const Problem& problem, const std::string& output,
                      const Arithmetic& /*arithmetic*/) const override {
    const DType dtype = problem.outputs.at(output).dtype;
    if (!is_float(dtype)) return {};
    double terms = 1;
    for (const auto& [name, spec] : problem.inputs)
      terms = std::max(terms, static_cast<double>(spec.elements()));
    const double summing =
        (64 + 2 * std::sqrt(terms)) * unit_roundoff(dtype == DType::Float64 ? dtype : DType::Float32);
    return {.absolute = dtype == DType::Float64 ? std::numeric_limits<double>::min()
                                                : std::numeric_limits<float>::min(),
            .per_weight = file_.tolerance > 0 ? file_.tolerance : summing + 2 * unit_roundoff(dtype)};
  }

  std::string beyond_limits(const Problem& problem, const Trace& trace) const override {
    for (const auto& limit : file_.limits) {
      const auto count_of = [&](const AccessCounts& counts) { return named_counts(counts).at(limit.first); };
      const std::int64_t most = limit_at(problem, limit.second);
      if (count_of(trace.totals) <= most) continue;
      const auto worst = std::ranges::max_element(
          trace.lines, {}, [&](const LineTrace& line) { return count_of(line.counts); });
      return fmt::format(
          "its values are right, but it has {} {}, and the problem allows {}. Line {} has the most",
          format_count(count_of(trace.totals)), replace_all(limit.first, "_", " "), format_count(most),
          worst->line);
    }
    return {};
  }

  std::vector<Settings> test_cases(const Parameters& parameters) const override {
    const auto has_reference = [&](const ProblemFile::Array& output) {
      return !reference_function(file_, output.name).empty();
    };
    if (!std::ranges::all_of(file_.outputs, has_reference)) return {};
    std::vector<Settings> cases = file_.cases.empty() ? sizes_around_the_default() : file_.cases;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      cases[i].merge(test_case(parameters, {}, i));
      for (const Parameter& scalar : file_.parameters) {
        if (scalar.kind == Parameter::Kind::Real && file_.cases.empty())
          cases[i][scalar.key] = format_exact(std::get<double>(scalar.parse(scalar.default_text)) *
                                              std::abs(std::stod(random_scalar(cases[i], 1))));
      }
    }
    return cases;
  }

 private:
  /// A side that is just a size takes it from the file.
  static void follow_shape(Problem& problem, const ProblemFile::Array& input, const Shape& shape,
                           const Settings& chosen) {
    const std::vector<std::string> sides = split(input.shape, ",");
    for (std::size_t i = 0; i < sides.size() && sides.size() == shape.size(); ++i) {
      if (whole_numbers(problem.parameters).contains(sides[i]))
        problem.follow_file(sides[i], shape[i], chosen);
    }
  }

  /// As they are, then smaller and odd, tiny, and a little larger. Those that leave an array empty are left
  /// out.
  std::vector<Settings> sizes_around_the_default() const {
    std::vector<Settings> cases;
    for (const double scale : {1.0, 0.61, 0.0, 1.3}) {
      Parameters sizes;
      Settings settings;
      for (const Parameter& size : file_.parameters) {
        if (size.kind != Parameter::Kind::Integer) continue;
        const auto usual = static_cast<double>(std::get<std::int64_t>(size.parse(size.default_text)));
        sizes.values[size.key] = static_cast<std::int64_t>(usual * scale) | (scale == 1 ? 0 : 1);
        settings[size.key] = to_text(sizes.values[size.key]);
      }
      const auto has_shape = [&](const ProblemFile::Array& array) {
        try {
          return !spec_of(array, sizes).shape.empty();
        } catch (const InputError&) {
          return false;
        }
      };
      if (std::ranges::all_of(file_.inputs, has_shape) && std::ranges::all_of(file_.outputs, has_shape))
        cases.push_back(settings);
    }
    return cases;
  }

  ProblemFile file_;
};

std::unique_ptr<Workload> make_workload(ProblemFile file) {
  return std::make_unique<FromFile>(std::move(file));
}

}  // namespace gpulab::from_file
