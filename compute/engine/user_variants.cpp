#include "compute/engine/user_variants.hpp"

#include <fmt/format.h>

#include "compute/backends/nvrtc/source_text.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/harness/jit.hpp"
#include "compute/harness/sources.hpp"
#include "compute/model/command_line.hpp"
#include "compute/model/limits.hpp"
#include "compute/model/presets.hpp"

namespace gpulab {
namespace {

// A larger test case would take the simulator seconds.
constexpr double most_simulated_work = 2e6;
// A teacher's own size may be larger, but not take minutes for each student.
constexpr double most_graded_items = 5e6, most_graded_flops = 1e8;
// In seconds. A right submission may well take several times as long as the solution.
constexpr double slowest_solution = slowest_simulation / 6;
// A GPU's printf serves one thread at a time, and millions take minutes.
constexpr double most_printing_threads = 1e4;

/// The threads that an automatic grid would have grow with this.
double items_of(const Problem& problem) {
  double items = 0;
  for (const TensorSpecs* specs : {&problem.inputs, &problem.outputs}) {
    for (const auto& [name, spec] : *specs) items = std::max(items, static_cast<double>(spec.elements()));
  }
  return items;
}

/// What a teacher set, as one more case like `first`. Empty if that has it all.
Settings chosen_case(const PlannedRun& planned, const Settings& first) {
  const Request& request = planned.request;
  const auto is_new = [&](const auto& set) {
    return set.first != "seed" && (!first.contains(set.first) || first.at(set.first) != set.second);
  };
  Settings chosen = request.settings;
  if (!request.preset.empty()) chosen.merge(Settings(preset_of(request, planned.entry->info)->settings));
  if (std::ranges::none_of(chosen, is_new)) return {};
  chosen.merge(Settings(first));
  return chosen;
}

Problem problem_of(const Catalog::Entry& entry, const Request& test) try {
  return entry.workload->resolve(parse_parameters(entry.info, entry.info.presets.front(), test),
                                 test.settings, {});
} catch (const InputError& error) {
  if (!test.problem) throw;
  throw ProblemError(
      fmt::format("the problem's test case {}: {}", settings_text(test.settings), error.what()));
}

/// Empty if the size is beyond the simulator, whoever wrote the kernel.
std::optional<Measurement> run_case(const Bench& bench, const Request& test, const Problem& problem,
                                    Backend& backend, bool grading, Measurement result) {
  if (backend.is_simulated() && (items_of(problem) > most_graded_items || problem.flops > most_graded_flops))
    return std::nullopt;
  bench.workers.pacer().begin_call();
  const Tensors inputs = bench.workload.make_inputs(problem, {}, bench.workers);
  const References references = bench.workload.reference(problem, inputs, bench.workers);
  const UserKernel& kernel = test.kernels.at(0);
  // Only a problem's own kernel is graded unsealed.
  const double limit = !grading        ? std::numeric_limits<double>::infinity()
                       : kernel.sealed ? slowest_simulation
                                       : slowest_solution;
  Trial(bench.with(test, inputs, references, "checking " + problem.summary, 0), problem,
        variant_of(bench.workload, kernel), backend, limit)
      .check(result);
  return result;
}

std::string failure_text(const Request& test, const std::string& fault) {
  return fmt::format("it is right on the chosen inputs, but not at {}: {}. To run that case: {}",
                     settings_text(test.settings), fault, command_line(test));
}

}  // namespace

std::vector<UserKernel> resolve_kernels(const Catalog::Entry& entry, const std::vector<UserKernel>& kernels) {
  if (!kernels.empty() && entry.workload->jit_binding() == nullptr)
    throw InputError(entry.id() + " takes no kernel of your own; choose another workload, such as axpy");
  std::vector<UserKernel> resolved;
  for (const UserKernel& kernel : kernels) {
    check_kernel(kernel);
    if (find_by(resolved, &UserKernel::name, kernel.name) != nullptr)
      throw InputError(fmt::format("two kernels are called '{}'; rename one", kernel.name));
    UserKernel& added = resolved.emplace_back(
        kernel.source.empty() ? starter(embedded_sources(), entry.id(), kernel.name) : kernel);
    added.fma = added.fma && kernel.fma;
    added.fast_math = added.fast_math || kernel.fast_math;
  }
  return resolved;
}

Variant variant_of(const Workload& workload, const UserKernel& kernel) {
  const auto prepare = [make_binding = workload.jit_binding(), kernel](Execution& execution) {
    return prepare_jit(execution, make_binding(execution.problem()), kernel);
  };
  return {.id = kernel.variant(),
          .code = {DeviceKind::Cuda, "", prepare, "", "nvrtc", false, true},
          .lesson = "",
          .from_user = true};
}

Compilation compile_for(const Environment& environment, const std::vector<DeviceId>& devices,
                        const Workload& workload, const Problem& problem, const UserKernel& kernel) {
  const auto chosen = std::ranges::find_if(devices, &DeviceId::is_gpu);
  const bool for_simulator = chosen == devices.end() && std::ranges::count(devices, simulator) > 0;
  const GpuInfo* gpu =
      find_by(environment.gpus, &GpuInfo::device, chosen != devices.end() ? *chosen : first_gpu);
  try {
    return compile_jit(workload.jit_binding()(problem), kernel,
                       gpu != nullptr && !for_simulator ? architecture_of(*gpu) : 0, for_simulator);
  } catch (const Unsupported& error) {
    return {{{0, true, error.what()}}};
  }
}

void suspect_flat_block(const UserKernel& kernel, Measurement& m) {
  const std::optional<Dimensions> block = block_of(kernel);
  if (!m.check || !m.faulty() || !block || (*block)[1] > 1 ||
      nvrtc::code_only(kernel.source).find("threadIdx.y") == std::string::npos)
    return;
  const std::string hint = fmt::format(
      "the kernel uses threadIdx.y, but its block of {} has one dimension. Name the block that it was "
      "written for in a last line, '// gpulab: block=XxY', with your own X and Y. As it is, ",
      kernel.block);
  m.check->detail.insert(0, hint);
  for (CaseResult& result : m.cases) {
    if (!result.reason.empty()) result.reason.insert(0, hint);
  }
  if (m.trace && !m.trace->faults.empty()) m.trace->faults[0].text.insert(0, hint);
}

void check_test_cases(const Bench& bench, const PlannedRun& planned, const UserKernel& kernel,
                      Backend& backend, Measurement& m) {
  const bool grading = planned.request.sampling.mode == Mode::Grade;
  std::vector<Settings> cases = bench.workload.test_cases(planned.problem.parameters);
  if (grading && cases.empty())
    throw ProblemError("there are no test cases: a problem needs a reference function to be graded");
  const Settings chosen = grading ? chosen_case(planned, cases[0]) : Settings();
  if (!chosen.empty()) cases.insert(cases.begin(), chosen);
  bool floods = false;
  for (const Settings& settings : cases) {
    Request test;
    test.workload = planned.entry->id();
    test.settings = settings;
    test.sampling.mode = Mode::Once;
    test.kernels.push_back(kernel);
    test.problem = planned.request.problem;
    if (m.device.is_simulator()) test.devices = {simulator};
    const Problem problem = problem_of(*planned.entry, test);
    // A grid of the user's choosing need cover no more than the problem that it was chosen for.
    if (!grading && grid_of(kernel) && items_of(problem) > items_of(planned.problem)) continue;
    if (backend.is_simulated() && !test.problem && !m.cases.empty() &&
        std::max(problem.flops, items_of(problem)) > most_simulated_work)
      continue;
    if (floods && items_of(problem) > most_printing_threads) continue;
    std::optional<Measurement> ran;
    try {
      ran = run_case(bench, test, problem, backend, grading, {.variant = m.variant, .device = m.device});
    } catch (const Cancelled&) {
      throw;
    } catch (const ProblemError&) {
      throw;
    } catch (const Unsupported&) {
      if (grading) throw;
      continue;  // The lab cannot launch it at this size, which is no fault of the kernel's.
    } catch (const std::runtime_error& error) {
      if (grading) throw;
      throw std::runtime_error(failure_text(test, error.what()));
    }
    if (!ran) {
      // Without its own cases, a problem would pass kernels that were hardly tried.
      if (grading && settings != chosen)
        throw ProblemError(too_large_a_case("the problem's test case " + problem.summary));
      m.notes.push_back(too_large_to_grade(problem.summary));
      continue;
    }
    const Measurement& result = *ran;
    if (!floods && !grading && result.printed.size() >= 1000) {
      floods = true;
      m.notes.emplace_back(
          "it prints from many threads, which is slow, so the large test cases were left out");
    }
    const Check& check = result.check.value();
    m.cases.push_back({settings, check.verdict, result.faulty() ? check.detail : ""});
    if (grading && (!m.check || check.verdict > m.check->verdict)) {
      m.check = check;
      m.trace = result.trace;
      m.printed = result.printed;
    }
    // Each further case of an endless loop would use up its whole budget again.
    if (result.trace &&
        find_by(result.trace->faults, &KernelFault::kind, KernelFault::Kind::EndlessLoop) != nullptr &&
        grading)
      return;
    if (!result.faulty() || grading) continue;
    m.drop_times();
    m.check.value().verdict = Verdict::Wrong;
    m.check.value().detail = failure_text(test, check.detail);
    return;
  }
}

}  // namespace gpulab
