#include "compute/analysis/scaling.hpp"

#include <fmt/format.h>
#include <cmath>
#include <span>

#include "compute/core/text.hpp"

namespace gpulab {
namespace {

using Runs = std::vector<const Run*>;

Runs in_order(const Series& series) {
  Runs runs = map_to(series, [](const Run& run) { return &run; });
  std::ranges::sort(runs, {}, [](const Run* run) { return std::pair{sweep_position(*run), run}; });
  return runs;
}

bool over_threads(const Series& series) {
  return !series.empty() && series[0].request.group.series_key == threads_key;
}

/// Where `level` lies between two points, if the curve between them is straight on log axes.
double crossing(double from, double to, double level_from, double level_to, double level) {
  const double share =
      level_to > level_from
          ? std::clamp(std::log(level / level_from) / std::log(level_to / level_from), 0.0, 1.0)
          : 1;
  return from > 0 ? from * std::pow(to / from, share) : std::lerp(from, to, share);
}

std::string break_even_text(const BreakEven& point, const std::string& key) {
  if (point.kind == BreakEven::Kind::Always) return fmt::format("at every value of {} tried", key);
  // The estimate is only good to the spacing of the points.
  return fmt::format("from about {} = {}", key, estimate_text(point.position));
}

void say_when_it_pays(const Series& series, Headline& result) {
  const std::string& key = series[0].request.group.series_key;
  const BreakEven kernel = break_even(series, Scope::KernelOnly);
  const BreakEven whole = break_even(series, Scope::EndToEnd);
  const std::string at_the_end = fmt::format("at the largest value of {} measured", key);
  result.sentence = kernel.kind == BreakEven::Kind::Never
                        ? "The GPU's kernel is not ahead " + at_the_end
                        : "The GPU's kernel pays " + break_even_text(kernel, key);
  result.qualifiers.push_back(whole.kind == BreakEven::Kind::Never
                                  ? "with transfers, it is not ahead " + at_the_end
                                  : "with transfers, " + break_even_text(whole, key));
  result.details.push_back("At each point, the fastest exact GPU variant against the fastest on " +
                           format_count(series[0].threads, "CPU thread"));
  for (const auto& [point, name] : {std::pair{kernel, "Kernel only"}, {whole, "With transfers"}}) {
    std::vector<std::string> parts;
    if (point.kind == BreakEven::Kind::Crossing)
      parts.push_back(fmt::format("not ahead at {}, and ahead from {} on", position_text(point.below),
                                  position_text(point.above)));
    if (!point.passing_leads.empty())
      parts.push_back(fmt::format("ahead at {} = {}, but that lead does not last", key,
                                  join(map_to(point.passing_leads, position_text), ", ")));
    if (!parts.empty()) result.details.push_back(fmt::format("{}: {}", name, join(parts, "; ")));
  }
}

void say_how_it_grows(const Series& series, Headline& result) {
  std::vector<std::pair<const Run*, const Measurement*>> points;
  for (const auto side : {&Contenders::gpu, &Contenders::cpu, &Contenders::serial}) {
    if (points.size() >= 2 || (side == &Contenders::gpu && over_threads(series) && !series[0].is_transfer))
      continue;
    points.clear();
    for (const Run* run : in_order(series)) {
      const Measurement* m = contenders(*run).*side;
      if (is_timed(m)) points.emplace_back(run, m);
    }
  }
  if (points.size() < 2) {
    result.sentence = "Too few points have a time to show a trend";
    return;
  }
  const auto [first_run, first] = points.front();
  const auto [last_run, last] = points.back();
  const std::string& key = series[0].request.group.series_key;
  result.details.push_back(fmt::format("{} at {} = {} against {} at {}", first->variant, key,
                                       series_value(*first_run), last->variant, series_value(*last_run)));
  if (over_threads(series)) {
    const Interval ratio = speedup(*first->kernel, *last->kernel);
    result.sentence = fmt::format("{} are {}", format_count(last_run->threads, "thread"),
                                  verdict_against(ratio, format_count(first_run->threads, "thread")));
    result.qualifiers.push_back(format_percent(ratio.median * first_run->threads / last_run->threads) +
                                " of perfect scaling");
    return;
  }
  result.sentence =
      fmt::format("The {}time goes from {} to {}", first->variant == last->variant ? "" : "best ",
                  format_seconds(first->kernel->median), format_seconds(last->kernel->median));
  result.qualifiers.push_back(
      fmt::format("as {} goes from {} to {}", key, series_value(*first_run), series_value(*last_run)));
  if (!first_run->is_transfer)
    result.qualifiers.emplace_back(first->on_gpu() ? "no CPU result to compare with" : "no GPU was timed");
}

}  // namespace

const Timing& timing_of(const Measurement& measurement, Scope scope) {
  return scope == Scope::KernelOnly ? measurement.kernel.value() : measurement.end_to_end.value();
}

std::string position_text(double position) {
  if (position >= 1024 && position == std::ldexp(1, std::ilogb(position)))
    return "2^" + std::to_string(std::ilogb(position));
  const bool whole = position == std::floor(position) && std::abs(position) < 0x1p53;
  return whole ? format_count(std::llround(position)) : format_exact(position);
}

std::optional<Interval> gpu_speedup(const Run& run, Scope scope) {
  const Contenders sides = contenders(run);
  if (run.is_transfer || !is_timed(sides.cpu) || !is_timed(sides.gpu)) return std::nullopt;
  return speedup(timing_of(*sides.cpu, scope), timing_of(*sides.gpu, scope));
}

bool has_both_sides(const Series& sweep) {
  return std::ranges::any_of(sweep,
                             [](const Run& run) { return gpu_speedup(run, Scope::KernelOnly).has_value(); });
}

std::string estimate_text(double position) {
  return position >= 1 && position < 10 ? format_exact(std::ceil(position)) : format_significant(position, 2);
}

BreakEven break_even(const Series& series, Scope scope) {
  std::vector<std::pair<double, Interval>> points;
  for (const Run* run : in_order(series)) {
    if (const auto ratio = gpu_speedup(*run, scope)) points.emplace_back(sweep_position(*run), *ratio);
  }
  // More threads are no larger problem, so nothing breaks even along them.
  if (points.size() < 2 || over_threads(series)) return {};
  std::size_t ahead_from = points.size();
  while (ahead_from > 0 && points[ahead_from - 1].second.low > 1) --ahead_from;
  if (ahead_from == 0) return {BreakEven::Kind::Always};
  std::vector<double> leads;
  for (const auto& [position, ratio] : std::span(points).first(ahead_from)) {
    if (ratio.low > 1) leads.push_back(position);
  }
  if (ahead_from == points.size()) return {.kind = BreakEven::Kind::Never, .passing_leads = leads};
  const auto& [below, behind] = points[ahead_from - 1];
  const auto& [above, ahead] = points[ahead_from];
  // A median that is ahead by less than its noise would put the crossing on a point that is not ahead.
  const auto level = behind.median >= 1 ? &Interval::low : &Interval::median;
  return {BreakEven::Kind::Crossing, below, above, crossing(below, above, behind.*level, ahead.*level, 1),
          leads};
}

std::vector<CacheMark> cache_marks(const Series& series, const Environment& environment) {
  const Runs runs = in_order(series);
  std::vector<CacheMark> marks;
  const auto mark = [&](const std::string& name, DeviceId device, std::int64_t cache_bytes) {
    const auto bytes = static_cast<double>(cache_bytes);
    const auto uses_device = [&](const Run& run) {
      return std::ranges::any_of(run.measurements,
                                 [&](const auto& m) { return m.device == device && m.timed(); });
    };
    const auto before = std::ranges::adjacent_find(runs, [&](const Run* small, const Run* large) {
      return small->working_set > 0 && small->working_set <= bytes && bytes < large->working_set;
    });
    if (before == runs.end() || std::ranges::none_of(series, uses_device)) return;
    const Run& small = **before;
    const Run& large = **(before + 1);
    marks.push_back({fmt::format("{}, {}", name, format_bytes(bytes)), device.is_gpu(),
                     crossing(sweep_position(small), sweep_position(large), small.working_set,
                              large.working_set, bytes)});
  };
  for (const auto& [level, bytes] : environment.cpu.cache_bytes) mark("CPU " + level, cpu_device, bytes);
  for (const auto& gpu : environment.gpus) mark("GPU L2", gpu.device(), gpu.l2_bytes);
  return marks;
}

Headline scaling_headline(const Series& series) {
  Headline result;
  if (break_even(series, Scope::KernelOnly).kind == BreakEven::Kind::Unknown) {
    say_how_it_grows(series, result);
  } else {
    say_when_it_pays(series, result);
  }
  std::vector<std::string> warnings;
  std::vector<std::string> busy_points;
  for (const Run& run : series) {
    if (const std::string faults = faults_warning(run); !faults.empty())
      warnings.push_back(join({faults, series_value(run)}, " at "));
    if (!busy_cpu_warning(run).empty()) busy_points.push_back(series_value(run));
  }
  if (!busy_points.empty()) warnings.push_back("other programs slowed the CPU at " + join(busy_points, ", "));
  result.warning = join(warnings, "; ");
  return result;
}

std::vector<std::string> skipped_points(const Series& series) {
  // Variants that were left out at the same points share a sentence, with the first of their reasons.
  struct Group {
    std::string values;
    std::string reason;
    std::vector<std::string> variants{};
  };
  std::vector<Group> groups;
  for (const SeriesRow& row : series_rows(series)) {
    std::vector<std::string> values;
    std::string reason;
    for (std::size_t i = 0; i < series.size(); ++i) {
      const Measurement* m = row.measurements[i];
      if (m == nullptr || (m->status != Status::Skipped && m->status != Status::Unsupported)) continue;
      if (values.empty()) reason = m->reason;
      values.push_back(series_value(series[i]));
    }
    if (values.empty()) continue;
    const Group group{join(values, ", "), reason};
    auto same = std::ranges::find_if(groups, [&](const Group& other) {
      return other.values == group.values && other.reason == group.reason;
    });
    if (same == groups.end()) same = groups.insert(same, group);
    same->variants.push_back(row.label);
  }
  return names_of(groups, [&](const Group& group) {
    return fmt::format("{} – skipped at {} = {}: {}", join(group.variants, ", "),
                       series[0].request.group.series_key, group.values, group.reason);
  });
}

}  // namespace gpulab
