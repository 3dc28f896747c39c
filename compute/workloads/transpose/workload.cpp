#include "compute/core/random.hpp"
#include "compute/harness/inputs.hpp"
#include "compute/harness/jit.hpp"
#include "compute/workloads/transpose/transpose.hpp"

namespace gpulab::transpose {

static JitBinding make_jit_binding(const Problem& /*problem*/) {
  return {"transpose", DType::Float32, [](Execution& execution, const Launcher& launch) -> Kernel {
            const Operands o(execution);
            return
                [=, grid = launch.grid_for(o.rows, o.columns)] { launch(grid, o.x, o.y, o.rows, o.columns); };
          }};
}

class Transpose final : public Workload {
 public:
  WorkloadInfo info() const override {
    return {.id = "transpose",
            .title = "Transpose",
            .summary =
                "Turns a matrix's rows into columns. It computes nothing, so only the order of its accesses "
                "counts.",
            .parameters = {size_parameter("rows", "Rows of x.", "1024", "x", longest_matrix_side),
                           size_parameter("columns", "Columns of x.", "1024", "x", longest_matrix_side),
                           seed_parameter()},
            .presets = {{"quick", "A 1024 x 1024 matrix.", {}},
                        in_suite({"classic",
                                  "An 8192 x 8192 matrix: 256 MiB.",
                                  {{"rows", "8192"}, {"columns", "8192"}}})},
            .inputs = {{.name = "x", .picture = true}},
            .outputs = {{"y"}},
            .sweep = "rows=2^2..2^16",
            .teaches = "Coalescing on both sides through a tile, and the bank conflicts that come with it.",
            .form = {{"Matrix", {"rows", "columns"}, {"rows", "columns"}, "x"},
                     rarely({"Random seed", {"seed"}})}};
  }

  std::vector<Variant> variants() const override {
    return {
        step(1,
             {"cpu/simple", GPULAB_CPU_CODE(cpu_simple), "Two loops on one thread.", Precision::Full, true}),
        step(2,
             {"cpu/tuned", GPULAB_CPU_CODE(cpu_tuned), "Every core, in tiles that use whole cache lines."}),
        step(1, {"cuda/naive", GPULAB_KERNEL_FILE("naive"),
                 "An element a thread: the loads coalesce, and the stores do not."}),
        step(2, {"cuda/shared", GPULAB_KERNEL_FILE("shared"),
                 "A tile in shared memory makes both coalesce, with bank conflicts."}),
        step(3, {"cuda/padded", GPULAB_KERNEL_FILE("padded"),
                 "One more column in the tile removes the conflicts."}),
        step(4, {"cuda/tuned", GPULAB_KERNEL_FILE("tuned"), "Larger tiles, 16 bytes at a time."}),
        {"cuda/cublas", GPULAB_CUBLAS_CODE(cuda_cublas, cuda_cublas),
         "NVIDIA's own, as a matrix sum with one term."},
    };
  }

  MakeJitBinding jit_binding() const override { return make_jit_binding; }
  std::vector<Settings> test_cases(const Parameters& parameters) const override {
    return sized_test_cases(parameters, {}, {"rows", "columns"},
                            {{67, 131}, {1, 1}, {200, 3}, {132, 68}, {1021, 517}, {136, 132}});
  }

  Problem resolve(Parameters parameters, const Settings& chosen, const TensorSpecs& files) const override {
    Problem problem{.parameters = std::move(parameters)};
    const TensorSpec x = resolve_matrix(problem, "x", "rows", "columns", chosen, files);
    problem.outputs["y"] = {x.dtype, {x.shape[1], x.shape[0]}};
    problem.bytes = 2 * x.estimated_bytes();
    problem.summary = to_string(x.shape) + " float32";
    return problem;
  }

  Tensors make_inputs(const Problem& problem, const Tensors& files, const Workers& workers) const override {
    const TensorSpec& spec = problem.inputs.at("x");
    const Random random(problem.parameters.integer("seed"), 0);
    return {{"x", files.contains("x")
                      ? matrix_of(files.at("x"), spec, workers)
                      : generate(spec, workers, [&](std::int64_t i) { return random.normal(i); })}};
  }

  References reference(const Problem& problem, const Tensors& inputs, const Workers& workers) const override {
    const Tensor& x = inputs.at("x");
    const auto element = [values = x.data<float>(), rows = x.shape()[0], columns = x.shape()[1]](
                             std::int64_t i) { return values[i % rows * columns + i / rows]; };
    return {{"y", {generate(problem.outputs.at("y"), workers, element)}}};
  }
};

std::unique_ptr<Workload> make_workload() {
  return std::make_unique<Transpose>();
}

}  // namespace gpulab::transpose
