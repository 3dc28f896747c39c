#include "app/run_text.hpp"
#include "compute/analysis/advice.hpp"

#include "compute/analysis/machine_report.hpp"
#include "compute/analysis/roofline.hpp"
#include "compute/analysis/scaling.hpp"
#include "compute/analysis/table.hpp"
#include "compute/analysis/timeline.hpp"
#include "compute/core/text.hpp"
#include "compute/diff/qt_text.hpp"

namespace gpulab {
namespace {

std::string paragraph(const std::vector<std::string>& lines) {
  return lines.empty() ? "" : join(lines, "\n") + "\n\n";
}

std::string printed_text(const Run& run) {
  std::string text;
  for (const Measurement& m : run.measurements) {
    if (!m.printed.empty()) text += fmt::format("{} printed:\n{}\n\n", run.label(m), printable(m.printed));
  }
  return text;
}

std::string growth_text(const Run& run) {
  constexpr std::size_t first_column = 12;
  std::string head = padded("depth", first_column);
  std::map<std::int64_t, std::string> rows;
  for (const Measurement& m : run.measurements) {
    for (const GrowthPoint& point : m.growth) {
      std::string& row = rows.try_emplace(point.at, format_count(point.at)).first->second;
      row = padded(row, head.size()) +
            (point.relative_l2 == 0 ? "0" : format_significant(point.relative_l2, 2));
    }
    if (!m.growth.empty()) head += padded(run.label(m) + " ", first_column);
  }
  std::string text = fmt::format("Relative L2 error against the reference\n{}\n", trim(head));
  for (const auto& [at, row] : rows) text += row + "\n";
  return rows.empty() ? "" : text;
}

}  // namespace

std::string headline_text(const Headline& answer) {
  std::vector<std::string> top{answer.warning, answer.sentence, join(answer.qualifiers, "; ")};
  for (const auto& detail : answer.details) top.push_back("  " + detail);
  std::erase(top, "");
  return paragraph(top);
}

std::string sweep_text(const Series& series, const Environment& environment) {
  const Request& request = series.at(0).request;
  const auto describe = [&](const CacheMark& mark) {
    return fmt::format("The data outgrows the {}, near {} = {}.", mark.label, request.group.series_key,
                       estimate_text(mark.position));
  };
  const std::string text = fmt::format(
      "{} over {} on {}\n\n{}{}\n{}{}", request.workload, request.group.series_key,
      devices_of(series.back(), environment), headline_text(scaling_headline(series)), series_text(series),
      paragraph(skipped_points(series)), paragraph(names_of(cache_marks(series, environment), describe)));
  return trim(text) + "\n";
}

std::string run_text(const Run& run, const Environment& environment) {
  const auto report =
      map_to(run.report, [](const ReportLine& line) { return line.label + ": " + line.text; });
  const std::string stages = stage_text(run) + timeline_text(run) + growth_text(run) + printed_text(run);
  const std::string title =
      fmt::format("{} {} on {}", run.request.workload, run.summary, devices_of(run, environment));
  const std::string text =
      fmt::format("{}\n\n{}{}\n{}{}{}{}{}", title, headline_text(headline(run)), sheet_text(run_sheet(run)),
                  paragraph(table_footnotes(run)), stages.empty() ? "" : stages + "\n", paragraph(report),
                  paragraph(advice(run, environment)),
                  paragraph(names_of(roofline(run, environment), &RooflinePoint::sentence)));
  return trim(text) + "\n";
}

}  // namespace gpulab
