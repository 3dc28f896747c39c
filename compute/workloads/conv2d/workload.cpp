#include <fmt/format.h>
#include <numeric>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/harness/inputs.hpp"
#include "compute/harness/jit.hpp"
#include "compute/harness/report_sources.hpp"
#include "compute/workloads/common/pieces.hpp"
#include "compute/workloads/conv2d/conv2d.hpp"
#include "compute/workloads/conv2d/layer.hpp"

namespace gpulab::conv2d {
namespace {

constexpr std::size_t summed_runs = 10;

// The limits keep rows, columns and filters within an int. Places in a tensor are 64-bit.
std::vector<Parameter> schema() {
  return {size_parameter("batch", "How many images.", "8", "x"),
          size_parameter("height", "Rows of pixels in each image.", "100", "x", 0x1p30),
          size_parameter("width", "Columns of pixels in each image.", "100", "x", 0x1p30),
          size_parameter("channels", "Values in each input pixel.", "3", "x", 0x1p20),
          size_parameter("filters", "Values in each output pixel.", "32", "w", 1e6),
          size_parameter("kernel", "The side of each filter.", "7", "w", 0x1p15),
          size_parameter("stride", "How far a filter moves from one output to the next.", "1", "", 0x1p20),
          choice_parameter(
              "padding", "valid keeps filters inside the image; same pads it with zeros, as TensorFlow does.",
              {"valid", "same"}),
          choice_parameter(
              "stage",
              "The layer alone, or a pipeline on the device: draw images and weights, convolve, and sum.",
              {"layer", "pipeline"}),
          seed_parameter()};
}

std::vector<Preset> presets() {
  return {{"quick", "Eight images through 32 filters of 7x7.", {}},
          in_suite({"classic", "100 images of 100x100x3 through 32 filters of 7x7.", {{"batch", "100"}}}),
          in_suite({"classic-pipeline",
                    "Random images, the classic layer and a sum, all on the device.",
                    {{"batch", "100"}, {"stage", "pipeline"}}}),
          {"resnet-stem",
           "ResNet's first layer: 224x224x3 through 64 filters of 7x7, with stride 2.",
           {{"batch", "32"},
            {"height", "224"},
            {"width", "224"},
            {"filters", "64"},
            {"stride", "2"},
            {"padding", "same"}}},
          {"3x3-64",
           "A layer from inside ResNet: 56x56x64 through 64 filters of 3x3.",
           {{"batch", "32"},
            {"height", "56"},
            {"width", "56"},
            {"channels", "64"},
            {"filters", "64"},
            {"kernel", "3"},
            {"padding", "same"}}}};
}

void follow_files(Problem& problem, const Settings& chosen, const TensorSpecs& files) {
  std::map<std::string, std::string> set_by;
  const auto follow = [&](const std::string& name, const std::vector<std::string>& keys, Shape shape) {
    if (shape.size() != keys.size())
      throw InputError(
          fmt::format("{}: the shape is {}; conv2d needs [{}]", name, to_string(shape), join(keys, ", ")),
          name);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (set_by.contains(keys[i]) && problem.parameters.integer(keys[i]) != shape[i]) {
        throw InputError(
            fmt::format("{}: its shape {} has {} {}, but {} has {}; they must match", name, to_string(shape),
                        keys[i], shape[i], set_by[keys[i]], problem.parameters.integer(keys[i])),
            name);
      }
      set_by[keys[i]] = name;
      const auto parameters = schema();
      problem.follow_file(
          keys[i], find_by(parameters, &Parameter::key, keys[i])->parse(std::to_string(shape[i])), chosen);
    }
  };
  if (files.contains("x")) {
    Shape shape = files.at("x").shape;
    if (shape.size() == 3) shape.insert(shape.begin(), 1);
    follow("x", {"batch", "height", "width", "channels"}, shape);
  }
  if (files.contains("w")) follow("w", {"kernel", "kernel", "channels", "filters"}, files.at("w").shape);
  if (files.contains("b")) follow("b", {"filters"}, files.at("b").shape);
}

void require_valid(const Parameters& p, const TensorSpecs& files) {
  if (is_pipeline(p) && !files.empty()) {
    throw InputError(fmt::format("stage: the pipeline draws its own images and weights, so it cannot use the "
                                 "file for '{}'; set stage=layer",
                                 files.begin()->first),
                     "stage");
  }
  const Shape image{p.integer("height"), p.integer("width")};
  if (p.choice("padding") == "valid" && p.integer("kernel") > std::ranges::min(image)) {
    throw InputError(
        fmt::format("kernel: a filter of {} does not fit in an image of {}; use at most {}, or padding=same",
                    to_string(Shape(2, p.integer("kernel"))), to_string(image), std::ranges::min(image)),
        "kernel");
  }
}

ReportLine sum_of_runs(const Side& side) {
  const std::vector<double>& samples = side.measurement->end_to_end->samples;
  ReportLine line{side.key + "_ten_runs_seconds", side.label() + ", sum of ten runs", {}};
  if (samples.size() >= summed_runs)
    line.value = std::accumulate(samples.begin(), samples.begin() + summed_runs, 0.0);
  line.text = line.value
                  ? format_seconds(*line.value)
                  : fmt::format("only {} fit the budget; raise it", format_count(std::ssize(samples), "run"));
  return line;
}

/// The share of the image that some filter covers. A stride above the filter's size passes over pixels.
double share_read(const Sizes& s) {
  const auto along = [&](int size, int out_size) {
    return ((out_size - 1.0) * std::min(s.stride, s.kernel) + s.kernel - s.padding(size, out_size)) / size;
  };
  return along(s.height, s.out_height) * along(s.width, s.out_width);
}

}  // namespace

