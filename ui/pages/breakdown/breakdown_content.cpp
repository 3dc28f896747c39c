#include "ui/pages/breakdown/breakdown_content.hpp"
#include "compute/analysis/table.hpp"
#include "ui/charts/bar_data.hpp"

#include <cmath>

#include "compute/client/record_text.hpp"
#include "compute/core/text.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {
namespace {

constexpr double widest_linear_samples = 4;

BarData stacked_bars(const Run& run) {
  BarData bars{.title = "Where the time goes, from host memory and back",
               .linear = true,
               .legend = {{"upload", Ink::GpuWithTransfers},
                          {"kernel, with its launch", Ink::Gpu},
                          {"download", Ink::GpuThird}}};
  for (const Measurement& m : run.measurements) {
    if (!m.timed() || !m.breakdown) continue;
    const auto [upload, kernel, download] = *m.breakdown;
    const double sum = upload + kernel + download;
    if (!(sum > 0)) continue;
    const Bar bar{
        .value = exactly(sum),
        .ink = Ink::Gpu,
        .label = qt(format_seconds(sum) + caveat(m)),
        .remark = qt(format_percent((upload + download) / sum) + " transfer"),
        .segments = {{upload, Ink::GpuWithTransfers}, {kernel, Ink::Gpu}, {download, Ink::GpuThird}}};
    bars.rows.push_back({qt(variant_title(run, m)),
                         {bar},
                         {},
                         qt_format("Upload {}, kernel {}, download {}. Each is a median on the host's clock, "
                                   "and the bar is their sum.\nEnd to end: {}",
                                   format_seconds(upload), format_seconds(kernel), format_seconds(download),
                                   describe_timing(*m.end_to_end))});
  }
  const Measurement* cpu = contenders(run).cpu;
  if (!bars.rows.empty() && is_timed(cpu)) {
    bars.rows.push_back({qt(variant_title(run, *cpu)),
                         {{cpu->end_to_end, Ink::Cpu, qt(format_seconds(cpu->end_to_end->median))}},
                         {},
                         describe_measurement(run, *cpu)});
    bars.legend.push_back({"CPU, which copies nothing", Ink::Cpu});
  }
  return bars;
}

Sheet samples_sheet(const Run& run) {
  Sheet sheet{{{"variant"}}};
  for (const char* title : {"first call", "samples", "fastest", "median", "slowest"})
    sheet.headings.push_back({title, true});
  const bool has_parts =
      std::ranges::any_of(run.measurements, [](const auto& m) { return m.breakdown.has_value(); });
  if (has_parts)
    sheet.headings.insert(sheet.headings.end(),
                          {{"upload", true}, {"launch and kernel", true}, {"download", true}});
  for (const Measurement& m : run.measurements) {
    if (!m.timed() || m.kernel->samples.empty()) continue;
    const auto [fastest, slowest] = std::ranges::minmax(m.kernel->samples);
    auto& row = sheet.rows.emplace_back(std::vector{
        run.label(m), m.first_call ? format_seconds(*m.first_call) : "–", format_count(m.kernel->count()),
        format_seconds(fastest), format_seconds(m.kernel->median), format_seconds(slowest)});
    if (m.breakdown)
      row.insert(row.end(), {format_seconds(m.breakdown->upload), format_seconds(m.breakdown->kernel),
                             format_seconds(m.breakdown->download)});
    row.resize(sheet.headings.size(), "–");
  }
  return sheet;
}

PlotAxis time_axis(const Timing& timing) {
  const auto [low, high] = std::ranges::minmax(timing.samples);
  return {"time", PlotAxis::Unit::Seconds, low > 0 && high > widest_linear_samples * low};
}

PlotMark median_mark(PlotMark::Kind kind, const Timing& timing) {
  return {kind, timing.median, qt("median " + format_seconds(timing.median)), qt(describe_timing(timing))};
}

PlotData distribution(const QString& name, const Timing& timing, Ink ink) {
  PlotData plot{name + ": distribution", time_axis(timing), {"samples", PlotAxis::Unit::Count, false}};
  const auto scaled = [&](double seconds) { return plot.x.logarithmic ? std::log(seconds) : seconds; };
  auto [low, high] = std::ranges::minmax(timing.samples);
  if (low == high) high *= 1.001;
  const int bins = std::clamp(static_cast<int>(3 * std::sqrt(timing.samples.size())), 12, 48);
  const double width = (scaled(high) - scaled(low)) / bins;
  const auto edge = [&, from = scaled(low)](int bin) {
    return plot.x.logarithmic ? std::exp(from + bin * width) : from + bin * width;
  };
  std::vector<int> counts(bins + 1);
  for (const double sample : timing.samples)
    ++counts[std::clamp(static_cast<int>((scaled(sample) - scaled(low)) / width), 0, bins - 1)];
  PlotCurve& columns = plot.curves.emplace_back(PlotCurve{{}, ink, PlotCurve::Style::Columns});
  for (int bin = 0; bin <= bins; ++bin) {
    columns.points.push_back({edge(bin), exactly(counts[bin]),
                              qt_format("{} from {} to {}", format_count(counts[bin], "sample"),
                                        format_seconds(edge(bin)), format_seconds(edge(bin + 1)))});
  }
  plot.y.reach = {1.2 * std::ranges::max(counts)};  // Room for the median's name.
  plot.marks.push_back(median_mark(PlotMark::Kind::Answer, timing));
  return plot;
}

PlotData in_order(const QString& name, const Timing& timing, Ink ink, std::optional<double> first_call) {
  PlotData plot{name + ": in order", {"sample", PlotAxis::Unit::Count, false}, time_axis(timing)};
  PlotCurve& dots = plot.curves.emplace_back(PlotCurve{{}, ink, PlotCurve::Style::Dots});
  for (int number = 0; const double sample : timing.samples) {
    ++number;
    dots.points.push_back({static_cast<double>(number), exactly(sample),
                           QString("Sample %1: ").arg(number) + qt(format_seconds(sample))});
  }
  if (first_call) {
    plot.lane = "apart";
    const PlotPoint point{1,
                          {},
                          "The very first run, on the host's clock, with code loading and cold caches. It is "
                          "off the scale, and "
                          "in no median.",
                          qt("first call " + format_seconds(*first_call))};
    plot.curves.push_back({{}, ink, PlotCurve::Style::Markers, /*shape=*/3, /*dashed=*/true, {point}});
  }
  plot.marks.push_back(median_mark(PlotMark::Kind::Level, timing));
  return plot;
}

}  // namespace

