#include <fmt/format.h>
#include <cmath>
#include <mutex>

#include "compute/core/errors.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "compute/harness/inputs.hpp"
#include "compute/harness/jit.hpp"
#include "compute/workloads/histogram/histogram.hpp"

namespace gpulab::histogram {
namespace {

JitBinding make_jit_binding(const Problem& /*problem*/) {
  return {"histogram", DType::UInt8, [](Execution& execution, const Launcher& launch) -> Kernel {
            const Operands o(execution);
            return [=, &backend = execution.backend(), grid = launch.grid_for(o.n)] {
              backend.fill(reinterpret_cast<std::byte*>(o.counts), std::byte{0}, bins * sizeof *o.counts);
              launch(grid, o.x, o.n, o.counts);
            };
          }};
}

/// As in a photo, neighbours are alike, and dark and bright areas make two peaks.
float picture_byte(const Random& random, std::int64_t i) {
  const float shade =
      std::sin(static_cast<float>(i % 1021) / 83) + std::sin(static_cast<float>(i / 1021 % 4099) / 59);
  return std::clamp(128 + 62 * std::tanh(2 * shade - 0.6F) + 12 * shade + 9 * random.normal(i), 0.0F, 255.0F);
}

}  // namespace

class Histogram final : public Workload {
 public:
  WorkloadInfo info() const override {
    Preset picture{"picture", "A million bytes that are spread as a photo's are.", {{"fill", "picture"}}};
    picture.first_look = true;
    return {
        .id = "histogram",
        .title = "Histogram",
        .summary = "Counts how often each of the 256 values of a byte occurs.",
        .parameters =
            {size_parameter("n", "How many bytes.", "2^20", "x", 0x1p40),
             choice_parameter(
                 "fill",
                 "Even noise; one value, where all threads want the same bin; or bytes like a picture's.",
                 {"noise", "one-value", "picture"}, "x"),
             seed_parameter()},
        .presets = {{"quick", "A million bytes of noise.", {}},
                    picture,
                    in_suite({"classic", "256 MiB of noise.", {{"n", "2^28"}}})},
        .inputs = {{.name = "x", .picture = true, .flat = true}},
        .outputs = {{.name = "counts", .bins = true}},
        .sweep = "n=2^10..2^28",
        .teaches = "Atomics, what they cost when threads collide, and private copies against that.",
        .form = {{"Bytes", {"n"}, {}, "x"}, {"Filled with", {"fill"}}, rarely({"Random seed", {"seed"}})}};
  }

  std::vector<Variant> variants() const override {
    return {
        step(1,
             {"cpu/simple", GPULAB_CPU_CODE(cpu_simple), "One loop on one thread.", Precision::Full, true}),
        step(2, {"cpu/tuned", GPULAB_CPU_CODE(cpu_tuned), "Every core, with bins of its own."}),
        step(1, {"cuda/naive", GPULAB_KERNEL_FILE("naive"), "An atomic in global memory for each byte."}),
        step(2, {"cuda/shared", GPULAB_KERNEL_FILE("shared"),
                 "Each block counts in bins of its own, in shared memory."}),
        step(3, {"cuda/tuned", GPULAB_KERNEL_FILE("tuned"),
                 "A copy of the bins for each lane, and 16 bytes a load."}),
        {"cuda/cub", GPULAB_CUDA_CODE(cuda_cub), "NVIDIA's own histogram."},
    };
  }

  MakeJitBinding jit_binding() const override { return make_jit_binding; }
  std::vector<Settings> test_cases(const Parameters& parameters) const override {
    std::vector<Settings> cases =
        sized_test_cases(parameters, {}, {"n"}, {{1021}, {1}, {70001}, {3000017}, {70001}});
    cases.back()["fill"] = "one-value";
    return cases;
  }

  Problem resolve(Parameters parameters, const Settings& chosen, const TensorSpecs& files) const override {
    Problem problem{.parameters = std::move(parameters)};
    if (files.contains("x")) {
      if (files.at("x").dtype != DType::UInt8)
        throw InputError(
            fmt::format(
                "x: its file holds {}, or whole numbers past 0 to 255; use bytes, or a picture of 8 bits",
                to_string(files.at("x").dtype)),
            "x");
      problem.follow_file("n", files.at("x").elements(), chosen);
      problem.follow_file("fill", std::string("file"), chosen);
    }
    const std::int64_t n = problem.parameters.integer("n");
    problem.inputs["x"] = files.contains("x") ? files.at("x") : TensorSpec{DType::UInt8, {n}};
    problem.outputs["counts"] = {DType::Int64, {bins}};
    problem.bytes = static_cast<double>(n);
    problem.summary = fmt::format("{}, {}", format_count(n, "byte"), problem.parameters.choice("fill"));
    return problem;
  }

  Tensors make_inputs(const Problem& problem, const Tensors& files, const Workers& workers) const override {
    const Random random(problem.parameters.integer("seed"), 0);
    const bool noise = problem.parameters.choice("fill") == "noise";
    const bool picture = problem.parameters.choice("fill") == "picture";
    return {{"x", file_or("x", problem, files, workers, [&](std::int64_t i) {
               return picture ? picture_byte(random, i)
                              : static_cast<float>(random.below(noise ? i : 0, bins));
             })}};
  }

  References reference(const Problem& problem, const Tensors& inputs, const Workers& workers) const override {
    std::array<std::int64_t, bins> total{};
    std::mutex mutex;
    const auto* x = inputs.at("x").data<std::uint8_t>();
    workers.for_blocks(inputs.at("x").elements(), 1 << 18, [&](std::int64_t begin, std::int64_t end) {
      std::array<std::int64_t, bins> own{};
      for (std::int64_t i = begin; i < end; ++i) ++own[x[i]];
      const std::scoped_lock lock(mutex);
      std::ranges::transform(total, own, total.begin(), std::plus());
    });
    return {{"counts", {generate(problem.outputs.at("counts"), workers, [&](std::int64_t bin) {
               return total.at(bin);
             })}}};
  }
};

std::unique_ptr<Workload> make_workload() {
  return std::make_unique<Histogram>();
}

}  // namespace gpulab::histogram
