#include "compute/core/changes.hpp"

#include <array>
#include <list>

#include "compute/core/limits.hpp"
#include "compute/core/roofline.hpp"
#include "compute/core/table.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

using Facts = std::map<std::string, std::string>;

constexpr double significance = 0.05;

bool past(double ratio, double least_effect) {
  return std::max(ratio, 1 / ratio) > 1 + least_effect;
}

Facts machine_facts(const Environment& environment) {
  Facts facts = environment.versions;
  facts["host"] = environment.host;
  facts["CPU"] = environment.cpu.name;
  facts["CPU threads"] = std::to_string(environment.cpu.threads);
  facts["CPU vectors"] = environment.cpu.vector_instructions;
  facts["memory"] = format_bytes(static_cast<double>(environment.cpu.memory_bytes));
  for (const GpuInfo& gpu : environment.gpus) {
    facts[gpu.device()] = gpu.name;
    facts[gpu.device() + " memory"] = format_bytes(static_cast<double>(gpu.memory_bytes));
    facts[gpu.device() + " multiprocessors"] = std::to_string(gpu.multiprocessors);
    facts[gpu.device() + " PCIe link"] = gpu.pcie_link;
  }
  return facts;
}

Facts parameter_facts(const Run& run) {
  Facts facts;
  for (const auto& [key, value] : run.parameters.values) facts[key] = to_text(value);
  return facts;
}

Facts run_facts(const Run& run) {
  Facts facts = parameter_facts(run);
  facts["threads used"] = std::to_string(run.threads);
  facts["L2 cache"] = run.request.cache == Cache::Cold ? "cold" : "warm";
  for (const auto& [name, path] : run.request.input_files) facts["input " + name] = path;
  return facts;
}

void add_differences(Sheet& sheet, Facts before, Facts after) {
  for (const auto& [name, value] : before) after.try_emplace(name);
  for (const auto& [name, value] : after) {
    if (before[name] == value) continue;
    const std::vector<std::string> row{name, before[name].empty() ? "–" : before[name],
                                       value.empty() ? "–" : value};
    if (std::ranges::count(sheet.rows, row) == 0) sheet.rows.push_back(row);
  }
}

void add_ceilings(Sheet& sheet, const Environment& before, const Environment& after, double least_effect) {
  for (const Ceiling& now : after.ceilings) {
    const Ceiling* then = find_ceiling(before, now.device, now.kind);
    if (then == nullptr || now.value <= 0 || !past(now.value / then->value, least_effect)) continue;
    sheet.rows.push_back({join({now.device, ceiling_name(now.kind)}, " "), rate_text(now.kind, then->value),
                          rate_text(now.kind, now.value)});
  }
}

std::string title_of(const Run& run) {
  const bool by_threads = run.request.series_key == threads_key;
  return run.request.workload + " " + run.summary +
         (by_threads ? ", " + format_count(run.threads, "thread") : "");
}

/// For each of the new runs, its old one or null. Those that agree in every setting are paired first.
std::vector<const Run*> pair_runs(const std::vector<Run>& before, const std::vector<Run>& after) {
  if (before.size() == 1 && after.size() == 1 && before[0].request.workload == after[0].request.workload)
    return {before.data()};
  std::vector<const Run*> partners(after.size());
  std::vector<bool> taken(before.size());
  for (const auto facts_of : {run_facts, parameter_facts}) {
    std::map<std::pair<std::string, Facts>, std::list<std::size_t>> waiting;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (!taken[i]) waiting[{before[i].request.workload, facts_of(before[i])}].push_back(i);
    }
    for (std::size_t i = 0; i < after.size(); ++i) {
      auto& candidates = waiting[{after[i].request.workload, facts_of(after[i])}];
      if (partners[i] != nullptr || candidates.empty()) continue;
      partners[i] = &before[candidates.front()];
      taken[candidates.front()] = true;
      candidates.pop_front();
    }
  }
  return partners;
}

/// It has no time, so the slowdown is certain only if the old time was far within the limit.
bool became_too_slow(const Measurement& before, const Measurement& after, const Request& request) {
  return before.timed() && after.status == Status::Skipped && after.reason.starts_with(too_slow_opening) &&
         2 * before.kernel->median < slowest_call(request, after.serial);
}

void compare_runs(const Run& old_run, const Run& new_run, Changes& changes) {
  add_differences(changes.machine, run_facts(old_run), run_facts(new_run));
  const auto ran = [](const Measurement& m) { return m.status == Status::Ok || m.status == Status::Failed; };
  std::map<std::string, const Measurement*> earlier;
  for (const Measurement& m : old_run.measurements) {
    if (ran(m)) earlier[old_run.label(m)] = &m;
  }
  std::vector<std::string> only_new;
  for (const Measurement& m : new_run.measurements) {
    const auto known = earlier.find(new_run.label(m));
    const bool too_slow = known != earlier.end() && became_too_slow(*known->second, m, new_run.request);
    if (!ran(m) && !too_slow) continue;
    const auto partner = earlier.extract(new_run.label(m));
    if (!partner) {
      only_new.push_back(new_run.label(m));
      continue;
    }
    const Measurement& before = *partner.mapped();
    VariantChange& change = changes.variants.emplace_back(VariantChange{&old_run, &new_run, &before, &m});
    if (m.faulty() && !before.faulty()) {
      change.kernel.trend = change.end_to_end.trend = Trend::Broken;
    } else if (too_slow) {
      change.kernel.trend = change.end_to_end.trend = Trend::Slower;
    } else if (m.timed() && before.timed()) {
      change.kernel = shift_between(*before.kernel, *m.kernel, changes.least_effect);
      change.end_to_end = shift_between(*before.end_to_end, *m.end_to_end, changes.least_effect);
    }
  }
  std::vector<std::string> only_old;
  only_old.reserve(earlier.size());
  for (const auto& [label, m] : earlier) only_old.push_back(label);
  if (!only_old.empty())
    changes.unmatched.push_back(title_of(old_run) + ": only the old results have " + join(only_old, ", "));
  if (!only_new.empty())
    changes.unmatched.push_back(title_of(new_run) + ": only the new results have " + join(only_new, ", "));
}