class Conv2d final : public Workload {
 public:
  WorkloadInfo info() const override {
    return {.id = "conv2d",
            .title = "Convolution",
            .summary = "Slides filters over images, as a Keras Conv2D layer does.",
            .parameters = schema(),
            .presets = presets(),
            .inputs = {{"x"}, {"w"}, {"b"}},
            .outputs = {{"y"}, {"sum"}},
            .sweep = "batch=1..256",
            .teaches = "Shared memory, tiles and tensor cores, step by step up to cuDNN.",
            .form = {{"Images",
                      {"batch", "height", "width", "channels"},
                      {"count", "height", "width", "channels"},
                      "x"},
                     {"Filters", {"filters", "kernel", "stride"}, {"count", "side", "stride"}, "w"},
                     {"Padding", {"padding"}},
                     rarely({"What is timed", {"stage"}}),
                     rarely({"Random seed", {"seed"}})}};
  }

  std::vector<Variant> variants() const override {
    return {
        step(1, {"cpu/simple", GPULAB_CPU_CODE(cpu_simple), "The definition, on one thread.", Precision::Full,
                 true}),
        step(2, {"cpu/tuned", GPULAB_CPU_CODE(cpu_tuned),
                 "Every core, with a tile of sums in vector registers."}),
        {"cpu/onednn", GPULAB_ONEDNN_CODE(cpu_onednn), "The library that PyTorch calls on a CPU."},
        step(1, {"cuda/naive", GPULAB_KERNEL_FILE("naive"), "An output a thread, all from global memory."}),
        step(2, {"cuda/shared", GPULAB_KERNEL_FILE("shared"),
                 "A block fetches inputs and weights once, into shared memory."}),
        step(3, {"cuda/registers", GPULAB_KERNEL_FILE("registers"),
                 "Eight sums a thread in registers, which share their loads."}),
        step(4, {"cuda/tuned", GPULAB_CUDA_CODE(cuda_tuned),
                 "Up to 64 sums a thread in registers, so that each load is used many times."}),
        step(5, {"cuda/tuned-tf32", GPULAB_CUDA_CODE(cuda_tuned_tf32),
                 "Tensor cores, with 10 bits of precision.", Precision::Tf32}),
        {"cuda/split", GPULAB_CUDA_CODE(cuda_split),
         "float32's accuracy on tensor cores, from three products of TF32 parts.", Precision::Split},
        {"cuda/im2col", GPULAB_CUBLAS_CODE(cuda_im2col, cuda_im2col),
         "Write every window out as a row, and let cuBLAS multiply."},
        {"cuda/cudnn", GPULAB_CUDNN_CODE(cuda_cudnn, cuda_cudnn),
         "cuDNN's best algorithm in true float32, found by trial."},
        {"cuda/cudnn-tf32", GPULAB_CUDNN_CODE(cuda_cudnn, cuda_cudnn_tf32),
         "cuDNN as frameworks use it by default: on tensor cores.", Precision::Tf32},
    };
  }

  MakeJitBinding jit_binding() const override { return make_jit_binding; }
  // A kernel's tiles may be sized for the form's filters and channels, so no case has more of either.
  std::vector<Settings> test_cases(const Parameters& parameters) const override {
    const auto odd_up_to = [&](const char* key, std::int64_t most) {
      return std::to_string((std::min(parameters.integer(key), most) - 1) | 1);
    };
    const std::int64_t kernel = parameters.integer("kernel");
    std::vector<Settings> cases;
    for (const auto& [batch, down, across, depth] :
         {std::array{3, 10, 16, 3}, {1, 0, 2, 7}, {1, 36, 60, 33}}) {
      cases.push_back(test_case(parameters, {"kernel", "stride", "padding"}, cases.size()));
      cases.back().insert({{"batch", std::to_string(batch)},
                           {"height", std::to_string((kernel + down) | 1)},
                           {"width", std::to_string((kernel + across) | 1)},
                           {"channels", odd_up_to("channels", depth)},
                           {"filters", odd_up_to("filters", depth)}});
    }
    return cases;
  }

