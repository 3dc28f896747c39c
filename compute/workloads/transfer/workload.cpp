#include <cmath>
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "compute/harness/inputs.hpp"
#include "compute/harness/report_sources.hpp"
#include "compute/workloads/transfer/transfer.hpp"

namespace gpulab::transfer {

class Transfer final : public Workload {
 public:
  WorkloadInfo info() const override {
    return {
        .id = "transfer",
        .title = "Transfer to the GPU",
        .summary = "Moves a float64 tensor to the GPU, back, or there and back, by nine paths.",
        .parameters = {{.key = "shape",
                        .kind = Parameter::Kind::Sizes,
                        .help = "The tensor's sizes, such as 128x128x128.",
                        .default_text = "64x128x128",
                        .follows_input = "x"},
                       choice_parameter("direction",
                                        "From the host to the GPU, back, or there and back through a kernel.",
                                        {"upload", "download", "round-trip"}),
                       {.key = "work",
                        .kind = Parameter::Kind::Integer,
                        .help = "On a round trip, how many times the kernel adds 1 to each value.",
                        .default_text = "1000",
                        .minimum = 0,
                        .maximum = 100'000},
                       {.key = "pieces",
                        .kind = Parameter::Kind::Integer,
                        .help = "How many pieces cuda/streams makes, each on its own stream.",
                        .default_text = "8",
                        .minimum = 1,
                        .maximum = 32},
                       seed_parameter()},
        .presets = {{"quick", "One tensor of 8 MiB.", {}},
                    in_suite({.name = "classic",
                              .summary = "The same 16 MiB in four shapes.",
                              .settings = {{"shape", "2097152"}},
                              .series_key = "shape",
                              .series_values = {"2097152", "128x16384", "128x128x128", "32x32x32x64"}}),
                    {"round-trip",
                     "12 MiB up, through a kernel and down again: in sequence, in overlapping pieces, and "
                     "without a copy.",
                     {{"shape", "1572864"}, {"direction", "round-trip"}},
                     {"cuda/pageable", "cuda/pinned", "cuda/streams", "cuda/zero-copy"}}},
        .inputs = {{"x"}},
        .outputs = {{"out"}},
        .sweep = "shape=2^10..2^25",
        .teaches = "What the trip to the card costs, and how pinned memory and streams shorten it.",
        .form = {{"Shape", {"shape"}, {}, "x"},
                 {"Direction", {"direction"}},
                 {"Round trip", {"work", "pieces"}, {"additions", "pieces"}},
                 rarely({"Random seed", {"seed"}})}};
  }

  std::vector<Variant> variants() const override {
    return {
        {"cpu/convert", GPULAB_CPU_CODE(cpu_convert),
         "No GPU: only the conversion to float32, and a round trip's additions.", Precision::Float32},
        {"cuda/pageable", GPULAB_CUDA_CODE(cuda_pageable), "One plain cudaMemcpy of ordinary memory."},
        {"cuda/row-by-row", GPULAB_CUDA_CODE(cuda_row_by_row),
         "A copy for each innermost row: the shape sets the time."},
        {"cuda/convert-then-copy", GPULAB_CUDA_CODE(cuda_convert_then_copy),
         "To float32 first, so half the bytes cross.", Precision::Float32},
        {"cuda/copy-then-convert", GPULAB_CUDA_CODE(cuda_copy_then_convert),
         "All bytes cross, and become float32 there.", Precision::Float32},
        {"cuda/staged", GPULAB_CUDA_CODE(cuda_staged),
         "Every core feeds ordinary memory through pinned chunks."},
        {"cuda/pinned", GPULAB_CUDA_CODE(cuda_pinned),
         "The host's end is pinned already: the speed of the link."},
        {"cuda/streams", GPULAB_CUDA_CODE(cuda_streams),
         "Pinned, and in pieces on streams, so that a round trip's three parts overlap."},
        {"cuda/zero-copy", GPULAB_CUDA_CODE(cuda_zero_copy),
         "No copy: a kernel reaches pinned host memory across the link."},
    };
  }

  Problem resolve(Parameters parameters, const Settings& chosen, const TensorSpecs& files) const override {
    Problem problem{.parameters = std::move(parameters)};
    if (files.contains("x")) {
      const Shape& shape = files.at("x").shape;
      problem.follow_file("shape", shape.empty() ? Shape{1} : shape, chosen);
    }
    const TensorSpec spec{DType::Float64, problem.parameters.sizes("shape")};
    const std::string direction = problem.parameters.choice("direction");
    problem.inputs["x"] = problem.outputs["out"] = spec;
    problem.bytes = problem.host_scratch_bytes = spec.estimated_bytes();
    if (is_round_trip(problem)) problem.bytes *= 2;
    problem.summary = to_string(spec.shape) + " " + replace_all(direction, "-", " ");
    problem.clock = Problem::Clock::Transfer;
    problem.outputs_on_host = direction != "upload";
    if (direction != "download") problem.host_inputs = {"x"};
    return problem;
  }

  Problem for_variant(Problem problem, const Variant& variant) const override {
    if (variant.precision != Precision::Full) problem.outputs.at("out").dtype = DType::Float32;
    // A path is rated by the bytes that cross the link, or it would seem faster than the link.
    if (variant.id == "cuda/convert-then-copy") problem.bytes /= 2;
    return problem;
  }

  Tensors make_inputs(const Problem& problem, const Tensors& files, const Workers& workers) const override {
    const Random random(problem.parameters.integer("seed"), 0);
    return {{"x", file_or("x", problem, files, workers, [=](std::int64_t i) {
               return static_cast<double>(random.bits(i) >> 11U) * 0x1p-53;
             })}};
  }

  References reference(const Problem& problem, const Tensors& inputs, const Workers& workers) const override {
    const Tensor& x = inputs.at("x");
    if (!is_round_trip(problem)) return {{"out", {x}}};
    const auto work = static_cast<double>(problem.parameters.integer("work"));
    Reference sums{.values = Tensor({DType::Float64, x.shape()}),
                   .weights = std::vector<double>(x.elements())};
    workers.for_blocks(x.elements(), 32768, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) {
        sums.values.data<double>()[i] = x.data<double>()[i] + work;
        // Each addition may round once.
        sums.weights[i] = work * unit_roundoff(DType::Float64) * (std::abs(x.data<double>()[i]) + work);
      }
    });
    return {{"out", std::move(sums)}};
  }

