#include "compute/analysis/suite.hpp"

#include <fmt/format.h>
#include <array>

#include "compute/analysis/roofline.hpp"
#include "compute/analysis/table.hpp"
#include "compute/core/text.hpp"
#include "compute/model/cards.hpp"
#include "compute/model/presets.hpp"
#include "compute/model/series.hpp"

namespace gpulab {
namespace {

using Causes = std::vector<std::string>;

constexpr double too_noisy = 0.1;
// A peak rests on the clock that the card reports, and cards that report the same one differ by up to 1%.
constexpr double clock_tolerance = 0.01;
// Cards of one model differ by some percent in their clocks under load.
constexpr double slower_than_recorded = 1.2;

/// The share of its peak that a sound card reaches. Tensor cores get less, since not every card that runs
/// them at half rate is known by name.
double least_share(const std::string& kind) {
  if (kind == "tf32" || kind == "bf16" || kind == "fp16") return 0.35;
  return crosses_pcie(kind) ? 0.5 : 0.65;
}

/// All that the card was seen to do while its ceilings were measured.
std::vector<Conditions> seen_under_load(const GpuInfo& gpu, const Environment& environment) {
  std::vector<Conditions> seen;
  for (const Ceiling& ceiling : environment.ceilings) {
    if (ceiling.device == gpu.device() && ceiling.conditions) seen.push_back(*ceiling.conditions);
  }
  return seen;
}

SuiteLine judge_link(const GpuInfo& gpu, const Environment& environment) {
  const std::string subject = to_string(gpu.device()) + " PCIe link";
  int lanes = gpu.pcie_lanes;
  for (const Conditions& seen : seen_under_load(gpu, environment)) lanes = std::max(lanes, seen.pcie_lanes);
  if (lanes == 0) return {Grade::NotRun, subject, "N/A", "the driver does not say"};
  const std::string result = fmt::format("x{}", lanes);
  if (lanes >= gpu.pcie_most_lanes) return {Grade::Pass, subject, result, "every lane is in use"};
  if (lanes >= fewest_sound_lanes(gpu, environment.gpus.size()))
    return {Grade::Pass, subject, result,
            "that is usual for a laptop, a small card, or two cards in one machine"};
  return {Grade::Warn, subject, result,
          fmt::format("the link is at x{} on an x{} card; check its slot and any riser", lanes,
                      gpu.pcie_most_lanes)};
}

/// Rates are held to the clock that the card had, so the clock itself is judged here.
SuiteLine judge_state(const GpuInfo& gpu, const std::vector<Conditions>& seen) {
  // A laptop at 35 W keeps nearly half of the highest clock that its driver names, and a T4 over a third.
  constexpr double least_clock_share = 0.25;
  Conditions most;
  Causes causes;
  const auto add = [&](const std::string& cause) {
    if (std::ranges::count(causes, cause) == 0) causes.push_back(cause);
  };
  for (const Conditions& one : seen) {
    for (const auto reading : {&Conditions::clock_mhz, &Conditions::power_watts, &Conditions::temperature_c})
      most.*reading = std::max(most.*reading, one.*reading);
    for (const std::string& trouble : one.troubles()) add(throttling_advice(trouble));
    if (one.other_processes > 0)
      add("another process was using the GPU; find it in the monitor, and close it");
  }
  if (causes.empty() && most.clock_mhz && gpu.peaks.contains("clock") &&
      1e6 * *most.clock_mhz < least_clock_share * gpu.peaks.at("clock"))
    add("the clock stayed low; leave any power-saving mode, and look for a locked clock");
  return {
      causes.empty() ? Grade::Pass : Grade::Warn, to_string(gpu.device()) + " under load",
      conditions_text(most),
      causes.empty() ? "neither heat nor another process held it back in a short load" : join(causes, "; ")};
}

SuiteLine judge_ceiling(const Ceiling& ceiling, const Environment& environment) {
  const std::string subject = fmt::format("{} {}", to_string(ceiling.device), ceiling_name(ceiling.kind));
  if (ceiling.value <= 0) return {Grade::NotRun, subject, "–", ceiling.method};
  SuiteLine line{Grade::Pass, subject, rate_text(ceiling.kind, ceiling.value),
                 "measured, with no known peak to hold it to"};
  const double share = share_of_peak(ceiling, environment);
  if (share <= 0) return line;
  const GpuInfo& gpu = *find_by(environment.gpus, &GpuInfo::device, ceiling.device);
  const double under_load = peak_under_load(ceiling, gpu);
  line.cause = fmt::format("{} of the peak of {}", format_percent(share),
                           rate_text(ceiling.kind, ceiling.value / share));
  if (ceiling.value <= under_load && under_load < 0.99 * gpu.peaks.at(ceiling.kind))
    line.cause += crosses_pcie(ceiling.kind) ? " on the lanes in use" : " at its lowered clock";
  if (share > 1 && share <= 1 + clock_tolerance) {
    line.cause = fmt::format("{} above the peak of {}, which rests on a nominal clock",
                             format_percent(share - 1), rate_text(ceiling.kind, ceiling.value / share));
  } else if (share > 1) {
    line.grade = Grade::Warn;
    line.cause += ", which should not be possible";
  } else if (ceiling.value < least_share(ceiling.kind) * under_load) {
    line.grade = Grade::Warn;
    line.cause = fmt::format("only {}; look for throttling or other programs in the monitor", line.cause);
  }
  return line;
}

/// The same variant on the same problem and model of card. Null if none was recorded.
const Measurement* recorded_twin(const Run& run, const Measurement& m, const GpuInfo& gpu,
                                 const std::vector<Results>& recorded) {
  for (const Results& results : recorded) {
    const GpuInfo* card = find_by(results.environment.gpus, &GpuInfo::name, gpu.name);
    for (const Run& other : results.runs) {
      if (card == nullptr || other.request.workload != run.request.workload ||
          other.parameters != run.parameters || other.request.sampling.cache != run.request.sampling.cache) {
        continue;
      }
      const Measurement* twin =
          find_by(other.measurements, &Measurement::key, Measurement{m.variant, card->device()}.key());
      if (is_timed(twin)) return twin;
    }
  }
  return nullptr;
}

/// Empty if a GPU variant was checked, or none was asked for.
std::string why_no_gpu_result(const Run& run) {
  const auto first = std::ranges::find_if(run.measurements, &Measurement::on_gpu);
  const auto checked = [](const Measurement& m) { return m.on_gpu() && m.check; };
  return first == run.measurements.end() || std::ranges::any_of(run.measurements, checked) ? ""
                                                                                           : first->reason;
}

Causes noise_in(const Run& run) {
  Causes causes;
  const Contenders sides = contenders(run);
  for (const Measurement* side : {sides.gpu, sides.cpu}) {
    if (is_timed(side) && side->kernel->relative_width() > too_noisy)
      causes.push_back(fmt::format("{} is noisy, at ±{}", run.label(*side),
                                   format_percent(side->kernel->relative_width())));
  }
  return causes;
}

Causes doubts_about(const Run& run, const Environment& environment) {
  Causes causes;
  const Contenders sides = contenders(run);
  for (const Measurement* side : {sides.gpu, sides.cpu}) {
    if (!is_timed(side) || !side->conditions) continue;
    if (!side->conditions->troubles().empty())
      causes.push_back(fmt::format("{} was throttled by the card's {}", run.label(*side),
                                   join(side->conditions->troubles(), " and ")));
    if (side->shared_the_gpu()) causes.emplace_back("another process was using the GPU");
  }
  if (std::string busy = busy_cpu_warning(run); !busy.empty()) causes.push_back(std::move(busy));
  if (const std::string why = why_no_gpu_result(run); !why.empty() && !environment.gpus.empty())
    causes.push_back("no GPU variant ran: " + why);
  if (std::ranges::count(run.measurements, Status::Cancelled, &Measurement::status) > 0)
    causes.emplace_back("it was stopped early");
  for (const Measurement& m : run.measurements) {
    if (!m.beyond_peak.empty()) causes.push_back(fmt::format("{}: {}", run.label(m), m.beyond_peak));
  }
  return causes;
}

std::string result_of(const Run& run) {
  const Contenders sides = contenders(run);
  std::vector<std::string> times;
  for (const auto& [side, name] : {std::pair{sides.gpu, "GPU "}, {sides.cpu, "CPU "}}) {
    if (is_timed(side)) times.push_back(name + format_seconds(side->kernel->median));
  }
  return times.empty() ? "–" : join(times, ", ");
}

SuiteLine judge_run(const Run& run, const Environment& environment, const std::vector<Results>& recorded) {
  const std::string subject =
      trim(fmt::format("{} {} {}", run.request.workload, run.request.preset, series_value(run)));
  const auto graded = [&](Grade grade, const std::string& cause) {
    return SuiteLine{grade, subject, result_of(run), cause};
  };
  Causes faults;
  for (const Measurement& m : run.measurements) {
    if (!m.faulty()) continue;
    faults.push_back(run.label(m) + (m.status == Status::Failed
                                         ? " failed: " + m.reason
                                         : " gave a wrong result: " + m.check->detail));
  }
  if (!faults.empty()) return graded(Grade::Fail, join(faults, "; "));
  const auto checked = std::ranges::count_if(run.measurements, &Measurement::checked);
  if (checked == 0)
    return graded(Grade::NotRun, run.measurements.empty() ? "it did not start" : run.measurements[0].reason);
  if (run.is_transfer &&
      (environment.gpus.empty() || std::ranges::none_of(run.measurements, &Measurement::on_gpu)))
    return {Grade::NotRun, subject, "–", "a transfer needs a GPU"};
  Causes doubts = doubts_about(run, environment);
  std::string passed = format_count(checked, "variant") + " passed the check";
  const Measurement* fastest = contenders(run).gpu;
  // A transfer's time belongs to the host as much as to the card.
  const GpuInfo* gpu = is_timed(fastest) && !run.is_transfer
                           ? find_by(environment.gpus, &GpuInfo::device, fastest->device)
                           : nullptr;
  if (const Measurement* twin = gpu != nullptr ? recorded_twin(run, *fastest, *gpu, recorded) : nullptr) {
    const double ratio = fastest->kernel->median / twin->kernel->median;
    const std::string against =
        fmt::format("{} takes {} the time recorded on this model", run.label(*fastest), format_ratio(ratio));
    passed += "; " + against;
    if (ratio > slower_than_recorded) doubts.push_back(against);
  }
  const bool only_noise = doubts.empty();
  std::ranges::copy(noise_in(run), std::back_inserter(doubts));
  if (doubts.empty()) return graded(Grade::Pass, passed);
  SuiteLine line = graded(Grade::Warn, join(doubts, "; "));
  line.only_noise = only_noise;
  return line;
}

}  // namespace

std::vector<Request> suite_requests(const Request& common, const std::vector<WorkloadInfo>& workloads) {
  const Request base{.workload = {},
                     .devices = common.devices,
                     .sampling = {.threads = common.sampling.threads,
                                  .budget = common.sampling.budget,
                                  .cache = common.sampling.cache},
                     .group = {.in_suite = true}};
  std::vector<Request> requests{base};
  requests[0].sampling.mode = Mode::Ceilings;
  for (const WorkloadInfo& workload : workloads) {
    for (const Preset& preset : workload.presets) {
      if (!preset.in_suite || is_stranded(preset, workload, base)) continue;
      Request& request = requests.emplace_back(base);
      request.workload = workload.id;
      request.preset = preset.name;
    }
  }
  return requests;
}

std::vector<Request> check_requests(const Environment& environment,
                                    const std::vector<WorkloadInfo>& workloads) {
  Request base{.workload = {},
               .devices = map_to(environment.gpus, std::mem_fn(&GpuInfo::device)),
               .sampling = {.mode = Mode::Ceilings},
               .group = {.in_suite = true}};
  base.devices.insert(base.devices.begin(), cpu_device);
  std::vector<Request> requests{base};
  base.sampling.mode = Mode::Once;
  for (const WorkloadInfo& workload : workloads) {
    if (std::ranges::none_of(workload.presets, &Preset::in_suite)) continue;
    base.workload = workload.id;
    base.preset = workload.presets.front().name;
    requests.push_back(base);
  }
  return requests;
}

double suite_seconds(const Environment& environment, double budget) {
  // At a budget of 1 s, it takes about 120 s without a GPU, and 300 s with an H100: 65 s for classic-stress.
  constexpr double h100_flops = 67e12;
  const double on_cpu = 90 + 30 * budget;
  if (environment.gpus.empty()) return on_cpu;
  const auto& peaks = environment.gpus[0].peaks;
  return on_cpu + 20 + 90 * budget + 65 * (peaks.contains("float32") ? h100_flops / peaks.at("float32") : 1);
}

std::string throttling_advice(const std::string& cause) {
  const bool heat = cause == "temperature" || cause == "thermal protection";
  return fmt::format(
      "its {} lowered the clock; check {}", cause,
      heat ? "the fans, the dust and the airflow" : "the power supply, its cables and the cooling");
}

std::string to_string(Grade grade) {
  return std::array{"not run", "pass", "warn", "fail"}.at(static_cast<std::size_t>(grade));
}

std::vector<SuiteLine> suite_summary(const Results& results, const std::vector<Results>& recorded) {
  const Environment& environment = results.environment;
  std::vector<SuiteLine> lines;
  if (environment.gpus.empty()) lines.push_back({Grade::Warn, "GPU", "not found", environment.no_gpu_reason});
  for (const GpuInfo& gpu : environment.gpus) {
    if (find_by(environment.ceilings, &Ceiling::device, gpu.device()) == nullptr) continue;
    if (const std::vector<Conditions> seen = seen_under_load(gpu, environment); !seen.empty())
      lines.push_back(judge_state(gpu, seen));
    lines.push_back(judge_link(gpu, environment));
  }
  for (const Ceiling& ceiling : environment.ceilings) lines.push_back(judge_ceiling(ceiling, environment));
  // A recording proves nothing by agreeing with itself.
  const std::vector<Results> none;
  for (int i = 0; i < std::ssize(results.runs); ++i) {
    lines.push_back(
        judge_run(results.runs[i], environment, environment.recorded_with.empty() ? recorded : none));
    lines.back().run = i;
  }
  return lines;
}

Headline suite_headline(const std::vector<SuiteLine>& lines) {
  const auto count = [&](Grade grade) { return std::ranges::count(lines, grade, &SuiteLine::grade); };
  Headline result;
  std::vector<std::string> parts{format_count(count(Grade::Pass)) + " passed"};
  if (count(Grade::Warn) > 0) parts.push_back(format_count(count(Grade::Warn), "warning"));
  if (count(Grade::Fail) > 0) parts.push_back(format_count(count(Grade::Fail)) + " failed");
  result.sentence = join(parts, ", ");
  result.qualifiers.push_back(
      format_count(std::ranges::count_if(lines, [](const auto& line) { return line.run >= 0; }), "run") +
      " and the machine's ceilings");
  if (count(Grade::NotRun) > 0)
    result.qualifiers.push_back(format_count(count(Grade::NotRun)) + " could not be run");
  std::vector<std::string> failed;
  for (const SuiteLine& line : lines) {
    if (line.grade == Grade::Fail) failed.push_back(line.subject + " failed");
  }
  result.warning = join(failed, "; ");
  return result;
}

Sheet suite_sheet(const std::vector<SuiteLine>& lines) {
  Sheet sheet{{{"grade"}, {"what"}, {"result"}, {"cause"}}};
  for (const SuiteLine& line : lines)
    sheet.rows.push_back({to_string(line.grade), line.subject, line.result, line.cause});
  return sheet;
}

}  // namespace gpulab
