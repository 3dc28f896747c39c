#include "compute/analysis/timeline.hpp"

#include <fmt/format.h>
#include <map>

#include "compute/analysis/table.hpp"
#include "compute/core/text.hpp"

namespace gpulab {

std::vector<StreamTimeline> stream_timelines(const Run& run) {
  std::vector<StreamTimeline> all;
  for (const Measurement& m : run.measurements) {
    std::map<int, std::vector<Span>> streams;
    double end = 0;
    for (const Span& span : m.timeline) {
      streams[span.stream].push_back(span);
      end = std::max(end, span.end);
    }
    for (int number = 0; const auto& [stream, spans] : streams) {
      const std::string suffix =
          streams.size() > 1 ? fmt::format(" ({} of {})", ++number, streams.size()) : "";
      all.push_back({variant_title(run, m) + suffix, spans, spans.back().end == end});
    }
  }
  if (std::ranges::none_of(all, [](const StreamTimeline& stream) { return stream.spans.size() > 1; }))
    all.clear();
  return all;
}

std::string timeline_text(const Run& run) {
  constexpr int columns = 64;
  const std::vector<StreamTimeline> streams = stream_timelines(run);
  double length = 0;
  for (const StreamTimeline& stream : streams) length = std::max(length, stream.spans.back().end);
  if (!(length > 0)) return {};
  Sheet sheet{{{"timeline"}, {"u upload, K kernel, d download"}, {"ends at", true}}};
  for (const StreamTimeline& stream : streams) {
    std::string line(columns, '.');
    for (int column = 0; column < columns; ++column) {
      const double time = (column + 0.5) * length / columns;
      for (const Span& span : stream.spans) {
        if (span.begin <= time && time < span.end)
          line[column] = std::array{'u', 'K', 'd'}.at(static_cast<std::size_t>(span.kind));
      }
    }
    sheet.rows.push_back({stream.name, line, format_seconds(stream.spans.back().end)});
  }
  return sheet_text(sheet);
}

}  // namespace gpulab
