#include "compute/engine/measure.hpp"

#include <algorithm>
#include <numeric>

#include "compute/core/limits.hpp"
#include "compute/core/stopwatch.hpp"
#include "compute/core/text.hpp"
#include "compute/engine/card_watcher.hpp"
#include "compute/engine/checker.hpp"
#include "compute/engine/sampler.hpp"

namespace gpulab {
namespace {

// A sweep holds hundreds of measurements, and its curve gains nothing from more.
constexpr std::size_t most_samples_in_a_sweep = 200;

constexpr double warm_up_in_budgets = 0.25;
// Between shorter calls, the flush and the host let a card rest.
constexpr double heavy_gpu_call = 1e-3;
constexpr double longest_staged_step = 5;
constexpr double longest_idle_call = 0.1;

class Trial {
 public:
  Trial(const Bench& bench, const Variant& variant, Backend& backend)
      : bench_(bench),
        backend_(backend),
        execution_(backend, bench.problem, bench.inputs, bench.workers),
        kernel_(variant.code.prepare(execution_)),
        checker_(bench.workload, bench.problem, bench.inputs, bench.references, variant, bench.workers) {}

  Tensors run(Measurement& m) {
    backend_.synchronize();
    m.build_time = build_watch_.seconds();
    m.bytes_held = execution_.bytes_held();
    execution_.upload();
    execution_.poison(Checker::first_poison);
    const Request& request = bench_.request;
    const double limit = slowest_call(request, m.serial);
    bench_.announce("first call", 0, request.mode == Mode::Measure ? 0.3 : 1);
    m.first_call = first_call_ = call(request.run_slow ? std::numeric_limits<double>::infinity() : limit);
    Tensors outputs = execution_.download();
    if (request.mode == Mode::Preview) return outputs;

    bench_.announce("checking", request.mode == Mode::Measure ? 0.3 : 1, 0);
    m.check = checker_.check(execution_, outputs, [&] { call(); });
    if (m.check->compared < m.check->elements) {
      m.notes.push_back("checked on " + format_count(m.check->compared) + " sampled values of " +
                        format_count(m.check->elements) + ", and searched whole for unwritten ones");
    }
    find_resources(m);
    // A wrong result gets no time: nobody can quote what was never measured.
    if (request.mode == Mode::Once || m.check->verdict == Verdict::Wrong) return outputs;

    Tensors last = execution_.download();
    time(m, last);
    // A kernel that has stopped working, as one that never resets a counter does, leaves a right answer
    // behind.
    if (m.kernel->median < longest_idle_call && same_bits(outputs, last)) {
      execution_.poison(Checker::first_poison);
      call();
      execution_.download(last);
    }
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

  const Problem& problem() const { return bench_.problem; }

  double time_resident(const Kernel& work) const {
    if (problem().clock == Problem::Clock::Device) return backend_.time_kernel(work, bench_.request.cache);
    backend_.synchronize();
    const Stopwatch watch;
    work();
    backend_.synchronize();
    return watch.seconds();
  }

  void time(Measurement& m, Tensors& last) {
    const double budget = bench_.request.budget;
    const double warm_up = m.first_call > std::max(budget, 1.0) ? 0 : warm_up_in_budgets * budget;
    const auto kernel_only = [&] { return time_resident(kernel_); };
    const auto whole = [&](const Kernel& middle) {
      // Or what stays on the device, such as weights, would be faster here than in the kernel's own time.
      if (bench_.request.cache == Cache::Cold) backend_.flush_cache();
      const Stopwatch watch;
      execution_.upload();
      const double uploaded = watch.seconds();
      middle();
      backend_.synchronize();
      const double computed = watch.seconds();
      execution_.download(last);
      const double seconds = watch.seconds();
      parts_.push_back({uploaded, computed - uploaded, seconds - computed});
      return seconds;
    };
    if (backend_.is_host() || problem().clock == Problem::Clock::Transfer) {
      m.kernel = m.end_to_end = sample({"kernel", 0.3, 1, warm_up, budget}, kernel_only, &m);
      execution_.download(last);
    } else if (problem().clock == Problem::Clock::Host) {
      // Both are on the host's clock, so one call gives both. That halves a long load test.
      std::vector<double> inner;
      m.end_to_end = sample(
          {"kernel", 0.3, 1, warm_up, budget}, [&] { return whole([&] { inner.push_back(kernel_only()); }); },
          &m);
      m.kernel = summarize({inner.end() - std::ssize(m.end_to_end->samples), inner.end()});
      m.breakdown = median_parts(*m.end_to_end);
    } else {
      m.kernel = sample({"kernel", 0.3, 0.6, warm_up, budget / 2}, kernel_only, &m);
      m.end_to_end =
          sample({"end to end", 0.6, 0.9, warm_up / 2, budget / 2}, [&] { return whole(kernel_); });
      m.breakdown = median_parts(*m.end_to_end);
      if (problem().compare_plain_copy) {
        backend_.use_staging(false);
        m.plain_copy =
            sample({"plain cudaMemcpy", 0.9, 1, warm_up / 4, budget / 4}, [&] { return whole(kernel_); });
        backend_.use_staging(true);
      }
      if (problem().steps == 1) m.launches = backend_.inspect(kernel_);
      if (bench_.request.unsynchronised) m.unsynchronised = time_without_waiting();
    }
    time_stages(m);
  }

  /// The classic mistake: the clock stops as soon as the work is queued.
  double time_without_waiting() const {
    std::vector<double> times(15);
    for (double& time : times) {
      pacer().begin_call();
      const Stopwatch watch;
      kernel_();
      time = watch.seconds();
      backend_.synchronize();
    }
    return median_of(times);
  }

  void find_resources(Measurement& m) const {
    pacer().begin_call();
    if (problem().clock == Problem::Clock::Device && problem().steps == 1) {
      m.resources = backend_.resources_of(kernel_);
    } else if (problem().clock != Problem::Clock::Transfer && !execution_.stages().empty()) {
      m.resources = backend_.resources_of([&] {
        for (const auto& [name, stage] : execution_.stages()) stage();
      });
    }
  }

  /// Of the samples in `whole`, which were the last to be taken.
  Breakdown median_parts(const Timing& whole) const {
    const auto median = [&](double Breakdown::* part) {
      std::vector<double> times(whole.samples.size());
      std::ranges::transform(std::span(parts_).last(times.size()), times.begin(), part);
      return median_of(times);
    };
    return {median(&Breakdown::upload), median(&Breakdown::kernel), median(&Breakdown::download)};
  }

  void time_stages(Measurement& m) const {
    const double step = m.kernel->median / static_cast<double>(problem().steps);
    if (execution_.stages().empty() || step > longest_staged_step) return;
    bench_.announce("timing each stage", 1, 0);
    std::vector<std::vector<double>> times(execution_.stages().size());
    for (int pass = 0; pass < (step < 0.05 ? 5 : 1); ++pass) {
      for (std::size_t i = 0; i < times.size(); ++i) {
        pacer().begin_call();
        times[i].push_back(time_resident(execution_.stages()[i].second));
      }
    }
    for (std::size_t i = 0; i < times.size(); ++i)
      m.stages.push_back({execution_.stages()[i].first, median_of(times[i])});
  }

  struct Phase {
    std::string name;
    /// Its stretch of the variant's progress.
    double from;
    double to;
    double warm_up;
    double budget;
  };

  /// If `watched` is a measurement on a GPU, it gets the conditions that these samples were taken under.
  Timing sample(const Phase& phase, const std::function<double()>& once, Measurement* watched = nullptr) {
    Stopwatch watch;
    std::int64_t taken = -1;
    const auto announced_sample = [&] {
      const double done = taken < 0 ? 0 : std::min(1.0, watch.seconds() / phase.budget);
      if (taken >= 0) ++taken;
      bench_.announce(taken < 0 ? "warming up" : phase.name + ", sample " + std::to_string(taken),
                      std::lerp(phase.from, phase.to, done),
                      taken > 0 && first_call_ > phase.budget ? phase.to : 0);
      pacer().begin_call();
      return once();
    };
    Sampler sampler{announced_sample, [&] { return watch.seconds(); }, [&] { return backend_.clock_hz(); }};
    if (!bench_.request.sweep.empty()) sampler.most_samples = most_samples_in_a_sweep;
    const bool watches_a_card = watched != nullptr && watched->on_gpu();
    if (watches_a_card && problem().clock != Problem::Clock::Transfer) sampler.heavy_call = heavy_gpu_call;
    sampler.warm_up(phase.warm_up);
    std::optional<CardWatcher> watcher;
    if (watches_a_card) watcher.emplace(bench_.nvml, watched->device);
    taken = 0;
    watch.restart();
    Timing timing = sampler.collect(phase.budget, problem().fewest_samples);
    if (watcher) {
      watched->conditions = watcher->finish(static_cast<double>(taken * problem().steps),
                                            std::reduce(timing.samples.begin(), timing.samples.end()));
    }
    return timing;
  }

  /// A race or leftover state can be right once and wrong later, so the last timed run is judged too.
  Tensors recheck(Measurement& m, const Tensors& first, const Tensors& last) const {
    const bool repeatable = same_bits(first, last);
    if (repeatable && execution_.overrun().empty()) return first;
    if (!repeatable) m.notes.emplace_back("its result changes from one run to the next");
    Check again = checker_.check_values(execution_, last);
    if (m.check && again.verdict <= m.check->verdict) return first;
    if (again.verdict == Verdict::Wrong) m.drop_times();
    m.check = std::move(again);
    return last;
  }

  Pacer& pacer() const { return bench_.workers.pacer(); }

  const Bench& bench_;
  Backend& backend_;
  Stopwatch build_watch_;
  Execution execution_;
  Kernel kernel_;
  Checker checker_;
  double first_call_ = 0;
  std::vector<Breakdown> parts_;
};

}  // namespace

Tensors measure(const Bench& bench, const Variant& variant, Backend& backend, Measurement& measurement) {
  bench.workers.spread();
  backend.begin_job(bench.workers.threads());
  Tensors outputs = Trial(bench, variant, backend).run(measurement);
  for (auto& note : backend.notes()) measurement.notes.push_back(std::move(note));
  if (!measurement.on_gpu() && !variant.serial && bench.workers.threads() > bench.cpu_threads) {
    measurement.notes.push_back("its " + format_count(bench.workers.threads(), "thread") + " share " +
                                format_count(bench.cpu_threads, "CPU") +
                                ", so it is slower than this machine can be");
  }
  if (measurement.on_gpu() && !bench.problem.gpu_note.empty())
    measurement.notes.push_back(bench.problem.gpu_note);
  return outputs;
}

}  // namespace gpulab