  Problem resolve(Parameters parameters, const Settings& chosen, const TensorSpecs& files) const override {
    Problem problem{.parameters = std::move(parameters)};
    follow_files(problem, chosen, files);
    require_valid(problem.parameters, files);
    const Sizes s(problem.parameters);
    const TensorSpec y{DType::Float32, {s.batch, s.out_height, s.out_width, s.filters}};
    problem.inputs = {{"x", {DType::Float32, {s.batch, s.height, s.width, s.channels}}},
                      {"w", {DType::Float32, {s.kernel, s.kernel, s.channels, s.filters}}},
                      {"b", {DType::Float32, {s.filters}}}};
    problem.outputs = {{"y", y}};
    const double tensor_bytes = estimated_bytes(problem.inputs) + y.estimated_bytes();
    problem.bytes = tensor_bytes - problem.inputs.at("x").estimated_bytes() * (1 - share_read(s));
    problem.flops = 2 * y.estimated_bytes() / sizeof(float) * static_cast<double>(s.taps());
    problem.summary = fmt::format("{}, {} of {}", to_string(problem.inputs.at("x").shape),
                                  format_count(s.filters, "filter"), to_string(Shape(2, s.kernel)));
    problem.host_scratch_bytes =
        4 * problem.inputs.at("w").estimated_bytes() + 128 * static_cast<double>(s.taps());
    const double packed_weights = 24 * static_cast<double>(s.taps()) * (s.filters + 64);
    const double pieces =
        std::min<double>(Cut::most_bytes, y.estimated_bytes() * static_cast<double>(s.taps()) / 8);
    problem.gpu_scratch_bytes = estimated_bytes(problem.inputs) + packed_weights + pieces +
                                std::min<double>(largest_workspace, 2 * problem.flops / s.filters);
    if (is_pipeline(problem.parameters)) {
      problem.host_scratch_bytes += tensor_bytes;
      problem.gpu_scratch_bytes += tensor_bytes;
      problem.inner_bytes = tensor_bytes;
      problem.bytes += tensor_bytes;  // Every tensor is written before it is read.
      problem.inputs.clear();
      problem.outputs = {{"sum", {DType::Float32, {}}}};
      problem.summary += ", pipeline";
      problem.fewest_samples = summed_runs;
    }
    return problem;
  }

  Tensors make_inputs(const Problem& problem, const Tensors& files, const Workers& workers) const override {
    if (is_pipeline(problem.parameters)) return {};
    const Draw draw(Sizes(problem.parameters), problem.parameters.integer("seed"));
    const Random biases(problem.parameters.integer("seed"), 2);
    // Drawn weights get a bias, or a variant that forgot it would pass. Weights from a file get none.
    const float bias_range = files.contains("w") ? 0 : 0.2F;
    return {{"x", file_or("x", problem, files, workers, [&](std::int64_t i) { return draw.input(i); })},
            {"w", file_or("w", problem, files, workers, [&](std::int64_t i) { return draw.weight(i); })},
            {"b", file_or("b", problem, files, workers,
                          [&](std::int64_t i) { return bias_range * (biases.uniform(i) - 0.5F); })}};
  }

  References reference(const Problem& problem, const Tensors& inputs, const Workers& workers) const override {
    if (is_pipeline(problem.parameters)) return {{"sum", reference_of_pipeline(problem, workers)}};
    return {{"y", reference_of_layer(problem, inputs, workers)}};
  }

  // The weights are explained in reference.cpp.
  Tolerance tolerance(const Problem& problem, const std::string& output,
                      const Arithmetic& arithmetic) const override {
    const bool tf32 = arithmetic.precision == Precision::Tf32;
    const double long_sums =
        std::max(1.0, std::sqrt(static_cast<double>(Sizes(problem.parameters).taps()) / 8192));
    const double relative = tf32 ? 1e-3 : 1e-5 * long_sums;
    // The outputs' errors add up like noise, and four times their bound is over ten of their deviations.
    if (output == "sum") return {.per_weight = 4 * relative};
    // In TF32 both factors of a product can lose their 11th bit.
    Tolerance tolerance{
        .per_weight = tf32 ? 2 * relative : relative, .may_overflow = true, .nans_may_move = true};
    if (problem.outputs.at("y").elements() >= fewest_values_for_relative_error)
      tolerance.relative_l2 = relative;
    return tolerance;
  }

  std::vector<ReportLine> report(const ReportSources& sources) const override {
    std::vector<ReportLine> lines;
    for (const Side* side : sources.sides()) {
      if (side->outputs.contains("sum")) {
        const double sum = side->outputs.at("sum").at(0);
        lines.push_back(
            {side->key + "_sum", side->label() + ", sum of the outputs", format_significant(sum, 7), sum});
      }
      if (!side->timed()) continue;
      const double rate = sources.problem.flops / side->measurement->kernel->median / 1e12;
      lines.push_back(
          {side->key + "_tflops", side->label() + ", rate", format_significant(rate) + " TFLOP/s", rate});
      if (is_pipeline(sources.problem.parameters)) lines.push_back(sum_of_runs(*side));
    }
    return lines;
  }
};

std::unique_ptr<Workload> make_workload() {
  return std::make_unique<Conv2d>();
}

}  // namespace gpulab::conv2d
