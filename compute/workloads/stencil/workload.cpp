#include <fmt/format.h>
#include <cmath>
#include <numbers>

#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "compute/harness/inputs.hpp"
#include "compute/harness/jit.hpp"
#include "compute/workloads/stencil/stencil.hpp"

namespace gpulab::stencil {
namespace {

// The reference takes about a second over as many.
constexpr double affordable_updates = 1e9;

JitBinding make_jit_binding(const Problem& problem) {
  return {"stencil", DType::Float32,
          [p = Plate(problem.parameters)](Execution& execution, const Launcher& launch) {
            return in_passes(execution, 1,
                             [=, grid = launch.grid_for(p.height, p.width)](const float* in, float* out,
                                                                            std::int64_t /*steps*/) {
                               launch(grid, in, out, p.height, p.width, p.rate);
                             });
          }};
}

JitBinding with_several_steps(const Problem& problem) {
  return {"stencil",
          DType::Float32,
          [p = Plate(problem.parameters)](Execution& execution, const Launcher& launch) {
            return in_passes(execution, steps_per_pass,
                             [=, grid = launch.grid_for(p.height, p.width)](const float* in, float* out,
                                                                            std::int64_t steps) {
                               launch(grid, in, out, p.height, p.width, p.rate, steps);
                             });
          },
          {},
          ""};
}

Variant several_steps_a_pass(Variant variant) {
  variant.steps_per_pass = steps_per_pass;
  return variant;
}

/// A hob's two coils and four studs on a cool plate. x and y are from the middle, in heights.
float hot_plate(double x, double y) {
  const auto coil = [&](double centre, double size) {
    const double radius = std::hypot(x - centre, y) / size;
    return radius < 1 &&
           std::fmod(3 * radius - std::atan2(y, x - centre) / (2 * std::numbers::pi) + 1, 1.0) < 0.45;
  };
  if (coil(-0.27, 0.36)) return 1;
  if (coil(0.41, 0.23)) return 0.8F;
  return std::hypot(std::abs(x - 0.41) - 0.12, std::abs(y) - 0.36) < 0.04 ? 0.95F : 0.1F;
}

/// Rows [top, bottom) after all steps, in float64. Only the rows that can reach them are computed.
Tensor advance(const Plate& p, const float* u, std::int64_t top, std::int64_t bottom,
               const Workers& workers) {
  const std::int64_t first = std::max<std::int64_t>(0, top - p.steps);
  const std::int64_t last = std::min(p.height, bottom + p.steps);
  std::vector<double> now(u + first * p.width, u + last * p.width);
  std::vector<double> next = now;
  for (std::int64_t left = p.steps; left-- > 0; now.swap(next)) {
    const std::int64_t from = std::max<std::int64_t>(1, top - left);
    workers.for_blocks(std::max<std::int64_t>(0, std::min(p.height - 1, bottom + left) - from),
                       1 + 16384 / p.width, [&](std::int64_t begin, std::int64_t end) {
                         for (std::int64_t row = from - first + begin; row < from - first + end; ++row) {
                           for (std::int64_t i = row * p.width + 1; i < (row + 1) * p.width - 1; ++i)
                             next[i] = next_value<double>(now[i], now[i - p.width], now[i + p.width],
                                                          now[i - 1], now[i + 1], p.rate);
                         }
                       });
  }
  return generate({DType::Float32, {bottom - top, p.width}}, workers,
                  [&](std::int64_t i) { return now[(top - first) * p.width + i]; });
}

}  // namespace

class Stencil final : public Workload {
 public:
  WorkloadInfo info() const override {
    Parameter steps = size_parameter("steps", "How many steps of time.", "20", "", 1000);
    steps.live = true;
    Preset plate{"hot-plate",
                 "Two coils, whose heat spreads over a cool plate.",
                 {{"source", "plate"}, {"height", "256"}, {"width", "384"}, {"steps", "60"}}};
    plate.first_look = true;
    return {
        .id = "stencil",
        .title = "Stencil: heat",
        .summary =
            "Lets heat spread over a plate: each cell moves toward its four neighbours, step after step.",
        .parameters =
            {size_parameter("height", "Rows of the plate.", "256", "u", longest_matrix_side),
             size_parameter("width", "Its columns.", "256", "u", longest_matrix_side), steps,
             real_parameter(
                 "rate",
                 "How far a cell moves toward each neighbour in a step. Above 0.25 the heat would blow up.",
                 "0.2", 0, 0.25),
             choice_parameter("source", "Uniform noise, or a drawn hot plate.", {"noise", "plate"}, "u"),
             seed_parameter()},
        .presets = {{"quick", "20 steps on 256 x 256 cells of noise.", {}},
                    plate,
                    in_suite({"classic",
                              "100 steps on 8192 x 8192 cells.",
                              {{"height", "8192"}, {"width", "8192"}, {"steps", "100"}}})},
        .inputs = {{.name = "u", .picture = true}},
        .outputs = {{.name = "out", .picture = true}},
        .sweep = "height=2^4..2^16",
        .teaches = "Halos, and taking several steps for each trip through memory.",
        .form = {{"Plate", {"height", "width"}, {"height", "width"}, "u"},
                 {"Starts as", {"source"}},
                 {"Steps", {"steps"}},
                 rarely({"Rate", {"rate"}}),
                 rarely({"Random seed", {"seed"}})}};
  }

