#include <fmt/format.h>
#include <cmath>

#include "compute/core/errors.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "compute/harness/inputs.hpp"
#include "compute/harness/report_sources.hpp"
#include "compute/workloads/mlp/mlp.hpp"

namespace gpulab::mlp {
namespace {

constexpr std::int64_t most_layers = 256;
// What a grid's second dimension can cover, 16 columns to a block.
constexpr std::int64_t widest_layer = 1'000'000;
constexpr std::int64_t most_depths = 24;
constexpr double largest_half = 65504;

std::vector<Parameter> schema() {
  return {
      size_parameter("batch", "Rows of x, which go through the network together.", "256", "x",
                     std::numeric_limits<int>::max()),
      {.key = "widths",
       .kind = Parameter::Kind::Sizes,
       .help = "The number of inputs, and then of each layer's outputs.",
       .default_text = "500,256,512,1024,1024,100",
       .maximum = widest_layer,
       .follows_input = "w1"},
      choice_parameter("bias", "Whether each layer has a bias.", {"on", "off"}),
      {.key = "steps", .help = "How many times the batch goes through.", .default_text = "1", .maximum = 1e6},
      choice_parameter(
          "feed", "The batch stays on the device, or is converted from float64 and uploaded at each step.",
          {"resident", "host"}),
      seed_parameter()};
}

std::vector<Preset> presets() {
  const Settings classic{
      {"batch", "2000"},
      {"widths", "500,32,64,128,256,512,1024,2048,4096,8192,8192,8192,8192,8192,8192,1000"}};
  Settings stress{{"steps", "1000"}, {"feed", "host"}};
  stress.insert(classic.begin(), classic.end());
  return {{"quick", "Five small layers.", {}},
          in_suite({"classic", "15 layers up to 8192 wide: 1.55 TFLOP a step.", classic}),
          in_suite({"classic-stress",
                    "A load test: 1000 classic steps on the GPU, fed from the host. Watch the monitor.",
                    stress,
                    {"cuda/cublas"}})};
}

/// Normal with deviation 0.1, drawn again beyond two deviations.
float draw_weight(const Random& random, std::int64_t i, std::int64_t count) {
  for (;; i += count) {
    if (const float value = random.normal(i); std::abs(value) <= 2) return 0.1F * value;
  }
}

/// For the classic network's 15 layers.
double relative_bound(Precision precision) {
  using enum Precision;
  return std::map<Precision, double>{
      {Full, 2e-5}, {SplitBf16, 1e-4}, {Tf32, 5e-3}, {Fp16, 5e-3}, {Bf16, 3e-2}}
      .at(precision);
}

void count_costs(Problem& problem, double batch, const Shape& widths) {
  // The most that a variant pads a width to.
  const auto padded = [](std::int64_t width) { return std::ceil(static_cast<double>(width) / 128) * 128; };
  double weights = 0;
  double padded_weights = 0;
  double largest_layer = 0;
  for (std::size_t i = 1; i < widths.size(); ++i) {
    const double count = static_cast<double>(widths[i - 1]) * static_cast<double>(widths[i]);
    weights += count;
    padded_weights += padded(widths[i - 1]) * padded(widths[i]);
    largest_layer = std::max(largest_layer, count);
  }
  const auto steps = static_cast<double>(problem.steps);
  const double widest = padded(std::ranges::max(widths));
  const double activations = 4 * batch * (2 * widest + 2 * padded(widths.front()));
  const auto hidden = std::span(widths).subspan(1, widths.size() - 2);
  problem.inner_bytes = hidden.empty() ? 0 : 4 * batch * static_cast<double>(std::ranges::max(hidden));
  problem.flops = 2 * batch * weights * steps;
  problem.bytes = (estimated_bytes(problem.inputs) + estimated_bytes(problem.outputs)) * steps;
  problem.host_scratch_bytes =
      4 * padded_weights + activations + 32 * widest * std::min<double>(batch, most_reference_rows);
  problem.gpu_scratch_bytes = 4 * (padded_weights - weights + largest_layer) + activations + workspace_bytes;
}

}  // namespace

class Mlp final : public Workload {
 public:
  WorkloadInfo info() const override {
    return {.id = "mlp",
            .title = "Dense network",
            .summary = "A deep dense network with ReLU and softmax, at five precisions, and as a load test.",
            .parameters = schema(),
            .presets = presets(),
            .inputs = {{"x"}, {.name = "w", .numbered = true}, {.name = "b", .numbered = true}},
            .outputs = {{"logits"}, {"probs"}},
            .depth = "layer",
            .sweep = "batch=1..8192",
            .teaches = "What lower precision buys, and how its errors grow from layer to layer.",
            .form = {{"Batch size", {"batch"}, {}, "x"},
                     {"Layer widths", {"widths"}},
                     rarely({"Bias", {"bias"}}),
                     rarely({"Passes through the network", {"steps"}}),
                     rarely({"Where the batch is kept", {"feed"}}),
                     rarely({"Random seed", {"seed"}})}};
  }

