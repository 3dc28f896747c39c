#include "ui/charts/bar_data.hpp"

#include "compute/analysis/table.hpp"
#include "compute/analysis/timeline.hpp"
#include "compute/core/text.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {
namespace {

QString why_no_bar(const Measurement& m) {
  if (m.status != Status::Ok) return qt(to_string(m.status));
  if (m.trace && m.exact()) return "right, but the simulator gives no time";
  return m.check && m.check->verdict > Verdict::Approximate ? qt(to_string(m.check->verdict)) : "–";
}

/// Adds a legend entry for each ink that the bars use.
BarData with_legend(BarData bars, bool is_transfer) {
  for (const auto& [which, name] : {std::pair{Ink::Cpu, "CPU"},
                                    {Ink::Gpu, is_transfer ? "between host and GPU" : "GPU kernel"},
                                    {Ink::GpuWithTransfers, "GPU with transfers"},
                                    {Ink::Neutral, "with plain cudaMemcpy"}}) {
    const auto has_ink = [wanted = which](const BarRow& row) {
      return std::ranges::count(row.bars, wanted, &Bar::ink) > 0;
    };
    if (std::ranges::any_of(bars.rows, has_ink)) bars.legend.push_back({name, which});
  }
  bars.legend.push_back({"95% interval"});
  return bars;
}

}  // namespace

std::string describe_timing(const Timing& timing) {
  return fmt::format("{} ({} to {}, {})", format_seconds(timing.median), format_seconds(timing.low),
                     format_seconds(timing.high), format_count(timing.count(), "sample"));
}

QString describe_measurement(const Run& run, const Measurement& m) {
  std::vector<std::string> lines{
      run.label(m) +
          (m.precision == Precision::Full ? "" : fmt::format(", in {} precision", to_string(m.precision))),
      m.reason};
  if (m.kernel) lines.push_back((run.is_transfer ? "Time: " : "Kernel: ") + describe_timing(*m.kernel));
  if (m.end_to_end && m.on_gpu() && !run.is_transfer)
    lines.push_back("With transfers: " + describe_timing(*m.end_to_end));
  if (m.timed() && m.plain_copy) lines.push_back("With plain cudaMemcpy: " + describe_timing(*m.plain_copy));
  if (m.conditions)
    lines.push_back((m.on_gpu() ? "The card: " : "The CPU: ") + conditions_text(*m.conditions));
  lines.push_back(capitalized(qt(setup_text(m))).toStdString());
  if (m.check) {
    lines.push_back(
        fmt::format("Check: {} of {} values differ from the reference{}", format_count(m.check->differing),
                    format_count(m.check->compared),
                    m.check->differing > 0 ? ", by at most " + format_significant(m.check->max_abs) : ""));
    lines.push_back(m.check->detail);
  }
  std::erase(lines, "");
  return qt(join(lines, "\n"));
}

Ink ink_of(const Measurement& measurement) {
  return measurement.on_gpu() ? Ink::Gpu : Ink::Cpu;
}

std::string precision_note(const Measurement& m) {
  return m.precision == Precision::Full ? "" : fmt::format(" ({})", to_string(m.precision));
}

std::string caveat(const Measurement& measurement) {
  if (!measurement.beyond_peak.empty()) return " (above the card's peak)";
  if (measurement.check && measurement.check->verdict > Verdict::Approximate)
    return fmt::format(" ({})", to_string(measurement.check->verdict));
  return precision_note(measurement);
}

Scale scale_of(const BarData& data) {
  constexpr double widest_linear_span = 30;
  std::vector<double> values;
  for (const BarRow& row : data.rows) {
    for (const Bar& bar : row.bars) {
      if (bar.value) values.insert(values.end(), {bar.value->low, bar.value->high});
    }
  }
  const bool wide =
      !values.empty() && std::ranges::max(values) > widest_linear_span * std::ranges::min(values);
  if (data.unit == BarData::Unit::Share) values.push_back(1);
  return {{.title = {}, .unit = data.unit, .logarithmic = wide && !data.linear, .from_floor = true}, values};
}