  std::vector<Variant> variants() const override {
    return {
        step(1, {"cpu/simple", GPULAB_CPU_CODE(cpu_simple), "A cell at a time on one thread.",
                 Precision::Full, true}),
        step(2, several_steps_a_pass({"cpu/tuned", GPULAB_CPU_CODE(cpu_tuned),
                                      "Every core, and ten steps while a tile is in the cache."})),
        step(1, {"cuda/naive", GPULAB_KERNEL_FILE("naive"), "A cell a thread, and a launch a step."}),
        step(2, {"cuda/shared", GPULAB_KERNEL_FILE("shared"),
                 "A block loads its tile and a halo once, into shared memory."}),
        step(3, several_steps_a_pass({"cuda/tuned", GPULAB_BOUND_KERNEL_FILE("tuned", with_several_steps),
                                      "Ten steps in registers for each trip through memory."})),
    };
  }

  MakeJitBinding jit_binding() const override { return make_jit_binding; }
  std::vector<Settings> test_cases(const Parameters& parameters) const override {
    std::vector<Settings> cases = sized_test_cases(parameters, {}, {"height", "width", "steps"},
                                                   {{67, 45, 3}, {1, 1, 1}, {3, 131, 2}, {517, 1021, 2}});
    for (Settings& test : cases) test["rate"] = format_exact(std::abs(std::stod(random_scalar(test, 0.25))));
    return cases;
  }

  Problem resolve(Parameters parameters, const Settings& chosen, const TensorSpecs& files) const override {
    Problem problem{.parameters = std::move(parameters)};
    const TensorSpec u = problem.outputs["out"] =
        resolve_matrix(problem, "u", "height", "width", chosen, files);
    if (files.contains("u")) problem.follow_file("source", std::string("file"), chosen);
    problem.steps = problem.parameters.integer("steps");
    problem.bytes = 2 * u.estimated_bytes() * static_cast<double>(problem.steps);
    problem.flops = 7 * u.estimated_bytes() / sizeof(float) * static_cast<double>(problem.steps);
    problem.gpu_scratch_bytes = problem.inner_bytes = problem.steps > 1 ? u.estimated_bytes() : 0;
    problem.host_scratch_bytes = 4 * u.estimated_bytes();  // The reference's two planes.
    problem.summary = fmt::format("{}, {}", to_string(u.shape), format_count(problem.steps, "step"));
    return problem;
  }

  Problem for_variant(Problem problem, const Variant& variant) const override {
    const std::int64_t passes = (problem.steps + variant.steps_per_pass - 1) / variant.steps_per_pass;
    problem.bytes = 2 * estimated_bytes(problem.inputs) * static_cast<double>(passes);
    return problem;
  }

  Tensors make_inputs(const Problem& problem, const Tensors& files, const Workers& workers) const override {
    const TensorSpec& spec = problem.inputs.at("u");
    if (files.contains("u")) return {{"u", matrix_of(files.at("u"), spec, workers)}};
    const Random random(problem.parameters.integer("seed"), 0);
    const bool noise = problem.parameters.choice("source") == "noise";
    const auto height = static_cast<double>(spec.shape[0]);
    return {{"u", generate(spec, workers, [&, width = spec.shape[1]](std::int64_t i) {
               const std::int64_t row = i / width;
               return noise ? random.uniform(i)
                            : hot_plate((static_cast<double>(i % width) - 0.5 * static_cast<double>(width)) /
                                            height,
                                        static_cast<double>(row) / height - 0.5);
             })}};
  }

  // Every row's weight is the largest value, times the 8 that its sum of neighbours can reach.
  References reference(const Problem& problem, const Tensors& inputs, const Workers& workers) const override {
    const Plate p(problem.parameters);
    const auto* u = inputs.at("u").data<float>();
    const std::int64_t affordable = std::max<std::int64_t>(
        4, std::llround(affordable_updates / static_cast<double>(p.steps * p.steps * p.width)));
    Reference reference{{},
                        p.width,
                        affordable * p.steps < p.height ? sample_rows(problem, p.height, affordable)
                                                        : std::vector<std::int64_t>()};
    reference.values = reference.rows.empty()
                           ? advance(p, u, 0, p.height, workers)
                           : Tensor({DType::Float32, {std::ssize(reference.rows), p.width}});
    for (float* to = reference.values.data<float>(); const std::int64_t row : reference.rows)
      to = std::copy_n(advance(p, u, row, row + 1, workers).data<float>(), p.width, to);
    float largest = 0;
    for (std::int64_t i = 0; i < p.height * p.width; ++i)
      largest = std::isfinite(u[i]) ? std::max(largest, std::abs(u[i])) : largest;
    reference.weights.assign(reference.values.shape()[0], 8.0 * largest);
    return {{"out", std::move(reference)}};
  }

  // A step loses under 6 roundoffs of the largest value. Up to a rate of 0.25 it takes a mean, so old errors
  // do not grow.
  Tolerance tolerance(const Problem& problem, const std::string& /*output*/,
                      const Arithmetic& /*arithmetic*/) const override {
    return {.absolute = std::numeric_limits<float>::min(),
            .per_weight = static_cast<double>(problem.steps) * unit_roundoff(DType::Float32),
            .may_overflow = true,
            .nans_may_move = true};
  }
};

std::unique_ptr<Workload> make_workload() {
  return std::make_unique<Stencil>();
}

}  // namespace gpulab::stencil
