#include "ui/charts/bar_data.hpp"

#include "compute/core/table.hpp"
#include "compute/core/text.hpp"
#include "ui/models/measurement_table.hpp"
#include "ui/text.hpp"

namespace gpulab {
namespace {

QString why_no_bar(const Measurement& m) {
  if (m.status != Status::Ok) return qt(to_string(m.status));
  return m.check && m.check->verdict > Verdict::Approximate ? qt(to_string(m.check->verdict)) : "–";
}

/// `figure` turns a measurement's kernel or end-to-end timing into a bar's value, or nothing.
template <class Figure>
std::vector<BarRow> rows_of(const Run& run, const std::vector<Job>& jobs, std::string (*format)(double),
                            Figure figure) {
  std::vector<BarRow> rows;
  for (const auto& m : run.measurements) {
    if (m.status == Status::Unsupported) continue;
    BarRow& row =
        rows.emplace_back(BarRow{qt(run.label(m)), {}, why_no_bar(m), describe_measurement(run, m)});
    const auto add = [&](auto timing, Ink colour, const std::string& remark) {
      if (const std::optional<Interval> value = figure(m, timing)) {
        row.bars.push_back({*value, colour, qt(format(value->median) + remark)});
      }
    };
    // A lower precision is a different job, and its bar must not pass for a like-for-like one.
    add(&Measurement::kernel, m.on_gpu() ? Ink::Gpu : Ink::Cpu,
        m.precision.empty() ? "" : " (" + m.precision + ")");
    if (m.on_gpu()) add(&Measurement::end_to_end, Ink::GpuWithTransfers, "");
  }
  for (std::size_t i = run.measurements.size(); i < jobs.size(); ++i) {
    if (jobs[i].unsupported.empty()) rows.push_back({qt(jobs[i].variant), {}, "…", "Not finished yet"});
  }
  return rows;
}

}  // namespace

BarData time_bars(const Run& run, const std::vector<Job>& jobs) {
  return {
      "Time (shorter is better)", BarData::Unit::Seconds,
      rows_of(run, jobs, format_seconds, [](const Measurement& m, auto timing) -> std::optional<Interval> {
        return m.timed() ? m.*timing : std::nullopt;
      })};
}

BarData speedup_bars(const Run& run, const std::vector<Job>& jobs) {
  const Measurement* baseline = speedup_baseline(run);
  const auto figure = [&](const Measurement& m, auto timing) -> std::optional<Interval> {
    if (baseline == nullptr || !earns_speedup(m)) return std::nullopt;
    return &m == baseline ? Interval{1, 1, 1} : speedup(*(baseline->*timing), *(m.*timing));
  };
  return {baseline != nullptr ? "Speedup over " + qt(baseline->variant) : "Speedup (needs a CPU result)",
          BarData::Unit::Ratio, rows_of(run, jobs, format_ratio, figure)};
}

}  // namespace gpulab