const Measurement* featured_samples(const Run& run) {
  const Contenders sides = contenders(run);
  for (const Measurement* side : {sides.gpu, sides.cpu}) {
    if (is_timed(side)) return side;
  }
  const auto any = std::ranges::find_if(run.measurements, &Measurement::timed);
  return any == run.measurements.end() ? nullptr : &*any;
}

Content breakdown_content(const Run& run, const Record& record, const Measurement& chosen, Scope scope) {
  Content content{.subject = qt_format("{}: {}", run_name(run), run.summary),
                  .machine = machine_of(record, run),
                  .stamp = stamp_of(record)};
  if (const BarData bars = timeline_bars(run); !bars.rows.empty()) content.charts.push_back({bars});
  if (const BarData bars = stacked_bars(run); !bars.rows.empty()) {
    content.charts.push_back({bars});
  } else if (!run.is_transfer) {
    content.sentences.emplace_back(
        "No GPU variant was timed in parts, so there is no upload or download to show.");
  }
  const bool with_transfers = scope == Scope::EndToEnd && chosen.on_gpu();
  const Timing& timing = timing_of(chosen, scope);
  if (timing.left_out > 0)
    content.notes.push_back(fmt::format(
        "This recording keeps {} of the {} samples{} the fastest and the slowest.", timing.samples.size(),
        format_count(timing.count()), timing.samples.size() > 2 ? ", among them" : ":"));
  if (timing.samples.size() > (timing.left_out > 0 ? 2 : 0)) {
    const QString name = qt(variant_title(run, chosen) + (with_transfers ? " with transfers" : ""));

    const Ink ink = with_transfers ? Ink::GpuSecond : ink_of(chosen);
    content.charts.push_back(
        {distribution(name, timing, ink), in_order(name, timing, ink, chosen.first_call)});
  }
  content.tables.push_back({run.is_transfer ? "Samples" : "Kernel samples", samples_sheet(run)});
  if (timing.left_out == 0)
    content.notes.emplace_back(
        "Every sample is drawn, and none is dropped. A slope or a step in their order means that the machine "
        "changed while it was measured.");
  return content;
}

}  // namespace gpulab
