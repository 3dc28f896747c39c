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

Ink ink_of(const Measurement& m) {
  return m.on_gpu() ? Ink::Gpu : Ink::Cpu;
}

/// A lower precision is a different job, and its bar must not pass for a like-for-like one. Nor must a
/// failure.
std::string caveat(const Measurement& m) {
  if (m.check && m.check->verdict > Verdict::Approximate) return " (" + to_string(m.check->verdict) + ")";
  return m.precision.empty() ? "" : " (" + m.precision + ")";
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
        row.bars.push_back({value, colour, qt(format(value->median) + remark)});
      }
    };
    add(&Measurement::kernel, ink_of(m), caveat(m));
    if (m.on_gpu() && !run.is_transfer) add(&Measurement::end_to_end, Ink::GpuWithTransfers, "");
    if (m.plain_copy) add(&Measurement::plain_copy, Ink::GpuWithPlainCopies, "");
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
    if (baseline == nullptr || !earns_speedup(run, m)) return std::nullopt;
    // The CPU copies nothing, so its end to end stands for both kinds of copy.
    const Timing& base = baseline->*timing ? *(baseline->*timing) : *baseline->end_to_end;
    return &m == baseline ? Interval{1, 1, 1} : speedup(base, *(m.*timing));
  };
  return {baseline != nullptr ? "Speedup over " + qt(baseline->variant)
          : run.is_transfer   ? "Speedup (needs a GPU result)"
                              : "Speedup (needs a CPU result)",
          BarData::Unit::Ratio, rows_of(run, jobs, format_ratio, figure)};
}

BarData series_bars(const Series& series) {
  BarData data{qt(series_title(series) + " (shorter is better)")};
  for (const auto& [label, measurements] : series_rows(series)) {
    BarRow& row = data.rows.emplace_back(BarRow{qt(label), {}, {}, qt(label)});
    for (std::size_t i = 0; i < series.size(); ++i) {
      const Measurement* m = measurements[i];
      const QString value = qt(series_value(series[i]));
      if (m == nullptr) {
        row.bars.push_back({std::nullopt, Ink::Gpu, "…", value});
      } else if (m->timed()) {
        row.bars.push_back(
            {m->kernel, ink_of(*m), qt(format_seconds(m->kernel->median) + caveat(*m)), value});
        row.tip += "\n" + value + ": " + qt(describe_timing(*m->kernel));
      } else {
        row.bars.push_back({std::nullopt, ink_of(*m), qt(outcome_word(*m)), value});
        row.tip += "\n" + value + ": " + qt(m->reason.empty() ? outcome_word(*m) : m->reason);
      }
    }
  }
  return data;
}

BarData stage_bars(const Measurement& measurement) {
  BarData data{.title = "Time by stage, each timed alone", .parts = true};
  double total = 0;
  for (const auto& stage : measurement.stages) total += stage.seconds;
  for (const auto& [name, seconds] : measurement.stages) {
    const Bar bar{Interval{seconds, seconds, seconds}, ink_of(measurement), qt(format_seconds(seconds)),
                  qt(format_percent(seconds / total))};
    data.rows.push_back(
        {qt(name), {bar}, {}, qt(name) + ": " + bar.label + ", " + bar.remark + " of all stages"});
  }
  return data;
}

}  // namespace gpulab
