#include "compute/core/series.hpp"

#include "compute/core/scaling.hpp"
#include "compute/core/table.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

Sheet sweep_sheet(const Series& series) {
  Sheet sheet{{{series[0].request.series_key}}};
  for (const Run& run : series) sheet.rows.push_back({series_value(run)});
  for (const auto& variant : series_rows(series)) {
    sheet.headings.push_back({variant.label, true});
    for (std::size_t i = 0; i < series.size(); ++i)
      sheet.rows[i].push_back(time_cell(variant.measurements[i]));
  }
  if (std::ranges::none_of(series,
                           [](const Run& run) { return gpu_speedup(run, Scope::KernelOnly).has_value(); }))
    return sheet;
  for (const Scope scope : {Scope::KernelOnly, Scope::EndToEnd}) {
    sheet.headings.push_back({scope == Scope::KernelOnly ? "GPU speedup" : "with transfers", true});
    for (std::size_t i = 0; i < series.size(); ++i) {
      const auto ratio = gpu_speedup(series[i], scope);
      sheet.rows[i].push_back(ratio ? format_ratio(ratio->median) : "–");
    }
  }
  return sheet;
}

}  // namespace

std::string series_value(const Run& run) {
  if (run.request.series_key == threads_key) return std::to_string(run.request.threads);
  const auto value = run.request.settings.find(run.request.series_key);
  return value == run.request.settings.end() ? "" : value->second;
}

Request whole_series(Request request) {
  request.settings.erase(request.series_key);
  if (request.series_key == threads_key) request.threads = 0;
  request.series_key.clear();
  request.skips.clear();
  return request;
}

std::vector<Series> group_series(const std::vector<Run>& runs) {
  std::vector<Series> groups;
  for (const Run& run : runs) {
    const bool continues = !groups.empty() && !run.request.series_key.empty() &&
                           groups.back()[0].request.series_key == run.request.series_key &&
                           whole_series(groups.back()[0].request) == whole_series(run.request) &&
                           series_value(groups.back()[0]) != series_value(run);
    if (!continues) groups.emplace_back();
    groups.back().push_back(run);
  }
  return groups;
}

std::vector<SeriesRow> series_rows(const Series& series) {
  std::vector<SeriesRow> rows;
  std::map<std::string, std::size_t> row_of;
  for (std::size_t i = 0; i < series.size(); ++i) {
    for (const auto& m : series[i].measurements) {
      if (row_of.emplace(m.key(), rows.size()).second)
        rows.push_back({series[i].label(m), std::vector<const Measurement*>(series.size())});
      rows[row_of.at(m.key())].measurements[i] = &m;
    }
  }
  std::erase_if(rows, [](const SeriesRow& row) {
    return std::ranges::all_of(row.measurements, [](const Measurement* m) {
      return m == nullptr || m->status == Status::Unsupported;
    });
  });
  return rows;
}

std::string series_title(const Series& series) {
  return (series.at(0).is_transfer ? "Time by " : "Kernel time by ") + series[0].request.series_key;
}

Sheet series_sheet(const Series& series) {
  if (is_sweep(series)) return sweep_sheet(series);
  Sheet sheet{{{series_title(series)}}};
  for (const Run& run : series) sheet.headings.push_back({series_value(run), true});
  for (const auto& row : series_rows(series)) {
    auto& line = sheet.rows.emplace_back(1, row.label);
    for (const Measurement* m : row.measurements) line.push_back(time_cell(m));
  }
  return sheet;
}

std::string series_text(const Series& series) {
  return (is_sweep(series) ? series_title(series) + "\n" : "") + sheet_text(series_sheet(series));
}

}  // namespace gpulab
