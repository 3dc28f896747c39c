#include "compute/engine/trial.hpp"

#include <fmt/format.h>

#include "compute/backends/nvrtc/sass.hpp"
#include "compute/core/text.hpp"
#include "compute/engine/printed_text.hpp"
#include "compute/model/limits.hpp"

namespace gpulab {

double call_limit(const Request& request, const Variant& variant, const Backend& backend) {
  if (request.sampling.run_slow) return std::numeric_limits<double>::infinity();
  return backend.is_simulated() && request.sampling.mode != Mode::Preview
             ? slowest_simulation
             : slowest_call(request, variant.serial);
}

Trial::Trial(Bench bench, Problem problem, Variant variant, Backend& backend, double limit)
    : bench_(std::move(bench)),
      problem_(std::move(problem)),
      variant_(std::move(variant)),
      backend_(activate(backend)),
      execution_(backend, problem_, bench_.inputs,
                 variant_.code.uses_openmp ? bench_.workers.on_openmp() : bench_.workers),
      kernel_(variant_.code.prepare(execution_)) {
  backend_.synchronize();
  build_time_ = setup_watch_.seconds();
  execution_.upload();
  execution_.poison(Checker::first_poison);
  bench_.announce("first call", 0, bench_.request.sampling.mode == Mode::Measure ? 0.3 : 1);
  std::optional<PrintedText> printed;
  if (variant_.from_user) printed.emplace(PrintedText::Use::Keep);
  first_call_ = call(limit);
  if (printed) printed_ = printed->text();
  setup_seconds_ = setup_watch_.seconds();
}

Backend& Trial::activate(Backend& backend) const {
  bench_.workers.spread(variant_.code.uses_openmp);
  backend.begin_job(bench_.workers.threads());
  backend.expect(bench_.workers.pacer(), std::max(problem_.flops, problem_.bytes / 8));
  return backend;
}

double Trial::call(double limit) const {
  bench_.workers.pacer().begin_call(limit);
  const Stopwatch watch;
  kernel_();
  backend_.synchronize();
  return watch.seconds();
}

Tensors Trial::check(Measurement& m) {
  m.bytes_held = execution_.bytes_held();
  m.printed = printed_;
  m.trace = backend_.take_trace();
  if (m.trace && bench_.request.sampling.mode == Mode::Trace)
    m.trace->sass = nvrtc::disassemble(m.trace->cubin);
  if (!m.trace) {
    m.build_time = build_time_;
    m.first_call = first_call_;
  } else if (bench_.request.delivery.send_baselines) {
    for (const auto& [name, spec] : problem_.outputs)
      m.trace->writers[name] = backend_.writers_of(execution_.output<std::byte>(name));
  }
  Tensors outputs = execution_.download();
  if (bench_.request.sampling.mode == Mode::Preview) return outputs;

  bench_.announce("checking", bench_.request.sampling.mode == Mode::Measure ? 0.3 : 1, 0);
  const bool at_fault = m.trace && !m.trace->faults.empty();
  m.check = at_fault ? checker_.check_values(execution_, outputs)
                     : checker_.check(execution_, outputs, [&] { call(); });
  judge_conduct(m);
  if (m.check->compared < m.check->elements) {
    m.notes.push_back(fmt::format("checked on {} sampled values of {}, and searched whole for unwritten ones",
                                  format_count(m.check->compared), format_count(m.check->elements)));
  }
  if (m.device.is_cpu() && !variant_.serial && bench_.workers.threads() > bench_.cpu_threads) {
    m.notes.push_back(fmt::format("its {} share {}, so it is slower than this machine can be",
                                  format_count(bench_.workers.threads(), "thread"),
                                  format_count(bench_.cpu_threads, "CPU")));
  }
  if (m.on_gpu() && !problem_.gpu_note.empty()) m.notes.push_back(problem_.gpu_note);
  find_resources(m);
  return outputs;
}

void Trial::judge_conduct(Measurement& m) const {
  std::string fault;
  if (m.trace) {
    fault = !m.trace->faults.empty() ? describe(m.trace->faults[0])
            : m.faulty()             ? ""
                                     : bench_.workload.beyond_limits(problem_, *m.trace);
    m.notes.emplace_back("simulated on the CPU, so it has no time");
    if (m.trace->inexact)
      m.notes.emplace_back(
          "it uses approximate instructions or float atomics, so a card's last bits may differ");
  } else if (const std::string input = variant_.from_user ? execution_.changed_input() : ""; !input.empty()) {
    fault = fmt::format("it changed its input '{}'. A kernel must leave its inputs as they are", input);
  }
  if (fault.empty()) return;
  m.check->verdict = Verdict::Wrong;
  m.check->detail = fault;
}

void Trial::find_resources(Measurement& m) const {
  bench_.workers.pacer().begin_call();
  if (problem_.clock == Problem::Clock::Device && problem_.steps == 1) {
    m.resources = backend_.resources_of(kernel_);
  } else if (problem_.clock != Problem::Clock::Transfer && !execution_.stages().empty()) {
    m.resources = backend_.resources_of([&] {
      for (const auto& [name, stage] : execution_.stages()) stage();
    });
  }
}

Tensors Trial::recheck(Measurement& m, const Tensors& first) {
  constexpr double longest_idle_call = 0.1;
  Tensors last = execution_.download();
  // A kernel that has stopped working, as one that never resets a counter does, leaves a right answer behind.
  if (m.kernel && m.kernel->median < longest_idle_call && (first.empty() || same_bits(first, last))) {
    execution_.poison(Checker::first_poison);
    call();
    execution_.download(last);
  }
  const bool repeatable = same_bits(first, last);
  if (repeatable && execution_.overrun().empty()) return {};
  if (!repeatable && !first.empty()) m.notes.emplace_back("its result changes from one run to the next");
  Check again = checker_.check_values(execution_, last);
  if (m.check && again.verdict <= m.check->verdict) return {};
  if (again.verdict == Verdict::Wrong) m.drop_times();
  m.check = std::move(again);
  return last;
}

}  // namespace gpulab
