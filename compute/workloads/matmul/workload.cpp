#include <fmt/format.h>
#include <cmath>

#include "compute/core/errors.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "compute/harness/inputs.hpp"
#include "compute/harness/jit.hpp"
#include "compute/workloads/common/pieces.hpp"
#include "compute/workloads/matmul/pieces.hpp"

namespace gpulab::matmul {
namespace {

// The reference takes about a second over as many multiply-adds.
constexpr double affordable_products = 1.2e9;
constexpr std::int64_t block_columns = 4096;

/// With a `workspace`, the kernel is the tuned one, which can work in pieces.
Kernel bind_kernel(Execution& execution, const Launcher& launch, const void* a, const void* b, void* c,
                   const Sizes& s, Workspace* workspace) {
  if constexpr (GPULAB_WITH_CUDA) {
    if (workspace != nullptr && s.dtype == DType::Float32 && !execution.backend().is_simulated())
      return tuned_in_pieces(execution, launch, a, b, c, s, *workspace);
  }
  return [=, grid = launch.grid_for(s.m, s.n)] { launch(grid, a, b, c, s.m, s.n, s.k); };
}

std::vector<std::string> macros_for(const TunedTile& tile) {
  if (!tile.is_thin()) return {};
  return {fmt::format("THIN_ROWS={}", tile.rows), fmt::format("THIN_COLS={}", tile.columns)};
}

template <bool Tuned>
JitBinding binding_of(const Problem& problem) {
  const Sizes s(problem);
  const auto bind = [s](Execution& execution, const Launcher& launch) {
    Workspace workspace;
    return bind_kernel(execution, launch, execution.input<std::byte>("a"), execution.input<std::byte>("b"),
                       execution.output<std::byte>("c"), s, Tuned ? &workspace : nullptr);
  };
  return {"matmul", s.dtype, bind, Tuned ? macros_for(TunedTile(s)) : std::vector<std::string>()};
}

JitBinding make_jit_binding(const Problem& problem) {
  return binding_of<false>(problem);
}

void follow_files(Problem& problem, const Settings& chosen, const TensorSpecs& files) {
  for (const auto& [name, file] : files) {
    if (file.shape.size() != 2 || std::ranges::max(file.shape) > longest_matrix_side) {
      throw InputError(
          fmt::format("{}: its file has the shape [{}]; use a matrix of two dimensions, each up to {}", name,
                      to_string(file.shape), format_count(longest_matrix_side)),
          name);
    }
    problem.follow_file(name == "a" ? "m" : "k", file.shape[0], chosen);
    problem.follow_file(name == "a" ? "k" : "n", file.shape[1], chosen);
  }
  if (files.size() == 2 && files.at("a").shape[1] != files.at("b").shape[0]) {
    throw InputError(fmt::format("b: a is {} and b is {}; b needs as many rows as a has columns",
                                 to_string(files.at("a").shape), to_string(files.at("b").shape)),
                     "b");
  }
  const auto is_brain_float = [](const auto& file) { return file.second.dtype == DType::BFloat16; };
  if (!files.empty() && !chosen.contains("dtype") && std::ranges::all_of(files, is_brain_float))
    problem.parameters.values["dtype"] = to_string(DType::BFloat16);
}

}  // namespace

Kernel product_by(const char* step, Execution& execution, const float* a, const float* b, float* c,
                  const Sizes& s, Workspace* workspace) {
  extern const BuiltInKernels built_in_kernels;
  const auto bind = [&](Execution& /*execution*/, const Launcher& launch) {
    return bind_kernel(execution, launch, a, b, c, s, workspace);
  };
  return prepare_step(
      execution,
      {.folder = "matmul",
       .dtype = DType::Float32,
       .bind = bind,
       .defines = workspace != nullptr ? macros_for(TunedTile(s)) : std::vector<std::string>(),
       .sizes = Parameters{{{"m", s.m}, {"n", s.n}, {"k", s.k}}}},
      built_in_kernels, step);
}

class Matmul final : public Workload {
 public:
  WorkloadInfo info() const override {
    return {
        .id = "matmul",
        .title = "Matrix product",
        .summary =
            "Multiplies two matrices: the work of neural networks, limited by arithmetic once it is tiled.",
        .parameters = {size_parameter("m", "Rows of a and of c.", "256", "a", longest_matrix_side),
                       size_parameter("n", "Columns of b and of c.", "256", "b", longest_matrix_side),
                       size_parameter("k", "Columns of a and rows of b: the terms of each sum.", "256", "a",
                                      longest_matrix_side),
                       choice_parameter("dtype", "The type of all three matrices. The sums are float32.",
                                        {"float32", "bfloat16"}),
                       seed_parameter()},
        .presets = {{"quick", "Two 256 x 256 matrices.", {}},
                    in_suite({"classic",
                              "Two 4096 x 4096 matrices of normal noise.",
                              {{"m", "4096"}, {"n", "4096"}, {"k", "4096"}}})},
        .inputs = {{"a"}, {"b"}},
        .outputs = {{"c"}},
        .sweep = "m=2^2..2^16",
        .teaches = "Coalescing, tiles in shared memory, and tiles in registers, one step at a time.",
        .form = {{"Matrices", {"m", "n", "k"}, {"m", "n", "k"}, "a+b"},
                 {"Element type", {"dtype"}},
                 rarely({"Random seed", {"seed"}})}};
  }

