#include "compute/core/series.hpp"

#include "compute/core/table.hpp"
#include "compute/core/text.hpp"

namespace gpulab {

std::string series_value(const Run& run) {
  const auto value = run.request.settings.find(run.request.series_key);
  return value == run.request.settings.end() ? "" : value->second;
}

Request whole_series(Request request) {
  request.settings.erase(request.series_key);
  request.series_key.clear();
  return request;
}

std::vector<Series> group_series(const std::vector<Run>& runs) {
  std::vector<Series> groups;
  for (const Run& run : runs) {
    const bool continues = !groups.empty() && !run.request.series_key.empty() &&
                           groups.back()[0].request.series_key == run.request.series_key &&
                           whole_series(groups.back()[0].request) == whole_series(run.request);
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

std::string series_text(const Series& series) {
  std::vector<std::vector<std::string>> cells{{series_title(series)}};
  for (const Run& run : series) cells[0].push_back(series_value(run));
  for (const auto& row : series_rows(series)) {
    auto& line = cells.emplace_back(1, row.label);
    for (const Measurement* m : row.measurements)
      line.push_back(m == nullptr ? "–" : m->timed() ? format_seconds(m->kernel->median) : outcome_word(*m));
  }
  return figures_text(cells);
}

}  // namespace gpulab
