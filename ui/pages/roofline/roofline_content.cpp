#include "ui/pages/roofline/roofline_content.hpp"

#include <set>

#include "compute/analysis/roofline.hpp"
#include "compute/analysis/table.hpp"
#include "compute/client/record_text.hpp"
#include "compute/core/text.hpp"
#include "ui/pages/scaling/sweep_plot.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {
namespace {

// How far the plot goes on past the outermost point or ridge.
constexpr double room_to_the_left = 12;
constexpr double room_to_the_right = 4;

struct Roof {
  DeviceId device;
  std::string kind;
  double bandwidth;
  double rate;
  int products;

  double ridge() const { return rate / bandwidth; }
  bool on_gpu() const { return device.is_gpu(); }
};

std::vector<Roof> roofs_over(const std::vector<RooflinePoint>& points, const Environment& environment) {
  std::vector<Roof> roofs;
  for (const Ceiling& ceiling : environment.ceilings) {
    const Ceiling* memory = find_ceiling(environment, ceiling.device, "memory");
    if (ceiling.value <= 0 || memory == nullptr) continue;
    // A roof that no variant could reach would only suggest a share that means nothing.
    std::set<int> used;
    for (const RooflinePoint& point : points) {
      if (point.device == ceiling.device && point.arithmetic == ceiling.kind) used.insert(point.products);
    }
    for (const int products : used)
      roofs.push_back({ceiling.device, ceiling.kind, memory->value, ceiling.value / products, products});
  }
  return roofs;
}

QString share_text(const RooflinePoint& point) {
  if (point.bound == "launch") return "bound by its launch";
  return qt(format_percent(point.share) + (point.above ? ", above its ceiling" : ""));
}

PlotData roofline_plot(const std::vector<RooflinePoint>& points, const Environment& environment) {
  PlotData plot{"Roofline: each kernel under the measured ceilings",
                {"operations for each byte"},
                {"operations a second", PlotAxis::Unit::FlopsPerSecond}};
  const std::vector<Roof> roofs = roofs_over(points, environment);
  std::vector<double> spanned = map_to(points, &RooflinePoint::intensity);
  std::ranges::transform(roofs, std::back_inserter(spanned), &Roof::ridge);
  const double left = std::ranges::min(spanned) / room_to_the_left;
  const double right = std::ranges::max(spanned) * room_to_the_right;
  std::set<DeviceId> sloped;
  for (const Roof& roof : roofs) {
    const std::string side = !roof.on_gpu()                ? "CPU"
                             : environment.gpus.size() > 1 ? to_string(roof.device)
                                                           : "GPU";
    const QString slope = qt_format("{} memory {}", side, rate_text("memory", roof.bandwidth));
    const QString flat = qt_format("{} {}{} {}", side, split(ceiling_name(roof.kind), " ")[0],
                                   roof.products > 1 ? " ÷ 3," : "", rate_text(roof.kind, roof.rate));
    plot.curves.push_back({.name = flat,
                           .ink = roof.on_gpu() ? Ink::Gpu : Ink::Cpu,
                           .style = PlotCurve::Style::Limit,
                           .points = {{left, exactly(left * roof.bandwidth), slope,
                                       sloped.insert(roof.device).second ? slope : ""},
                                      {roof.ridge(), exactly(roof.rate),
                                       qt_format("The ridge, at {} operations a byte. To its left memory "
                                                 "bounds a kernel, and to its right arithmetic does.",
                                                 format_significant(roof.ridge()))},
                                      {right, exactly(roof.rate), flat}}});
  }
  CurveStyles styles;
  for (const RooflinePoint& point : points) {
    PlotCurve& curve = plot.curves.emplace_back(styles.next({}, point.device.is_gpu()));
    curve.style = PlotCurve::Style::Markers;
    curve.points.push_back(
        {point.intensity, exactly(point.rate),
         qt_format("{} It does {} at {} operations a byte.", point.sentence,
                   rate_text(point.arithmetic, point.rate), format_significant(point.intensity)),
         qt_format("{} {}", variant_title(point.label, false), share_text(point)), point.above});
  }
  return plot;
}

BarData share_bars(const std::vector<RooflinePoint>& points) {
  BarData bars{
      .title = "Share of the measured ceiling that bounds it", .unit = BarData::Unit::Share, .linear = true};
  for (const RooflinePoint& point : points) {
    const Bar bar{exactly(point.share), point.device.is_cpu() ? Ink::Cpu : Ink::Gpu, share_text(point),
                  qt(ceiling_name(point.bound))};
    bars.rows.push_back({qt(variant_title(point.label, false)), {bar}, {}, qt(point.sentence)});
  }
  return bars;
}

}  // namespace

std::vector<DeviceId> devices_without_ceilings(const Run& run, const Environment& environment) {
  std::set<DeviceId> devices;
  for (const Measurement& m : run.measurements) {
    if (m.timed() && find_by(environment.ceilings, &Ceiling::device, m.device) == nullptr)
      devices.insert(m.device);
  }
  return {devices.begin(), devices.end()};
}

Content roofline_content(const Run& run, const Record& record) {
  Content content{.subject = qt_format("{}: {}", run_name(run), run.summary),
                  .machine = machine_of(record, run),
                  .stamp = stamp_of(record)};
  const std::vector<RooflinePoint> points = roofline(run, record.environment);
  const Contenders sides = contenders(run);
  std::vector<RooflinePoint> computing;
  for (const RooflinePoint& point : points) {
    const bool in_headline = std::ranges::any_of(std::array{sides.gpu, sides.cpu}, [&](const Measurement* m) {
      return m != nullptr && run.label(*m) == point.label;
    });
    auto& lines = point.above ? content.warnings : in_headline ? content.lead : content.sentences;
    lines.push_back(point.sentence);
    if (point.intensity > 0 && point.rate > 0) computing.push_back(point);
  }
  if (!computing.empty()) {
    content.charts.push_back({roofline_plot(computing, record.environment)});
    content.notes.emplace_back(
        "Under a slope, memory bounds a kernel; under a flat roof, arithmetic does. Beside each point is the "
        "share of its bound that it reaches.");
  }
  if (computing.size() < points.size()) content.charts.push_back({share_bars(points)});
  if (!record.environment.ceilings.empty())
    content.tables.push_back({"Measured ceilings", ceilings_sheet(record.environment)});
  return content;
}

}  // namespace gpulab