  std::vector<Variant> variants() const override {
    return {
        step(1, {"cpu/simple", GPULAB_CPU_CODE(cpu_simple), "Three loops on one thread.", Precision::Full,
                 true}),
        {"cpu/onednn", GPULAB_ONEDNN_CODE(cpu_onednn), "A widely used library for CPUs, on every core."},
        step(1,
             {"cuda/naive", GPULAB_KERNEL_FILE("naive"), "An element a thread, with a warp down a column."}),
        step(2, {"cuda/coalesced", GPULAB_KERNEL_FILE("coalesced"),
                 "The same with a warp along a row, so that its loads coalesce."}),
        step(3,
             {"cuda/shared", GPULAB_KERNEL_FILE("shared"), "A block loads tiles once, into shared memory."}),
        step(4, {"cuda/registers", GPULAB_KERNEL_FILE("registers"),
                 "4 x 4 elements a thread, so that each load is used four times."}),
        step(5, {"cuda/tuned", GPULAB_BOUND_KERNEL_FILE("tuned", binding_of<true>),
                 "More elements a thread, and the next tiles load while it computes."}),
        step(6, {"cuda/mma", GPULAB_CUDA_CODE(cuda_mma),
                 "Tensor cores: a warp multiplies small matrices in one instruction.", Precision::Tf32}),
        step(7,
             {"cuda/wgmma", GPULAB_CUDA_CODE(cuda_wgmma),
              "Hopper's copy engine, and four warps that multiply together, in bfloat16.", Precision::Bf16}),
        {"cuda/split", GPULAB_CUDA_CODE(cuda_split),
         "float32's accuracy on Hopper's tensor cores, from three products of float16 parts.",
         Precision::Split},
        {"cuda/cublas", GPULAB_CUBLAS_CODE(cuda_cublas, cuda_cublas),
         "NVIDIA's own, in the matrices' precision."},
        {"cuda/cublas-tf32", GPULAB_CUBLAS_CODE(cuda_cublas, cuda_cublas_tf32),
         "The same on tensor cores, with 10 bits of precision.", Precision::Tf32},
    };
  }

  MakeJitBinding jit_binding() const override { return make_jit_binding; }
  std::vector<Settings> test_cases(const Parameters& parameters) const override {
    return sized_test_cases(parameters, {"dtype"}, {"m", "n", "k"},
                            {{67, 45, 83}, {1, 1, 1}, {3, 131, 5}, {133, 7, 70}, {261, 259, 257}});
  }

  Problem resolve(Parameters parameters, const Settings& chosen, const TensorSpecs& files) const override {
    Problem problem{.parameters = std::move(parameters)};
    follow_files(problem, chosen, files);
    const DType dtype = dtype_named(problem.parameters.choice("dtype"));
    problem.outputs["c"] = {dtype, {problem.parameters.integer("m"), problem.parameters.integer("n")}};
    const Sizes s(problem);
    problem.inputs = {{"a", {dtype, {s.m, s.k}}}, {"b", {dtype, {s.k, s.n}}}};
    problem.bytes = estimated_bytes(problem.inputs) + estimated_bytes(problem.outputs);
    problem.flops = 2 * static_cast<double>(s.m) * static_cast<double>(s.n) * static_cast<double>(s.k);
    problem.host_scratch_bytes = 4 * problem.bytes;  // Float32 copies, and the reference's weights.
    const double most_pieces = static_cast<double>(s.k) / 8 + 1;
    const double pieces =
        std::min<double>(2 * Cut::most_bytes, 4 * most_pieces * static_cast<double>((s.m + 16) * (s.n + 8)));
    // Copies of all three matrices with padded rows, or the pieces' results in place of c's.
    problem.gpu_scratch_bytes =
        4.0 * static_cast<double>((s.m + s.n + 64) * (s.k + 32) + s.m * (s.n + 4)) + pieces;
    problem.summary = fmt::format("{}x{}x{} {}", s.m, s.n, s.k, to_string(dtype));
    return problem;
  }