/// One word for both of a variant's times, which is the worse if they disagree.
Trend overall(const VariantChange& change) {
  for (const Trend trend : {Trend::Broken, Trend::Slower, Trend::Faster, Trend::Unclear}) {
    if (change.kernel.trend == trend || change.end_to_end.trend == trend) return trend;
  }
  return change.kernel.trend;
}

}  // namespace

std::string to_string(Trend trend) {
  return std::array{"faster", "slower", "same", "unclear", "broken", "untimed"}.at(
      static_cast<std::size_t>(trend));
}

Shift shift_between(const Timing& before, const Timing& after, double least_effect) {
  Shift shift{Trend::Same, speedup(before, after), rank_test(before.samples, after.samples)};
  if (!past(shift.ratio.median, least_effect)) return shift;
  const Trend direction = shift.ratio.median > 1 ? Trend::Faster : Trend::Slower;
  shift.trend = shift.p_value < significance ? direction : Trend::Unclear;
  return shift;
}

std::string shift_text(const Shift& shift) {
  if (shift.trend == Trend::Same) return "the same";
  if (shift.trend == Trend::Broken || shift.trend == Trend::Untimed) return to_string(shift.trend);
  const double ratio = shift.ratio.median;
  if (ratio == 0) return "now too slow to time";
  const std::string size = ratio > 1 ? format_ratio(ratio) + " faster" : format_ratio(1 / ratio) + " slower";
  return shift.trend == Trend::Unclear ? "unclear (" + size + "?)" : size;
}

bool VariantChange::got_worse() const {
  return overall(*this) == Trend::Broken || overall(*this) == Trend::Slower;
}

Changes changes_between(const Results& before, const Results& after, double least_effect) {
  Changes changes{{}, {{{"what differs"}, {"old"}, {"new"}}}, {}, least_effect};
  add_differences(changes.machine, machine_facts(before.environment), machine_facts(after.environment));
  add_ceilings(changes.machine, before.environment, after.environment, least_effect);
  const std::vector<const Run*> partners = pair_runs(before.runs, after.runs);
  std::vector<bool> paired(before.runs.size());
  for (std::size_t i = 0; i < partners.size(); ++i) {
    if (partners[i] == nullptr) {
      changes.unmatched.push_back("only the new results have " + title_of(after.runs[i]));
      continue;
    }
    paired[partners[i] - before.runs.data()] = true;
    compare_runs(*partners[i], after.runs[i], changes);
  }
  for (std::size_t i = 0; i < paired.size(); ++i) {
    if (!paired[i]) changes.unmatched.push_back("only the old results have " + title_of(before.runs[i]));
  }
  return changes;
}

Headline changes_headline(const Changes& changes) {
  Headline result;
  std::vector<std::string> counts;
  for (const Trend trend :
       {Trend::Broken, Trend::Slower, Trend::Faster, Trend::Same, Trend::Unclear, Trend::Untimed}) {
    if (const auto count = std::ranges::count(changes.variants, trend, overall); count > 0)
      counts.push_back(format_count(count) + (trend == Trend::Same ? " the " : " ") + to_string(trend));
  }
  result.sentence = counts.empty() ? "These results have no variant in common" : join(counts, ", ");
  const auto differences = std::ssize(changes.machine.rows);
  result.qualifiers.push_back(differences == 0
                                  ? "the same machine and settings"
                                  : format_count(differences, "difference") + " in machine or settings");
  result.details.push_back("A change counts if the medians differ by more than " +
                           format_percent(changes.least_effect) +
                           " and a Mann-Whitney U test of the samples gives p < 0.05");
  std::vector<std::string> broken;
  for (const VariantChange& change : changes.variants) {
    if (overall(change) == Trend::Broken)
      broken.push_back(change.new_run->label(*change.after) + " of " + title_of(*change.new_run) +
                       " is no longer right");
  }
  result.warning = join(broken, "; ");
  return result;
}

Sheet changes_sheet(const Changes& changes) {
  Sheet sheet{{{"run"}, {"variant"}, {"old", true}, {"new", true}, {"kernel"}, {"end to end"}}};
  for (const VariantChange& change : changes.variants) {
    sheet.rows.push_back({title_of(*change.new_run), change.new_run->label(*change.after),
                          time_cell(change.before), time_cell(change.after), shift_text(change.kernel),
                          shift_text(change.end_to_end)});
  }
  return sheet;
}

}  // namespace gpulab