  std::vector<Variant> variants() const override {
    return {
        {"cpu/simple", GPULAB_CPU_CODE(cpu_simple), "Three loops on one thread.", Precision::Full, true},
        {"cpu/onednn", GPULAB_ONEDNN_CODE(cpu_onednn), "A tuned library on every core."},
        step(1, {"cuda/naive", GPULAB_CUDA_CODE(cuda_naive), "An output a thread, all from global memory."}),
        step(2,
             {"cuda/tiled", GPULAB_CUDA_CODE(cuda_tiled), "Tiles in shared memory, and 16 sums a thread."}),
        step(3, {"cuda/tuned", GPULAB_CUDA_CODE(cuda_tuned), "Larger tiles, which load while it computes."}),
        step(4, {"cuda/cublas", GPULAB_CUBLAS_CODE(cuda_cublas, cuda_cublas),
                 "cuBLASLt in true float32, with bias and ReLU fused."}),
        {"cuda/split", GPULAB_CUBLAS_CODE(cuda_split, cuda_split),
         "Each float32 as two bf16 parts: three tensor-core products.", Precision::SplitBf16},
        {"cuda/cublas-tf32", GPULAB_CUBLAS_CODE(cuda_cublas, cuda_cublas_tf32),
         "Tensor cores, on 10 bits of each float32.", Precision::Tf32},
        {"cuda/cublas-bf16", GPULAB_CUBLAS_CODE(cuda_cublas, cuda_cublas_bf16),
         "Half the bytes: float32's range, with 7 bits.", Precision::Bf16},
        {"cuda/cublas-fp16", GPULAB_CUBLAS_CODE(cuda_cublas, cuda_cublas_fp16),
         "Half the bytes: 10 bits, but nothing above 65,504.", Precision::Fp16},
    };
  }

  Problem resolve(Parameters parameters, const Settings& chosen, const TensorSpecs& files) const override {
    Problem problem{.parameters = std::move(parameters)};
    const Parameters& p = problem.parameters;
    follow_files(problem, chosen, files);
    const Shape& widths = p.sizes("widths");
    const std::int64_t layers = std::ssize(widths) - 1;
    if (layers < 1 || layers > most_layers || std::ranges::max(widths) > widest_layer) {
      throw InputError(fmt::format("widths: these make {}, up to {} wide; give the inputs and then 1 to {} "
                                   "layers of at most {}, such as 784,128,10",
                                   format_count(layers, "layer"), format_count(std::ranges::max(widths)),
                                   most_layers, format_count(widest_layer)),
                       "widths");
    }
    const std::int64_t batch = p.integer("batch");
    const bool fed = p.choice("feed") == "host";
    for (std::size_t i = 1; i < widths.size(); ++i) {
      problem.inputs[weights_name(i)] = {DType::Float32, {widths[i - 1], widths[i]}};
      if (p.choice("bias") == "on") problem.inputs[bias_name(i)] = {DType::Float32, {widths[i]}};
    }
    for (const auto& [name, spec] : problem.inputs) problem.host_inputs.insert(name);
    problem.inputs["x"] = {fed ? DType::Float64 : DType::Float32, {batch, widths.front()}};
    problem.outputs["logits"] = problem.outputs["probs"] = {DType::Float32, {batch, widths.back()}};
    if (fed) {
      problem.host_inputs.insert("x");
      problem.clock = Problem::Clock::Host;
    }
    problem.steps = p.integer("steps");
    count_costs(problem, static_cast<double>(batch), widths);
    problem.summary = fmt::format("batch {}, {}{}", format_count(batch), format_count(layers, "layer"),
                                  problem.steps > 1 ? ", " + format_count(problem.steps, "step") : "");
    problem.gpu_note = "the weights stay on the GPU: their upload counts as build time, not as end to end";
    return problem;
  }