  Tensors make_inputs(const Problem& problem, const Tensors& files, const Workers& workers) const override {
    Tensors inputs;
    for (const char* name : {"a", "b"}) {
      const Random random(problem.parameters.integer("seed"), inputs.size());
      inputs[name] = file_or(name, problem, files, workers, [&](std::int64_t i) { return random.normal(i); });
    }
    return inputs;
  }

  // Each element is a row of the reference, so that it has a weight of its own: the sum of its terms' sizes.
  References reference(const Problem& problem, const Tensors& inputs, const Workers& workers) const override {
    const Sizes s(problem);
    const std::vector<std::int64_t> rows = sample_rows(
        problem, s.m,
        std::max<std::int64_t>(2, std::llround(affordable_products / static_cast<double>(s.n * s.k))));
    const std::int64_t count = rows.empty() ? s.m : std::ssize(rows);
    const Tensor a = converted(inputs.at("a"), {DType::Float32, {s.m, s.k}}, workers);
    const Tensor b = converted(inputs.at("b"), {DType::Float32, {s.k, s.n}}, workers);
    Reference reference{Tensor({DType::Float64, {count, s.n}}), 1,
                        std::vector<std::int64_t>(rows.size() * s.n), std::vector<double>(count * s.n)};
    const std::int64_t across = (s.n - 1) / block_columns + 1;
    workers.for_blocks(count * across, 1, [&](std::int64_t block, std::int64_t /*end*/) {
      const std::int64_t row = block / across;
      const std::int64_t left = block % across * block_columns;
      const std::int64_t columns = std::min(block_columns, s.n - left);
      exact_sums(s, a.data<float>() + (rows.empty() ? row : rows[row]) * s.k, b.data<float>() + left, columns,
                 reference.values.data<double>() + row * s.n + left, &reference.weights[row * s.n + left]);
      for (std::int64_t j = left; j < left + columns && !rows.empty(); ++j)
        reference.rows[row * s.n + j] = rows[row] * s.n + j;
    });
    // A bfloat16 result is rounded once more, by a share of itself.
    const double last_rounding = s.dtype == DType::BFloat16 ? 2.01 * unit_roundoff(s.dtype) / summing(s) : 0;
    for (std::int64_t i = 0; i < count * s.n; ++i)
      reference.weights[i] += last_rounding * std::abs(reference.values.data<double>()[i]);
    reference.values = converted(reference.values, {s.dtype, {count, s.n}}, workers);
    return {{"c", std::move(reference)}};
  }

  // TF32 rounds both factors of each term to 11 bits and bfloat16 to 8, and tensor cores round their sums
  // toward zero.
  Tolerance tolerance(const Problem& problem, const std::string& /*output*/,
                      const Arithmetic& arithmetic) const override {
    return {.absolute = std::numeric_limits<float>::min(),
            .per_weight = summing(Sizes(problem)) + (arithmetic.precision == Precision::Tf32   ? 0x1p-9
                                                     : arithmetic.precision == Precision::Bf16 ? 0x1.1p-7
                                                                                               : 0),
            .may_overflow = true,
            .nans_may_move = true};
  }

 private:
  /// A running total of k terms, whose roundings add up like a random walk, with a margin for terms of one
  /// sign.
  static double summing(const Sizes& s) {
    const auto k = static_cast<double>(s.k);
    return std::min(k + 2, 32 + 4 * std::sqrt(k)) * unit_roundoff(DType::Float32);
  }

  /// Part of a row of c, and its weights: the sums of the terms' sizes. Nearly equal terms all round the same
  /// way, so a weight grows by twice the largest share that a running float32 total of them has lost on the
  /// way.
  static void exact_sums(const Sizes& s, const float* a, const float* b, std::int64_t columns, double* sums,
                         double* sizes) {
    std::vector<float> totals(columns);
    std::vector<double> lost(columns);
    std::fill_n(sums, columns, 0);
    for (std::int64_t i = 0; i < s.k; ++i) {
      for (std::int64_t j = 0; j < columns; ++j) {
        const double term = double{a[i]} * b[i * s.n + j];
        sums[j] += term;
        sizes[j] += std::abs(term);
        totals[j] = static_cast<float>(totals[j] + term);
      }
      if (i % 64 != 63 && i + 1 < s.k) continue;
      // More than a rounding a term is an underflow or an overflow.
      const double most = static_cast<double>(i + 1) * unit_roundoff(DType::Float32);
      for (std::int64_t j = 0; j < columns; ++j) {
        if (const double share = std::abs(totals[j] - sums[j]) / sizes[j]; share <= most)
          lost[j] = std::max(lost[j], share);
      }
    }
    for (std::int64_t j = 0; j < columns; ++j) sizes[j] *= 1 + 2 * lost[j] / summing(s);
  }
};

std::unique_ptr<Workload> make_workload() {
  return std::make_unique<Matmul>();
}

}  // namespace gpulab::matmul
