#include "compute/engine/round.hpp"

#include <fmt/format.h>
#include <cmath>
#include <numeric>

#include "compute/engine/card_watcher.hpp"
#include "compute/engine/sampler.hpp"

namespace gpulab {
namespace {

constexpr std::size_t most_samples = 10'000;
// A sweep holds hundreds of measurements, and its curve gains nothing from more.
constexpr std::size_t most_samples_in_a_sweep = 200;
constexpr std::size_t samples_for_a_median = 10;
constexpr double warm_up_in_budgets = 0.25;
// A later round starts on a machine that is warm already.
constexpr double later_warm_up = 0.2;
// Calls this long keep a card at full power. Shorter ones let it rest during the flush and the host's work.
constexpr double heavy_gpu_call = 1e-3;
constexpr double longest_staged_step = 5;

bool is_heavy(double call, const Measurement& m, const Problem& problem) {
  return m.on_gpu() && problem.clock != Problem::Clock::Transfer && call >= heavy_gpu_call;
}

double time_resident(const Trial& trial, const Kernel& work) {
  Backend& backend = trial.backend();
  if (trial.problem().clock == Problem::Clock::Device)
    return backend.time_kernel(work, trial.bench().request.sampling.cache);
  backend.synchronize();
  const Stopwatch watch;
  work();
  backend.synchronize();
  return watch.seconds();
}

class RoundSampler {
 public:
  RoundSampler(const Trial& trial, const Measurement& so_far) : trial_(trial), so_far_(so_far) {}

  Round run() {
    const Problem& problem = trial_.problem();
    const auto kernel_only = [&] { return time_resident(trial_, trial_.kernel()); };
    const auto end_to_end = [&] { return time_with_transfers(trial_.kernel()); };
    if (trial_.backend().is_host() || problem.clock == Problem::Clock::Transfer) {
      round_.kernel = round_.end_to_end = sample({"kernel", 0.3, 1, 1, so_far_.kernel, true}, kernel_only);
      return round_;
    }
    downloaded_ = trial_.execution().download();
    if (problem.clock == Problem::Clock::Host) {
      // Both are on the host's clock, so one call gives both. That halves a long load test.
      std::vector<double> inner;
      round_.end_to_end = sample({"kernel", 0.3, 1, 1, so_far_.end_to_end, true}, [&] {
        return time_with_transfers([&] { inner.push_back(kernel_only()); });
      });
      round_.kernel = {inner.end() - std::ssize(round_.end_to_end), inner.end()};
    } else {
      round_.kernel = sample({"kernel", 0.3, 0.6, 0.5, so_far_.kernel, true}, kernel_only);
      round_.end_to_end = sample({"end to end", 0.6, 0.9, 0.5, so_far_.end_to_end, false}, end_to_end);
    }
    round_.parts = {parts_.end() - std::ssize(round_.end_to_end), parts_.end()};
    if (problem.compare_plain_copy) {
      trial_.backend().use_staging(false);
      round_.plain_copy = sample({"plain cudaMemcpy", 0.9, 1, 0.25, so_far_.plain_copy, false}, end_to_end);
      trial_.backend().use_staging(true);
    }
    return round_;
  }

 private:
  /// One of the times that a round takes.
  struct Phase {
    std::string name;
    /// Its stretch of the turn's progress.
    double from;
    double to;
    double share_of_budget;
    const std::optional<Timing>& earlier;
    /// It loads the device most, so it has the whole warm-up, and the card is watched during it.
    bool main;
  };

  double time_with_transfers(const Kernel& middle) {
    Backend& backend = trial_.backend();
    // Or what stays on the device, such as weights, would be faster here than in the kernel's own time.
    if (bench_.request.sampling.cache == Cache::Cold) backend.flush_cache();
    const Stopwatch watch;
    trial_.execution().upload();
    const double uploaded = watch.seconds();
    middle();
    backend.synchronize();
    const double computed = watch.seconds();
    trial_.execution().download(downloaded_);
    const double seconds = watch.seconds();
    parts_.push_back({uploaded, computed - uploaded, seconds - computed});
    return seconds;
  }

  double warm_up_seconds(const Phase& phase) const {
    const double budget = bench_.request.sampling.budget;
    const double whole = warm_up_in_budgets * budget * (phase.main ? 1 : phase.share_of_budget);
    if (!phase.earlier) return trial_.first_call() > std::max(budget, 1.0) ? 0 : whole;
    if (phase.earlier->median > whole) return 0;
    // A card at its power cap swings about its speed, so each round begins at another point of the swing.
    const bool heavy = phase.main && is_heavy(phase.earlier->median, so_far_, trial_.problem());
    return whole * (heavy ? 0.5 + 0.15 * static_cast<double>(index_) : later_warm_up);
  }