BarData time_bars(const Run& run, const std::vector<Job>& jobs, bool with_speedups) {
  // Until the last variant is in, the baseline may yet be beaten.
  const bool whole = jobs.size() <= run.measurements.size();
  const Measurement* baseline = whole ? speedup_baseline(run) : nullptr;
  const Contenders sides = contenders(run);
  BarData data{baseline == nullptr || !with_speedups
                   ? "Time"
                   : qt_format("Time, and speedup over “{}”", variant_title(run, *baseline))};
  for (const Measurement& m : run.measurements) {
    if (m.status == Status::Unsupported) continue;
    if (data.rows.size() >= BarData::most_rows) {
      data.rows.emplace_back();  // Only counted.
      continue;
    }
    const bool in_headline = &m == baseline || &m == (is_timed(sides.gpu) ? sides.gpu : sides.cpu);
    BarRow& row = data.rows.emplace_back(BarRow{qt(variant_title(run, m)),
                                                {},
                                                why_no_bar(m),
                                                describe_measurement(run, m),
                                                whole && with_speedups ? qt(speedup_text(run, m)) : "",
                                                whole && in_headline});
    if (!m.timed()) continue;
    row.bars.push_back({m.kernel, ink_of(m), qt(format_seconds(m.kernel->median)), qt(caveat(m)).trimmed()});
    const auto add_minor = [&](const Timing& time, Ink ink) {
      row.bars.push_back(
          {.value = time, .ink = ink, .label = qt(format_seconds(time.median)), .minor = true});
    };
    if (m.on_gpu() && !run.is_transfer) add_minor(*m.end_to_end, Ink::GpuWithTransfers);
    if (m.plain_copy) add_minor(*m.plain_copy, Ink::Neutral);
  }
  for (std::size_t i = run.measurements.size(); i < jobs.size(); ++i) {
    if (jobs[i].will_run())
      data.rows.push_back({qt(variant_title(jobs[i].variant, false)), {}, "…", "Not finished yet"});
  }
  return with_legend(data, run.is_transfer);
}

BarData series_bars(const Series& series) {
  BarData data{qt(series_title(series) + " (shorter is better)")};
  for (const auto& [label, measurements] : series_rows(series)) {
    BarRow& row = data.rows.emplace_back(BarRow{qt(variant_title(label, false)), {}, {}, qt(label)});
    for (std::size_t i = 0; i < series.size(); ++i) {
      const Measurement* m = measurements[i];
      const QString value = qt(series_value(series[i]));
      if (m == nullptr) {
        row.bars.push_back({std::nullopt, Ink::Gpu, "…", value});
      } else if (m->timed()) {
        row.bars.push_back(
            {m->kernel, ink_of(*m), qt(format_seconds(m->kernel->median) + caveat(*m)), value});
        row.tip += qt_format("\n{}: {}", value, describe_timing(*m->kernel));
      } else {
        row.bars.push_back({std::nullopt, ink_of(*m), qt(outcome_word(*m)), value});
        row.tip += qt_format("\n{}: {}", value, m->reason.empty() ? outcome_word(*m) : m->reason);
      }
    }
  }
  return with_legend(data, series[0].is_transfer);
}

BarData timeline_bars(const Run& run) {
  BarData data{
      .title = "Timeline of one call, measured with events on each stream",
      .linear = true,
      .legend = {{"upload", Ink::GpuWithTransfers}, {"kernel", Ink::Gpu}, {"download", Ink::GpuThird}}};
  for (const StreamTimeline& stream : stream_timelines(run)) {
    Bar bar{exactly(stream.spans.back().end), Ink::Gpu,
            stream.ends_call ? qt(format_seconds(stream.spans.back().end)) : ""};
    QString tip = qt(stream.name);
    for (double reached = 0; const Span& span : stream.spans) {
      const LegendEntry& part = data.legend[static_cast<std::size_t>(span.kind)];
      bar.segments.emplace_back(span.begin - std::exchange(reached, span.end), std::nullopt);
      bar.segments.emplace_back(span.end - span.begin, part.ink);
      tip += qt_format("\n{} from {} to {}", part.text, format_seconds(span.begin), format_seconds(span.end));
    }
    data.rows.push_back({qt(stream.name), {bar}, {}, tip});
  }
  return data;
}

BarData stage_bars(const Run& run, const Measurement& measurement) {
  BarData data{.title = qt("Time by stage, each timed alone: " + run.label(measurement)), .linear = true};
  double total = 0;
  for (const auto& stage : measurement.stages) total += stage.seconds;
  for (const auto& [name, seconds] : measurement.stages) {
    const Bar bar{Interval{seconds, seconds, seconds}, ink_of(measurement), qt(format_seconds(seconds)),
                  qt(format_percent(seconds / total))};
    data.rows.push_back(
        {qt(name), {bar}, {}, qt_format("{}: {}, {} of all stages", name, bar.label, bar.remark)});
  }
  return data;
}

}  // namespace gpulab