  Tensors make_inputs(const Problem& problem, const Tensors& files, const Workers& workers) const override {
    const std::int64_t seed = problem.parameters.integer("seed");
    Tensors inputs{{"x", file_or("x", problem, files, workers,
                                 [random = Random(seed, 0)](std::int64_t i) { return random.uniform(i); })}};
    for (std::size_t layer = 1; problem.inputs.contains(weights_name(layer)); ++layer) {
      const Random random(seed, layer);
      const std::string w = weights_name(layer);
      const std::string b = bias_name(layer);
      inputs[w] = file_or(w, problem, files, workers,
                          [random, count = problem.inputs.at(w).elements()](std::int64_t i) {
                            return draw_weight(random, i, count);
                          });
      if (problem.inputs.contains(b))
        inputs[b] = file_or(b, problem, files, workers, [](std::int64_t /*i*/) { return 0; });
    }
    return inputs;
  }

  References reference(const Problem& problem, const Tensors& inputs, const Workers& workers) const override {
    return compute_references(problem, inputs, workers);
  }

  // The weights are explained in reference.cpp.
  Tolerance tolerance(const Problem& problem, const std::string& output,
                      const Arithmetic& arithmetic) const override {
    const Shape& widths = problem.parameters.sizes("widths");
    const auto layers = static_cast<double>(widths.size() - 1);
    const double long_sums = std::sqrt(std::max(1.0, static_cast<double>(std::ranges::max(widths)) / 8192));
    const double relative = relative_bound(arithmetic.precision) * long_sums;
    // Below 6e-5, fp16 has fixed steps of 6e-8.
    Tolerance tolerance{.absolute = arithmetic.precision == Precision::Fp16 ? 1e-6 * layers : 0,
                        .per_weight = 2 * relative,
                        .nans_may_move = true};
    if (output == "probs") {
      tolerance.absolute += 1e-6;  // A probability moves by half as much as the logits at most.
    } else if (problem.outputs.at(output).elements() >= fewest_values_for_relative_error &&
               std::ranges::min(widths) >= 8) {
      // Through a narrower layer, all outputs can hang on one value that nearly cancels.
      tolerance.relative_l2 = relative * std::sqrt(std::max(1.0, layers / 15));
    }
    return tolerance;
  }

  std::string known_limit(const Miss& miss) const override {
    if (miss.variant.precision != Precision::Fp16) return {};
    const std::vector<double>& sizes = miss.references.at("logits").facts;
    // The logits themselves are float32.
    for (std::size_t layer = 0; layer + 1 < sizes.size(); ++layer) {
      if (sizes[layer] <= largest_half) continue;
      return fmt::format(
          "fp16 overflows {}, whose values reach {}: it ends at 65,504. bf16 has fewer digits, but the range "
          "of float32",
          layer == 0 ? "in x" : "at layer " + std::to_string(layer), format_significant(sizes[layer]));
    }
    return {};
  }

  // The logits of a network's first layers are the last one's values before its ReLU.
  std::vector<Depth> depths(const Problem& problem, const Tensors& inputs) const override {
    const Shape& widths = problem.parameters.sizes("widths");
    const std::int64_t layers = std::ssize(widths) - 1;
    const std::int64_t apart = (layers - 1) / most_depths + 1;
    Parameters parameters = problem.parameters;
    parameters.values["steps"] = std::int64_t{1};
    std::vector<Depth> networks;
    for (std::int64_t last = (layers - 1) % apart + 1; last <= layers; last += apart) {
      parameters.values["widths"] = Shape(widths.begin(), widths.begin() + last + 1);
      Depth& depth = networks.emplace_back(Depth{last, resolve(parameters, {}, {}), {}});
      for (const auto& [name, spec] : depth.problem.inputs) depth.inputs[name] = inputs.at(name);
    }
    return networks;
  }

  std::vector<ReportLine> report(const ReportSources& sources) const override {
    const auto steps = static_cast<double>(sources.problem.steps);
    const double largest = sources.references.at("logits").facts.back();
    std::vector<ReportLine> lines{
        {"largest_logit", "Largest logit among those checked", format_significant(largest), largest}};
    for (const Measurement& m : sources.run.measurements) {
      if (!m.timed() || m.check->verdict > Verdict::Approximate) continue;
      const double rate = steps / m.kernel->median;
      std::vector<std::string> parts{format_significant(rate) + " steps per second",
                                     format_significant(m.flops / m.kernel->median / 1e12) + " TFLOP/s",
                                     "error " + format_significant(m.check->relative_l2, 2),
                                     "holds " + format_bytes(m.bytes_held)};
      if (m.build_time) parts.push_back("built in " + format_seconds(*m.build_time));
      lines.push_back({m.key() + "_steps_per_second", sources.run.label(m), join(parts, ", "), rate});
    }
    return lines;
  }
};

std::unique_ptr<Workload> make_workload() {
  return std::make_unique<Mlp>();
}

}  // namespace gpulab::mlp
