#include "app/run_text.hpp"

#include "compute/core/advice.hpp"
#include "compute/core/headline.hpp"
#include "compute/core/machine_report.hpp"
#include "compute/core/table.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

std::string paragraph(const std::vector<std::string>& lines) {
  return lines.empty() ? "" : join(lines, "\n") + "\n\n";
}

}  // namespace

std::string run_text(const Run& run, const Environment& environment) {
  const Headline answer = headline(run);
  std::vector<std::string> top{answer.warning, answer.sentence, join(answer.qualifiers, "; ")};
  for (const auto& detail : answer.details) top.push_back("  " + detail);
  std::erase(top, "");
  std::vector<std::string> report;
  report.reserve(run.report.size());
  for (const auto& line : run.report) report.push_back(line.label + ": " + line.text);
  const std::string stages = stage_text(run);
  const std::string text =
      paragraph({run.request.workload + " " + run.summary + " on " + devices_of(run, environment)}) +
      paragraph(top) + table_text(run) + "\n" + paragraph(table_footnotes(run)) +
      (stages.empty() ? "" : stages + "\n") + paragraph(report) + paragraph(advice(run, environment));
  return trim(text) + "\n";
}

}  // namespace gpulab
