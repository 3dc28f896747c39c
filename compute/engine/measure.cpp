#include "compute/engine/measure.hpp"

#include <algorithm>

#include "compute/core/stopwatch.hpp"
#include "compute/core/text.hpp"
#include "compute/engine/checker.hpp"
#include "compute/engine/sampler.hpp"

namespace gpulab {
namespace {

// A variant is skipped if one call heads past both of these.
constexpr double slowest_in_budgets = 10;
constexpr double always_affordable_seconds = 2;

constexpr double warm_up_in_budgets = 0.25;

class Trial {
 public:
  Trial(const Bench& bench, const Variant& variant, Backend& backend)
      : bench_(bench),
        backend_(backend),
        execution_(backend, bench.problem, bench.inputs, bench.workers),
        kernel_(variant.code.prepare(execution_)),
        checker_(bench.workload, bench.problem, bench.inputs, bench.references, variant, bench.workers) {}

  Tensors run(Measurement& m) {
    execution_.upload();
    execution_.poison(Checker::first_poison);
    const Request& request = bench_.request;
    const double limit = std::max(slowest_in_budgets * request.budget, always_affordable_seconds);
    m.first_call = call(request.run_slow ? std::numeric_limits<double>::infinity() : limit);
    Tensors outputs = execution_.download();
    if (request.mode == Mode::Preview) return outputs;

    bench_.announce("checking", 0.1);
    m.check = checker_.check(execution_, outputs, [&] { call(); });
    if (m.check->compared < m.check->elements) {
      m.notes.push_back("checked on " + format_count(m.check->compared) + " sampled values of " +
                        format_count(m.check->elements) + ", and searched whole for unwritten ones");
    }
    // A wrong result gets no time: nobody can quote what was never measured.
    if (request.mode == Mode::Once || m.check->verdict == Verdict::Wrong) return outputs;

    Tensors last = execution_.download();
    time(m, last);
    return recheck(m, outputs, last);
  }

 private:
  /// One run on the host's clock, without holding the stream: the first may load code, and so synchronise.
  double call(double limit = std::numeric_limits<double>::infinity()) {
    pacer().begin_call(limit);
    const Stopwatch watch;
    kernel_();
    backend_.synchronize();
    return watch.seconds();
  }

  void time(Measurement& m, Tensors& last) {
    const double budget = bench_.request.budget;
    const bool long_call = m.first_call > std::max(budget, 1.0);
    const double warm_up = long_call ? 0 : warm_up_in_budgets * budget;
    const auto kernel_only = [&] { return backend_.time_kernel(kernel_, bench_.request.cache); };
    if (backend_.is_host()) {
      m.kernel = m.end_to_end = sample("kernel", 0.2, 0.8, warm_up, budget, kernel_only);
      execution_.download(last);
      return;
    }
    m.kernel = sample("kernel", 0.2, 0.4, warm_up, budget / 2, kernel_only);
    m.end_to_end = sample("end to end", 0.6, 0.4, warm_up / 2, budget / 2, [&] {
      const Stopwatch watch;
      execution_.upload();
      kernel_();
      execution_.download(last);
      return watch.seconds();
    });
  }

  Timing sample(const std::string& name, double share_before, double share, double warm_up, double budget,
                const std::function<double()>& once) {
    Stopwatch watch;
    std::int64_t taken = -1;
    const Sampler sampler{.sample =
                              [&] {
                                const double done = taken < 0 ? 0 : std::min(1.0, watch.seconds() / budget);
                                bench_.announce(
                                    taken < 0 ? "warming up" : name + ", sample " + std::to_string(++taken),
                                    share_before + share * done);
                                pacer().begin_call();
                                return once();
                              },
                          .now = [&] { return watch.seconds(); },
                          .clock_hz = [&] { return backend_.clock_hz(); }};
    sampler.warm_up(warm_up);
    taken = 0;
    watch.restart();
    return sampler.collect(budget);
  }

  /// A race or leftover state can be right once and wrong later, so the last timed run is judged too.
  Tensors recheck(Measurement& m, const Tensors& first, const Tensors& last) const {
    const bool repeatable = same_bits(first, last);
    if (repeatable && execution_.overrun().empty()) return first;
    if (!repeatable) m.notes.emplace_back("its result changes from one run to the next");
    Check again = checker_.check_values(execution_, last);
    if (m.check && again.verdict <= m.check->verdict) return first;
    if (again.verdict == Verdict::Wrong) m.kernel = m.end_to_end = std::nullopt;
    m.check = std::move(again);
    return last;
  }

  Pacer& pacer() const { return bench_.workers.pacer(); }

  const Bench& bench_;
  Backend& backend_;
  Execution execution_;
  Kernel kernel_;
  Checker checker_;
};

}  // namespace

Tensors measure(const Bench& bench, const Variant& variant, Backend& backend, Measurement& measurement) {
  backend.begin_job(bench.workers.threads());
  Tensors outputs = Trial(bench, variant, backend).run(measurement);
  for (auto& note : backend.notes()) measurement.notes.push_back(std::move(note));
  return outputs;
}

}  // namespace gpulab
