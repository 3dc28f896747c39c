#include "compute/analysis/burn_verdict.hpp"

#include <set>
#include <span>
#include "compute/analysis/roofline.hpp"
#include "compute/core/text.hpp"

namespace gpulab {

namespace {

// A cold card boosts for its first seconds, and settles some tenths lower.
constexpr double least_kept_throughput = 0.7;
constexpr std::size_t fewest_for_a_trend = 16;

/// Of the readings that have it. Nothing if none has.
template <class Figure>
std::optional<double> typical(std::span<const BurnReading> readings, Figure figure) {
  std::vector<double> values;
  for (const BurnReading& reading : readings) {
    if (const std::optional<double> value = std::invoke(figure, reading)) values.push_back(*value);
  }
  return values.empty() ? std::nullopt : std::optional(median_of(values));
}

std::vector<std::string> doubts_about(const BurnedDevice& burned) {
  std::vector<std::string> doubts;
  if (burned.too_hot_c)
    doubts.push_back(fmt::format(
        "it reached {:.0f} °C after {}, near its limit, so its load was stopped; check its cooling",
        *burned.too_hot_c, format_seconds(burned.seconds)));
  std::set<std::string> seen;
  for (const BurnReading& reading : burned.readings) {
    std::vector<std::string> now = map_to(reading.conditions.troubles(), throttling_advice);
    if (reading.conditions.other_processes > 0) now.emplace_back("another process was using the GPU");
    for (const std::string& doubt : now) {
      if (seen.insert(doubt).second)
        doubts.push_back(fmt::format("after {}, {}", format_seconds(reading.seconds), doubt));
    }
  }
  if (burned.ecc_corrected > 0)
    doubts.push_back("its ECC corrected " + format_count(std::llround(*burned.ecc_corrected), "error"));
  if (burned.memory_bytes == 0) doubts.emplace_back("none of its memory was free to be tested");
  const std::span readings(burned.readings);
  if (readings.size() < fewest_for_a_trend) return doubts;
  const double kept = *typical(readings.last(readings.size() / 4), &BurnReading::flops) /
                      *typical(readings.first(readings.size() / 4), &BurnReading::flops);
  if (kept < least_kept_throughput)
    doubts.push_back(
        fmt::format("its throughput fell to {} of what it was at first; look for heat or other programs",
                    format_percent(kept)));
  return doubts;
}

}  // namespace

BurnVerdict burn_verdict(const BurnLog& log) {
  BurnVerdict verdict;
  std::vector<std::string> doubts;
  for (const BurnedDevice& burned : log.devices) {
    const std::string name = to_string(burned.device);
    verdict.seconds = std::max(verdict.seconds, burned.seconds);
    verdict.checks += burned.checks;
    verdict.errors += burned.failed_checks;
    if (!burned.errors.empty())
      verdict.causes.push_back(fmt::format("{}, after {}: {}", name, format_seconds(burned.errors[0].seconds),
                                           burned.errors[0].cause));
    for (const std::string& doubt : doubts_about(burned))
      doubts.push_back(fmt::format("{}: {}", name, doubt));
  }
  const std::string far =
      fmt::format("after {} of {}", format_seconds(verdict.seconds), format_seconds(log.wanted_seconds));
  if (log.end == BurnLog::End::Lost) verdict.causes.push_back(fmt::format("{}, {}", far, log.lost));
  if (log.end == BurnLog::End::Stopped) doubts.push_back("it was stopped " + far);
  if (log.end == BurnLog::End::Running)
    doubts.push_back(fmt::format("its log ends {}, so the program or the machine went down", far));
  verdict.grade = !verdict.causes.empty() || verdict.errors > 0 ? Grade::Fail
                  : doubts.empty()                              ? Grade::Pass
                                                                : Grade::Warn;
  verdict.causes.insert(verdict.causes.end(), doubts.begin(), doubts.end());
  return verdict;
}

Headline burn_headline(const BurnLog& log) {
  const BurnVerdict verdict = burn_verdict(log);
  const std::string count =
      fmt::format("{} in {}", verdict.errors == 0 ? "no error" : format_count(verdict.errors, "error"),
                  format_count(verdict.checks, "check"));
  const bool only_stopped =
      log.end == BurnLog::End::Stopped && verdict.grade == Grade::Warn && verdict.causes.size() == 1;
  const char* word = only_stopped
                         ? "Unfinished"
                         : std::array{"", "Pass", "Warn", "Fail"}.at(static_cast<std::size_t>(verdict.grade));
  Headline answer{fmt::format("{}: {}", word, count), verdict.causes};
  if (verdict.causes.empty())
    answer.qualifiers = {"every product and every pattern was right for " + format_seconds(verdict.seconds)};
  if (log.planted)
    answer.qualifiers.insert(answer.qualifiers.begin(),
                             verdict.errors > 0
                                 ? "bits were flipped on purpose, and the self-test found them"
                                 : "bits were flipped on purpose, to show that a fault is found");
  return answer;
}

Sheet burn_sheet(const BurnLog& log) {
  Sheet sheet{{{"device"},
               {"throughput", true},
               {"power", true},
               {"hottest", true},
               {"memory tested", true},
               {"ECC errors", true},
               {"products"}}};
  for (const BurnedDevice& burned : log.devices) {
    const auto flops = typical(burned.readings, &BurnReading::flops);
    const auto watts =
        typical(burned.readings, [](const BurnReading& reading) { return reading.conditions.power_watts; });
    std::optional<double> hottest = burned.too_hot_c;
    for (const BurnReading& reading : burned.readings)
      hottest = std::max(hottest, reading.conditions.temperature_c);
    sheet.rows.push_back(
        {fmt::format("{}, {}", to_string(burned.device), burned.name),
         flops ? rate_text("float32", *flops) : "–",
         !watts                   ? "N/A"
         : burned.power_cap_watts ? fmt::format("{:.0f} of {:.0f} W", *watts, *burned.power_cap_watts)
                                  : fmt::format("{:.0f} W", *watts),
         hottest ? fmt::format("{:.0f} °C", *hottest) : "N/A",
         format_bytes(burned.memory_bytes) + (burned.memory_bytes < burned.memory_wanted_bytes
                                                  ? " of " + format_bytes(burned.memory_wanted_bytes)
                                                  : ""),
         burned.ecc_corrected
             ? format_count(std::llround(*burned.ecc_corrected + burned.ecc_uncorrected.value_or(0)))
             : "N/A",
         burned.method});
  }
  return sheet;
}

Sheet burn_errors_sheet(const BurnLog& log) {
  Sheet sheet{{{"device"}, {"after", true}, {"error"}}};
  for (const BurnedDevice& burned : log.devices) {
    for (const auto& [seconds, cause] : burned.errors)
      sheet.rows.push_back({to_string(burned.device), format_seconds(seconds), cause});
  }
  return sheet;
}

}  // namespace gpulab
