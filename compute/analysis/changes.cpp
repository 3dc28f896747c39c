#include "compute/analysis/changes.hpp"

#include <fmt/format.h>
#include <array>
#include <cmath>
#include <list>
#include <set>

#include "compute/analysis/roofline.hpp"
#include "compute/analysis/table.hpp"
#include "compute/core/text.hpp"
#include "compute/model/limits.hpp"

namespace gpulab {
namespace {

using Facts = std::map<std::string, std::string>;

constexpr const char* threads_used = "threads used";
// Fewer rounds say little of their spread.
constexpr std::size_t fewest_rounds = 3;
// A machine drifts more between two runs than within one, so a change must be three times the spread between
// rounds. Above a ratio of 1.5, passing that spread once is enough. benchmarks/false-alarms tests both
// numbers.
constexpr double spreads_between_runs = 3;
constexpr double beyond_drift = 1.5;
// Where no spread is known: two runs of one command on a shared machine can come out almost this far apart.
constexpr double beyond_any_noise = 1.95;

bool has_rounds(const Timing& timing) {
  return timing.rounds.size() >= fewest_rounds;
}

/// The largest ratio of two medians that the spread between their rounds explains.
double noise_ratio(const Timing& slow, const Timing& fast) {
  if (!has_rounds(slow) && !has_rounds(fast)) return beyond_any_noise;
  // A side without rounds is taken to be as noisy as the other.
  const Timing& slow_spread = has_rounds(slow) ? slow : fast;
  const Timing& fast_spread = has_rounds(fast) ? fast : slow;
  return slow_spread.median / slow_spread.low * fast_spread.high / fast_spread.median;
}

bool exceeds_effect(double ratio, double least_effect) {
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
    facts[to_string(gpu.device())] = gpu.name;
    facts[to_string(gpu.device()) + " memory"] = format_bytes(static_cast<double>(gpu.memory_bytes));
    facts[to_string(gpu.device()) + " multiprocessors"] = std::to_string(gpu.multiprocessors);
    facts[to_string(gpu.device()) + " PCIe link"] = gpu.pcie_link;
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
  facts[threads_used] = std::to_string(run.threads);
  facts["L2 cache"] = run.request.sampling.cache == Cache::Cold ? "cold" : "warm";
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
    if (then == nullptr || now.value <= 0 || !exceeds_effect(now.value / then->value, least_effect)) continue;
    sheet.rows.push_back({join({to_string(now.device), ceiling_name(now.kind)}, " "),
                          rate_text(now.kind, then->value), rate_text(now.kind, now.value)});
  }
}

std::map<const Run*, std::string> titles_of(const Results& before, const Results& after) {
  std::map<const Run*, std::string> titles;
  for (const Results* side : {&before, &after}) {
    std::map<std::string, std::vector<const Run*>> namesakes;
    for (const Run& run : side->runs)
      namesakes[fmt::format("{} {}", run.request.workload, run.summary)].push_back(&run);
    for (const auto& [title, runs] : namesakes) {
      std::map<std::string, std::set<std::string>> values;
      for (const Run* run : runs) {
        for (const auto& [key, value] : run_facts(*run)) values[key].insert(value);
      }
      for (const Run* run : runs) {
        std::vector<std::string> parts{title};
        for (const auto& [key, value] : run_facts(*run)) {
          if (values[key].size() > 1)
            parts.push_back(key == threads_used ? format_count(run->threads, "thread")
                                                : join({key, value}, "="));
        }
        titles[run] = join(parts, ", ");
      }
    }
  }
  return titles;
}

/// By workload, the parameters that both sides know. A later release may have more.
std::map<std::string, std::set<std::string>> shared_parameters(const std::vector<Run>& before,
                                                               const std::vector<Run>& after) {
  std::map<std::string, std::set<std::string>> known;
  std::map<std::string, std::set<std::string>> shared;
  for (const Run& run : before) {
    for (const auto& [key, value] : run.parameters.values) known[run.request.workload].insert(key);
  }
  for (const Run& run : after) {
    for (const auto& [key, value] : run.parameters.values) {
      if (known[run.request.workload].contains(key)) shared[run.request.workload].insert(key);
    }
  }
  return shared;
}

/// For each of the new runs, its old one or null. Those that agree in every setting are paired first.
std::vector<const Run*> pair_runs(const std::vector<Run>& before, const std::vector<Run>& after) {
  if (before.size() == 1 && after.size() == 1 && before[0].request.workload == after[0].request.workload)
    return {before.data()};
  std::vector<const Run*> partners(after.size());
  std::vector<bool> taken(before.size());
  auto shared = shared_parameters(before, after);
  const auto shared_facts = [&](const Run& run) {
    Facts facts = parameter_facts(run);
    std::erase_if(facts,
                  [&](const auto& fact) { return !shared[run.request.workload].contains(fact.first); });
    return facts;
  };
  for (const bool exactly : {true, false}) {
    const auto facts_of = [&](const Run& run) { return exactly ? run_facts(run) : shared_facts(run); };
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

/// A skipped variant has no new time, so it counts as slower only if its old time was well within the limit.
bool became_too_slow(const Measurement& before, const Measurement& after, const Request& request) {
  return before.timed() && after.status == Status::Skipped && after.too_slow &&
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
  const auto only_old = map_to(earlier, [](const auto& entry) { return entry.first; });
  if (!only_old.empty()) {
    changes.unmatched.push_back(
        fmt::format("{}: only the old results have {}", changes.titles.at(&old_run), join(only_old, ", ")));
    changes.vanished.push_back(fmt::format("{} of {}", join(only_old, ", "), changes.titles.at(&old_run)));
  }
  if (!only_new.empty())
    changes.unmatched.push_back(
        fmt::format("{}: only the new results have {}", changes.titles.at(&new_run), join(only_new, ", ")));
}

bool was_stopped(const Run& run) {
  return run.stopped || std::ranges::count(run.measurements, Status::Cancelled, &Measurement::status) > 0;
}

/// One word for both of a variant's times, which is the worse if they disagree.
Trend overall(const VariantChange& change) {
  for (const Trend trend : {Trend::Broken, Trend::Slower, Trend::Faster, Trend::Unclear}) {
    if (change.kernel.trend == trend || change.end_to_end.trend == trend) return trend;
  }
  return change.kernel.trend;
}

/// "2 slower, 9 the same".
std::string tally(const std::vector<Trend>& trends) {
  std::vector<std::string> counts;
  for (const Trend trend :
       {Trend::Broken, Trend::Slower, Trend::Faster, Trend::Same, Trend::Unclear, Trend::Untimed}) {
    if (const auto count = std::ranges::count(trends, trend); count > 0)
      counts.push_back(format_count(count) + (trend == Trend::Same ? " the " : " ") + to_string(trend));
  }
  return join(counts, ", ");
}

}  // namespace

std::string to_string(Trend trend) {
  return std::array{"faster", "slower", "same", "unclear", "broken", "untimed"}.at(
      static_cast<std::size_t>(trend));
}

Shift shift_between(const Timing& before, const Timing& after, double least_effect) {
  Shift shift{Trend::Same, speedup(before, after), rank_test(before.rounds, after.rounds)};
  const double ratio = shift.ratio.median;
  if (!exceeds_effect(ratio, least_effect)) return shift;
  const double noise = ratio > 1 ? noise_ratio(before, after) : noise_ratio(after, before);
  const Trend direction = ratio > 1 ? Trend::Faster : Trend::Slower;
  const double needed =
      std::min(std::pow(noise, spreads_between_runs) * (1 + least_effect), std::max(noise, beyond_drift));
  shift.trend = exceeds_effect(ratio, needed - 1) ? direction : Trend::Unclear;
  return shift;
}

std::string Changes::unknown_spread() const {
  std::array<std::int64_t, 3> lacking{};  // By the number of sides without rounds.
  for (const VariantChange& change : variants) {
    if (!change.before->timed() || !change.after->timed()) continue;
    ++lacking.at((has_rounds(*change.before->kernel) ? 0 : 1) + (has_rounds(*change.after->kernel) ? 0 : 1));
  }
  std::vector<std::string> sentences;
  if (lacking[1] > 0)
    sentences.push_back(
        fmt::format("For {}, one side has too few rounds to know its spread, and takes the other's",
                    format_count(lacking[1], "variant")));
  if (lacking[2] > 0)
    sentences.push_back(fmt::format(
        "For {}, neither side has enough rounds to know its spread, so only a doubling or a halving counts",
        format_count(lacking[2], "variant")));
  return join(sentences, ". ");
}

std::string shift_text(const Shift& shift) {
  if (shift.trend == Trend::Same) return "the same";
  if (shift.trend == Trend::Broken || shift.trend == Trend::Untimed) return to_string(shift.trend);
  const double ratio = shift.ratio.median;
  if (ratio == 0) return "now too slow to time";
  const std::string size = format_speedup(ratio);
  return shift.trend == Trend::Unclear ? fmt::format("unclear ({}?)", size) : size;
}

bool VariantChange::got_worse() const {
  return overall(*this) == Trend::Broken || overall(*this) == Trend::Slower;
}

Changes changes_between(const Results& before, const Results& after, double least_effect) {
  Changes changes{{}, {{{"what differs"}, {"old"}, {"new"}}}, {}, least_effect};
  changes.titles = titles_of(before, after);
  for (const auto& [side, name] : {std::pair{&before, "old"}, {&after, "new"}}) {
    if (std::ranges::any_of(side->runs, was_stopped))
      changes.stopped.push_back(fmt::format("the {} run was stopped before it had finished", name));
  }
  add_differences(changes.machine, machine_facts(before.environment), machine_facts(after.environment));
  add_ceilings(changes.machine, before.environment, after.environment, least_effect);
  const std::vector<const Run*> partners = pair_runs(before.runs, after.runs);
  std::vector<bool> paired(before.runs.size());
  for (std::size_t i = 0; i < partners.size(); ++i) {
    if (partners[i] == nullptr) {
      changes.unmatched.push_back("only the new results have " + changes.titles.at(&after.runs[i]));
      continue;
    }
    paired[partners[i] - before.runs.data()] = true;
    compare_runs(*partners[i], after.runs[i], changes);
  }
  for (std::size_t i = 0; i < paired.size(); ++i) {
    if (paired[i]) continue;
    changes.vanished.push_back(changes.titles.at(&before.runs[i]));
    changes.unmatched.push_back("only the old results have " + changes.vanished.back());
  }
  return changes;
}

Headline changes_headline(const Changes& changes) {
  Headline result;
  result.sentence = changes.variants.empty() ? "These results have no variant in common"
                                             : tally(map_to(changes.variants, overall));
  // A slower host makes the CPU's times and the transfers slower, whatever the card.
  std::vector<Trend> kernels;
  for (const VariantChange& change : changes.variants) {
    if (change.after->on_gpu() && !change.new_run->is_transfer) kernels.push_back(change.kernel.trend);
  }
  if (!kernels.empty() && tally(kernels) != result.sentence)
    result.qualifiers.push_back("GPU kernels alone: " + tally(kernels));
  const auto differences = std::ssize(changes.machine.rows);
  result.qualifiers.push_back(differences == 0
                                  ? "the same machine and settings"
                                  : format_count(differences, "difference") + " in machine or settings");
  result.details.push_back(fmt::format(
      "A change counts if the medians differ by more than {}, and by well over the spread between rounds",
      format_percent(changes.least_effect)));
  if (std::string unknown = changes.unknown_spread(); !unknown.empty())
    result.details.push_back(std::move(unknown));
  std::vector<std::string> warnings = changes.stopped;
  constexpr std::size_t most_named = 4;
  if (std::vector<std::string> gone = changes.vanished; !gone.empty()) {
    if (gone.size() > most_named)
      gone[most_named - 1] = fmt::format("and {} more", gone.size() - most_named + 1);
    gone.resize(std::min(gone.size(), most_named));
    warnings.push_back("missing from the new results: " + join(gone, "; "));
  }
  for (const VariantChange& change : changes.variants) {
    if (overall(change) == Trend::Broken)
      warnings.push_back(fmt::format("{} of {} is no longer right", change.new_run->label(*change.after),
                                     changes.titles.at(change.new_run)));
  }
  result.warning = join(warnings, "; ");
  return result;
}

Sheet changes_sheet(const Changes& changes) {
  Sheet sheet{{{"run"}, {"variant"}, {"old", true}, {"new", true}, {"kernel"}, {"end to end"}}};
  for (const VariantChange& change : changes.variants) {
    sheet.rows.push_back({changes.titles.at(change.new_run), change.new_run->label(*change.after),
                          time_cell(change.before), time_cell(change.after), shift_text(change.kernel),
                          shift_text(change.end_to_end)});
  }
  return sheet;
}

}  // namespace gpulab