  // Two sums that differ in their last bits can round to neighbouring floats.
  Tolerance tolerance(const Problem& problem, const std::string& /*output*/,
                      const Arithmetic& /*arithmetic*/) const override {
    const bool narrowed = problem.outputs.at("out").dtype == DType::Float32;
    return {.per_weight =
                1 + (narrowed
                         ? 0x1p30 / std::max(1.0, static_cast<double>(problem.parameters.integer("work")))
                         : 0)};
  }

  std::vector<ReportLine> report(const ReportSources& sources) const override {
    const Tensor& x = sources.inputs.at("x");
    const std::int64_t rows = x.elements() / x.shape().back();
    const double bytes = sources.problem.inputs.at("x").estimated_bytes();
    std::vector<ReportLine> lines{{"bytes", "Size", format_bytes(bytes), bytes},
                                  {"rows", "Innermost rows", format_count(rows), static_cast<double>(rows)}};
    const Measurement* by_rows = find_by(sources.run.measurements, &Measurement::variant, "cuda/row-by-row");
    if (is_timed(by_rows)) {
      const double each = by_rows->kernel->median / static_cast<double>(rows);
      lines.push_back({"seconds_per_row", "cuda/row-by-row, each copy", format_seconds(each), each});
    }
    return lines;
  }
};

std::unique_ptr<Workload> make_workload() {
  return std::make_unique<Transfer>();
}

}  // namespace gpulab::transfer
