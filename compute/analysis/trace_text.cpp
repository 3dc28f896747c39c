#include "compute/analysis/trace_text.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "compute/core/lookup.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

std::string ratio_text(std::int64_t above, std::int64_t below) {
  if (below == 0) return "–";
  return fmt::format("{:g}", std::round(10 * static_cast<double>(above) / static_cast<double>(below)) / 10);
}

/// The warp that is drawn beneath such a figure is the costliest, and so differs from it.
const char* mean_mark(std::int64_t cost, std::int64_t count) {
  return cost % count == 0 ? "" : "avg. ";
}

std::vector<std::string> counts_row(const std::string& first, const AccessCounts& counts,
                                    const std::string& last) {
  const auto count = [](std::int64_t value, bool applies) { return applies ? format_count(value) : "–"; };
  const bool global = counts.global_requests() > 0;
  const bool shared = counts.shared_wavefronts > 0;
  const std::int64_t atomics = counts.global_atomics + counts.shared_atomics;
  return {first,
          count(counts.global_requests(), global),
          count(counts.global_sectors(), global),
          ratio_text(counts.global_sectors(), counts.global_requests()),
          count(counts.shared_wavefronts, shared),
          count(counts.shared_wavefronts - counts.shared_wavefronts_ideal, shared),
          count(atomics, atomics > 0),
          last};
}

}  // namespace

std::string line_summary(const AccessCounts& counts) {
  std::vector<std::string> parts;
  if (const std::string sectors = ratio_text(counts.global_sectors(), counts.global_requests());
      counts.global_requests() > 0)
    parts.push_back(fmt::format("{}{} sector{} a request",
                                mean_mark(counts.global_sectors(), counts.global_requests()), sectors,
                                sectors == "1" ? "" : "s"));
  if (counts.shared_wavefronts > counts.shared_wavefronts_ideal) {
    parts.push_back(mean_mark(counts.shared_wavefronts, counts.shared_wavefronts_ideal) +
                    ratio_text(counts.shared_wavefronts, counts.shared_wavefronts_ideal) +
                    "-way bank conflicts");
  } else if (counts.shared_wavefronts > 0) {
    parts.emplace_back("no bank conflicts");
  }
  if (counts.global_atomics > 0) parts.push_back(format_count(counts.global_atomics, "global atomic"));
  if (counts.shared_atomics > 0) parts.push_back(format_count(counts.shared_atomics, "shared atomic"));
  return join(parts, ", ");
}

bool is_wasteful(const LineTrace& line) {
  return std::ranges::any_of(line.samples, [](const WarpAccess& access) {
    return access.cost >= 2 * access.least_cost && (access.shared || access.cost > 2);
  });
}

const LineTrace* costliest_line(const Trace& trace) {
  const auto waste_of = [](const LineTrace& line) {
    double most = 0;
    for (const WarpAccess& access : line.samples)
      most = std::max(most, static_cast<double>(access.cost) / std::max(access.least_cost, 1));
    return most;
  };
  return trace.lines.empty() ? nullptr : &*std::ranges::max_element(trace.lines, {}, waste_of);
}

const WarpAccess& worst_access(const LineTrace& line) {
  return *std::ranges::max_element(line.samples, {}, [](const WarpAccess& one) {
    return std::pair(one.cost - one.least_cost, one.shared);
  });
}

std::vector<Diagnostic> fault_marks(const Trace& trace) {
  return map_to(trace.faults, [](const KernelFault& fault) { return Diagnostic{fault.line, true, {}}; });
}

std::string access_title(const WarpAccess& access) {
  return fmt::format("{} {} {}", access.warp, access.store ? "stores to" : "loads", access.buffer);
}

std::string access_reading(const WarpAccess& access) {
  const std::int64_t lanes =
      std::ranges::count_if(access.offsets, [](std::int64_t offset) { return offset >= 0; });
  if (access.shared) {
    if (access.cost <= access.least_cost && access.cost > 1)
      return fmt::format(
          "Values of {} bytes need more words than there are banks, so it takes {}. That is no conflict.",
          access.bytes, format_count(access.cost, "wavefront"));
    if (access.cost <= access.least_cost)
      return fmt::format("No two lanes need different words of one bank, so it takes {}.",
                         format_count(access.cost, "wavefront"));
    return fmt::format(
        "A bank serves one word at a time, so the lanes queue: it takes {}, where {} would do.",
        format_count(access.cost, "wavefront"), access.least_cost);
  }
  const std::string cost = fmt::format("{} with {} each {} {} of 32 bytes", format_count(lanes, "lane"),
                                       format_count(access.bytes, "byte"), lanes == 1 ? "touches" : "touch",
                                       format_count(access.cost, "sector"));
  return access.cost <= access.least_cost
             ? cost + ", the fewest possible: it is coalesced."
             : fmt::format("{}, where {} would do. This request does not use the rest of each sector.", cost,
                           access.least_cost);
}

Sheet trace_sheet(const Trace& trace, const std::string& source) {
  constexpr std::size_t longest_line = 60;
  const std::vector<std::string> lines = split(source, "\n");
  Sheet sheet{{{"line", true},
               {"requests", true},
               {"sectors", true},
               {"each", true},
               {"wavefronts", true},
               {"conflicts", true},
               {"atomics", true},
               {"source"}}};
  for (const LineTrace& line : trace.lines) {
    const std::string text = line.line > 0 && line.line <= std::ssize(lines) ? lines[line.line - 1] : "";
    sheet.rows.push_back(
        counts_row(std::to_string(line.line), line.counts,
                   text.size() > longest_line ? text.substr(0, longest_line - 3) + "..." : text));
  }
  sheet.rows.push_back(counts_row("all", trace.totals, ""));
  return sheet;
}

}  // namespace gpulab
