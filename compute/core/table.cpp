#include "compute/core/table.hpp"

#include <algorithm>

#include "compute/core/headline.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

constexpr const char* blank = "–";

std::string interval_cell(const Timing& timing) {
  return timing.samples.size() < 2 ? "1 sample" : "±" + format_percent(timing.relative_width());
}

std::string check_cell(const Measurement& m) {
  return m.status == Status::Ok && m.check ? to_string(m.check->verdict) : to_string(m.status);
}

std::size_t characters(const std::string& utf8) {
  return static_cast<std::size_t>(std::ranges::count_if(
      utf8, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
}

std::string csv_row(const Run& run, const Measurement& m) {
  std::vector<std::string> settings;
  settings.reserve(run.parameters.values.size());
  for (const auto& [key, value] : run.parameters.values) settings.push_back(key + "=" + to_text(value));
  std::vector<std::string> cells{
      run.request.workload, join(settings, " "), m.variant, m.device, to_string(m.status), m.reason};
  std::ranges::transform(cells, cells.begin(), csv_text);
  cells.push_back(m.first_call ? format_exact(*m.first_call) : "");
  for (const auto& t : {m.kernel, m.end_to_end}) {
    cells.push_back(t ? join({format_exact(t->median), format_exact(t->low), format_exact(t->high),
                              std::to_string(t->samples.size())},
                             ",")
                      : ",,,");
  }
  cells.push_back(format_exact(m.bytes));
  cells.push_back(format_exact(m.flops));
  const auto& c = m.check;
  cells.push_back(c ? join({to_string(c->verdict), std::to_string(c->compared), std::to_string(c->differing),
                            format_exact(c->max_abs), format_exact(c->relative_l2)},
                           ",")
                    : ",,,,");
  return join(cells, ",") + "\n";
}

}  // namespace

const std::vector<Column>& table_columns() {
  static const std::vector<Column> columns{
      {"variant", "One implementation of the workload.", false},
      {"kernel", "The median time with the data already on the device.", true},
      {"interval", "The 95% confidence interval of the kernel's median.", true},
      {"end to end", "The median time from ordinary host memory and back: upload, kernel and download.",
       true},
      {"first call", "The very first run, with code loading and cold caches. It is in no median.", true},
      {"GB/s", "The bytes that the work must read and write, over the kernel's time.", true},
      {"speedup", "The baseline's kernel time over this kernel's time.", true},
      {"check",
       "Against a float64 reference: identical; rounding (within the data type's tolerance); approximate "
       "(within the bound of its lower precision); expected-failure (a known limit); or wrong.",
       false}};
  return columns;
}

const Measurement* speedup_baseline(const Run& run) {
  if (run.is_transfer) {  // The first path is the one that most programs take.
    const auto first =
        std::ranges::find_if(run.measurements, [](const auto& m) { return m.on_gpu() && m.timed(); });
    return first == run.measurements.end() ? nullptr : &*first;
  }
  const Contenders sides = contenders(run);
  const bool has_gpu =
      std::ranges::any_of(run.measurements, [](const auto& m) { return m.on_gpu() && m.timed(); });
  for (const auto* side : {has_gpu ? sides.cpu : sides.serial, sides.cpu, sides.serial}) {
    if (side != nullptr && side->timed()) return side;
  }
  return nullptr;
}

bool earns_speedup(const Measurement& measurement) {
  return measurement.timed() && measurement.check && measurement.check->verdict <= Verdict::Approximate;
}

std::vector<std::string> table_row(const Run& run, const Measurement& measurement) {
  const Measurement& m = measurement;
  const Measurement* baseline = speedup_baseline(run);
  const bool compared = baseline != nullptr && earns_speedup(m);
  return {run.label(m),
          m.timed() ? format_seconds(m.kernel->median) : blank,
          m.timed() ? interval_cell(*m.kernel) : blank,
          m.timed() ? format_seconds(m.end_to_end->median) : blank,
          m.first_call ? format_seconds(*m.first_call) : blank,
          m.timed() ? format_significant(m.bytes / m.kernel->median / 1e9) : blank,
          compared ? format_ratio(speedup(*baseline->kernel, *m.kernel).median) : blank,
          check_cell(m)};
}

std::vector<std::string> table_footnotes(const Run& run) {
  // Variants with the same thing to say share a line.
  std::vector<std::pair<std::string, std::vector<std::string>>> remarks;
  for (const auto& m : run.measurements) {
    std::vector<std::string> texts = m.notes;
    if (m.check && !m.check->detail.empty()) texts.insert(texts.begin(), m.check->detail);
    if (m.status != Status::Ok) texts.insert(texts.begin(), to_string(m.status) + ": " + m.reason);
    for (const auto& text : texts) {
      auto same = std::ranges::find_if(remarks, [&](const auto& remark) { return remark.first == text; });
      if (same == remarks.end()) same = remarks.insert(same, {text, {}});
      same->second.push_back(run.label(m));
    }
  }
  std::vector<std::string> lines;
  if (const Measurement* baseline = speedup_baseline(run)) {
    lines.push_back("Speedups in the table are kernel against kernel, with " + baseline->variant + " as 1×.");
  }
  for (const auto& [text, variants] : remarks) lines.push_back(join(variants, ", ") + " – " + text);
  return lines;
}

std::string table_text(const Run& run) {
  const auto& columns = table_columns();
  std::vector<std::vector<std::string>> rows(1);
  for (const auto& column : columns) rows[0].emplace_back(column.title);
  for (const auto& m : run.measurements) rows.push_back(table_row(run, m));
  std::vector<std::size_t> widths(columns.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters(row[i]));
  }
  std::string text;
  for (auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i].insert(columns[i].numeric ? 0 : row[i].size(), widths[i] - characters(row[i]), ' ');
    }
    text += trim(join(row, "  ")) + "\n";
  }
  return text;
}

std::string results_csv(const Results& results) {
  std::string text =
      "workload,parameters,variant,device,status,reason,first_call,kernel_median,kernel_low,kernel_high,"
      "kernel_samples,end_to_end_median,end_to_end_low,end_to_end_high,end_to_end_samples,bytes,flops,"
      "verdict,compared,differing,max_abs,relative_l2\n";
  for (const auto& run : results.runs) {
    for (const auto& m : run.measurements) text += csv_row(run, m);
  }
  return text;
}

}  // namespace gpulab