  std::vector<double> sample(const Phase& phase, const std::function<double()>& once) {
    const Problem& problem = trial_.problem();
    Stopwatch watch;
    std::int64_t taken = -1;
    double budget = bench_.request.sampling.budget;
    const auto announced_sample = [&] {
      const double done = taken < 0 ? 0 : std::min(1.0, watch.seconds() / budget);
      if (taken >= 0) ++taken;
      bench_.announce(taken < 0 ? "warming up" : fmt::format("{}, round {}", phase.name, index_ + 1),
                      std::lerp(phase.from, phase.to, done),
                      taken > 0 && trial_.first_call() > budget ? phase.to : 0);
      bench_.workers.pacer().begin_call();
      if (trial_.variant().from_user) trial_.execution().poison(Checker::first_poison);
      return once();
    };
    Sampler sampler{announced_sample, [&] { return watch.seconds(); },
                    [&] { return trial_.backend().clock_hz(); }};
    if (phase.main && is_heavy(heavy_gpu_call, so_far_, problem)) sampler.heavy_call = heavy_gpu_call;
    const double call = sampler.warm_up(warm_up_seconds(phase))
                            .value_or(phase.earlier ? phase.earlier->median : trial_.first_call());
    if (phase.main) {
      rounds_ = so_far_.timed()
                    ? rounds_wanted(so_far_, problem, bench_.request)
                    : rounds_for(call, bench_.request.sampling.budget, is_heavy(call, so_far_, problem));
    }
    budget *= phase.share_of_budget / static_cast<double>(rounds_);
    sampler.most_samples =
        (bench_.request.group.sweep.empty() ? most_samples : most_samples_in_a_sweep) / rounds_;
    // Rounds of one length count equally in the median of all samples.
    if (phase.earlier) {
      sampler.most_samples = std::clamp(phase.earlier->samples.size() / std::max<std::size_t>(index_, 1),
                                        samples_for_a_median, sampler.most_samples);
    }

    std::optional<CardWatcher> watcher;
    if (phase.main && so_far_.on_gpu()) watcher.emplace(bench_.nvml, so_far_.device);
    taken = 0;
    watch.restart();
    std::vector<double> samples =
        sampler.collect(budget, (problem.fewest_samples + rounds_ - 1) / rounds_, !phase.earlier).samples;
    if (watcher)
      round_.conditions = watcher->finish(static_cast<double>(taken * problem.steps),
                                          std::reduce(samples.begin(), samples.end()));
    return samples;
  }

  const Trial& trial_;
  const Bench& bench_ = trial_.bench();
  const Measurement& so_far_;
  std::size_t index_ = so_far_.kernel ? so_far_.kernel->rounds.size() : 0;
  std::size_t rounds_ = 1;
  Round round_;
  Tensors downloaded_;
  std::vector<Breakdown> parts_;
};

/// The classic mistake: the clock stops as soon as the work is queued.
double time_without_waiting(const Trial& trial) {
  std::vector<double> times(15);
  for (double& time : times) {
    trial.bench().workers.pacer().begin_call();
    const Stopwatch watch;
    trial.kernel()();
    time = watch.seconds();
    trial.backend().synchronize();
  }
  return median_of(times);
}

std::vector<StageTime> time_stages(const Trial& trial, double step) {
  const auto& stages = trial.execution().stages();
  if (stages.empty() || step > longest_staged_step) return {};
  trial.bench().announce("timing each stage", 1, 0);
  std::vector<std::vector<double>> times(stages.size());
  for (int pass = 0; pass < (step < 0.05 ? 5 : 1); ++pass) {
    for (std::size_t i = 0; i < times.size(); ++i) {
      trial.bench().workers.pacer().begin_call();
      times[i].push_back(time_resident(trial, stages[i].second));
    }
  }
  std::vector<StageTime> medians(stages.size());
  for (std::size_t i = 0; i < times.size(); ++i) medians[i] = {stages[i].first, median_of(times[i])};
  return medians;
}

/// Of several calls, the one of median length.
std::vector<Span> typical_timeline(const Trial& trial, double call) {
  if (!trial.execution().timeline()) return {};
  std::vector<std::vector<Span>> calls(call < 0.05 ? 9 : 1);
  for (auto& spans : calls) {
    trial.bench().workers.pacer().begin_call();
    spans = trial.execution().timeline()();
  }
  std::ranges::sort(calls, {}, [](const auto& spans) { return std::ranges::max(spans, {}, &Span::end).end; });
  return calls[calls.size() / 2];
}

}  // namespace

Round sample_round(const Trial& trial, const Measurement& so_far) {
  return RoundSampler(trial, so_far).run();
}

std::size_t rounds_wanted(const Measurement& m, const Problem& problem, const Request& request) {
  const double call = m.kernel.value().median;
  return rounds_for(call, request.sampling.budget, is_heavy(call, m, problem));
}

void time_details(const Trial& trial, Measurement& m) {
  const Problem& problem = trial.problem();
  if (!trial.backend().is_host() && problem.clock == Problem::Clock::Device) {
    if (problem.steps == 1) m.launches = trial.backend().inspect(trial.kernel());
    if (trial.bench().request.sampling.unsynchronised) m.unsynchronised = time_without_waiting(trial);
  }
  m.stages = time_stages(trial, m.kernel.value().median / static_cast<double>(problem.steps));
  m.timeline = typical_timeline(trial, m.kernel.value().median);
}

}  // namespace gpulab
