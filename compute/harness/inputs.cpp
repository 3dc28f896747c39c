#include "compute/harness/inputs.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "compute/core/errors.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"

namespace gpulab {

Parameter size_parameter(const char* key, const char* help, const char* initial, const char* input,
                         double maximum) {
  return {.key = key, .help = help, .default_text = initial, .maximum = maximum, .follows_input = input};
}

Parameter choice_parameter(const char* key, const char* help, std::vector<std::string> choices,
                           const char* input) {
  return {.key = key,
          .kind = Parameter::Kind::Choice,
          .help = help,
          .default_text = choices.front(),
          .choices = std::move(choices),
          .follows_input = input};
}

Parameter real_parameter(const char* key, const char* help, const char* initial, double minimum,
                         double maximum) {
  return {key, Parameter::Kind::Real, help, initial, minimum, maximum};
}

Parameter seed_parameter() {
  return {.key = "seed", .help = "Decides all that is drawn at random.", .default_text = "42", .minimum = 0};
}

Tensor converted(const Tensor& file, const TensorSpec& spec, const Workers& workers) {
  if (file.dtype() == spec.dtype) return file.reshaped(spec.shape);
  return with_type(file.dtype(), [&](auto zero) {
    return generate(spec, workers, [values = file.data<decltype(zero)>()](std::int64_t i) {
      return static_cast<double>(values[i]);
    });
  });
}

TensorSpec resolve_matrix(Problem& problem, const std::string& name, const char* rows, const char* columns,
                          const Settings& chosen, const TensorSpecs& files) {
  if (files.contains(name)) {
    const Shape& shape = files.at(name).shape;
    const bool picture = shape.size() == 4 && shape[0] == 1 && shape[3] == 3;
    if (!picture && shape.size() != 2)
      throw InputError(
          fmt::format("{}: its file has the shape [{}]; use a matrix or one picture", name, to_string(shape)),
          name);
    if (std::ranges::max(shape) > longest_matrix_side)
      throw InputError(fmt::format("{}: its file is {}, and a side can have {}", name, to_string(shape),
                                   format_count(longest_matrix_side)),
                       name);
    problem.follow_file(rows, shape[picture ? 1 : 0], chosen);
    problem.follow_file(columns, shape[picture ? 2 : 1], chosen);
  }
  return problem.inputs[name] = {DType::Float32,
                                 {problem.parameters.integer(rows), problem.parameters.integer(columns)}};
}

Tensor matrix_of(const Tensor& file, const TensorSpec& spec, const Workers& workers) {
  if (file.shape().size() == 2) return converted(file, spec, workers);
  const double white = file.dtype() == DType::UInt8 ? 255 : 1;
  return generate(spec, workers, [&](std::int64_t i) {
    return (0.299 * file.at(3 * i) + 0.587 * file.at(3 * i + 1) + 0.114 * file.at(3 * i + 2)) / white;
  });
}

std::vector<Settings> sized_test_cases(const Parameters& parameters, const std::vector<std::string>& kept,
                                       const std::vector<std::string>& keys,
                                       const std::vector<Shape>& sizes) {
  std::vector<Settings> cases;
  for (const Shape& values : sizes) {
    cases.push_back(test_case(parameters, kept, cases.size()));
    for (std::size_t i = 0; i < keys.size(); ++i) cases.back()[keys[i]] = std::to_string(values.at(i));
  }
  return cases;
}

std::vector<Parameter> vector_parameters(const char* initial_n) {
  return {size_parameter("n", "How many elements.", initial_n, "x"),
          choice_parameter("dtype", "The type of the numbers, and of the arithmetic.", {"float64", "float32"},
                           "x"),
          choice_parameter("fill", "0, 1, 2 and so on; all ones; or normally distributed noise.",
                           {"arange", "ones", "normal"}, "x")};
}

TensorSpec resolve_vectors(Problem& problem, const std::vector<std::string>& names, const Settings& chosen,
                           const TensorSpecs& files) {
  for (const auto& [name, file] : files) {
    const auto& [first_name, first] = *files.begin();
    if (file.elements() != first.elements()) {
      throw InputError(
          fmt::format("{}: it has {}, and {} has {}; they must match", name,
                      format_count(file.elements(), "element"), first_name, format_count(first.elements())),
          name);
    }
    problem.follow_file("n", file.elements(), chosen);
  }
  // Bytes and mixed types are worked on as float64, which holds them all.
  const bool single =
      std::ranges::all_of(files, [](const auto& file) { return file.second.dtype == DType::Float32; });
  if (!files.empty() && !chosen.contains("dtype"))
    problem.parameters.values["dtype"] = to_string(single ? DType::Float32 : DType::Float64);
  if (files.size() == names.size()) problem.follow_file("fill", std::string("file"), chosen);

  TensorSpec spec{dtype_named(problem.parameters.choice("dtype")), {problem.parameters.integer("n")}};
  for (const auto& name : names) problem.inputs[name] = spec;
  problem.summary = fmt::format("{} {}", format_count(spec.shape[0]), to_string(spec.dtype));
  return spec;
}

Tensors make_vectors(const Problem& problem, const Tensors& files, const Workers& workers) {
  const bool normal = problem.parameters.choice("fill") == "normal";
  const bool ones = problem.parameters.choice("fill") == "ones";
  Tensors inputs;
  for (const auto& [name, spec] : problem.inputs) {
    const Random random(problem.parameters.integer("seed"), inputs.size());
    inputs[name] = file_or(name, problem, files, workers, [&](std::int64_t i) {
      // Dividing fills the low bits of a float64, which a float's draw would leave at zero.
      if (normal) return random.normal(i) / 1.0000001;
      return ones ? 1.0 : static_cast<double>(i);
    });
  }
  return inputs;
}

Settings test_case(const Parameters& parameters, const std::vector<std::string>& kept, std::size_t index) {
  Settings settings{{"seed", std::to_string(parameters.integer("seed") % 1'000'000 + 1 + index)}};
  for (const std::string& key : kept) settings[key] = to_text(parameters.values.at(key));
  return settings;
}

std::string random_scalar(const Settings& test, double largest) {
  constexpr std::uint64_t scalar_stream = 1000;
  const Random random(std::stoll(test.at("seed")), scalar_stream);
  const double size = largest * (0.1 + 0.9 * random.uniform(0));
  return format_exact(std::round(1000 * (std::stoll(test.at("seed")) % 2 == 0 ? size : -size)) / 1000);
}

std::vector<Settings> vector_test_cases(const Parameters& parameters, const std::vector<std::string>& kept) {
  std::vector<Settings> cases;
  for (const char* n : {"1021", "7", "1", "70001", "3000017"}) {
    cases.push_back(test_case(parameters, kept, cases.size()));
    cases.back().insert({{"n", n}, {"fill", "normal"}});
  }
  return cases;
}

}  // namespace gpulab
