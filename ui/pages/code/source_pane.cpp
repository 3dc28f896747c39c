#include "ui/pages/code/source_pane.hpp"

#include <QRegularExpression>

#include "compute/analysis/headline.hpp"
#include "compute/core/text.hpp"
#include "compute/model/presets.hpp"

namespace gpulab {

SourcePane::SourcePane(QString name) : name_(std::move(name)) {
  QObject::connect(file_, &QComboBox::activated, head_, [this] { show_file(); });
}

void SourcePane::show_listing(const Listing& listing) {
  title_->setText(listing.title);
  set_or_hide(lesson_, qt(listing.lesson));
  const Measurement* m = listing.measurement;
  const bool ran = m != nullptr && m->status != Status::Unsupported;
  set_or_hide(time_, ran ? capitalized(qt(outcome_text(*m, listing.before))) : "");
  time_->setForegroundRole(ran && m->faulty() ? error_role : QPalette::WindowText);
  std::vector<std::string> lines = ran ? resources_text(*m) : std::vector<std::string>();
  resources_->setToolTip(tooltip(
      qt(join(lines, "\n") +
         "\nRegisters are for each thread, and shared memory for each block. Occupancy is the share of a "
         "multiprocessor's threads that these leave room for.")
          .trimmed()));
  constexpr std::size_t most_kernels = 3;
  if (const std::size_t count = lines.size(); count > most_kernels) {
    lines.resize(most_kernels - 1);
    lines.push_back(fmt::format("and {} more kernels", count - lines.size()));
  }
  if (!ran)
    lines = {listing.on_gpu ? "Its time, registers and occupancy come with a run on a GPU, or a recorded one."
                            : "Its time comes with a run."};
  set_or_hide(resources_, qt(join(lines, "\n")));
  if (files_ == listing.files) return;
  files_ = listing.files;
  file_->clear();
  for (const auto& [path, text] : files_) file_->addItem(qt(path).section('/', -1));
  show_file();
}

void SourcePane::show_file() {
  code_->show_text(files_.empty() ? "" : files_.at(file_->currentIndex()).second);
}

const VariantInfo* next_step(const WorkloadInfo& workload, const VariantInfo& variant) {
  return variant.step > 0 ? step_of(workload, variant.device_kind, variant.step + 1) : nullptr;
}

std::vector<std::string> files_behind(const std::string& file, const Sources& sources) {
  static const QRegularExpression include(R"re("(compute/[^"]+)")re");
  const std::string folder = file.substr(0, file.rfind('/') + 1);
  std::vector<std::string> files;
  const auto add = [&](const std::string& path) {
    if (sources.contains(path) && std::ranges::count(files, path) == 0) files.push_back(path);
  };
  add(file);
  for (std::size_t done = 0; done < files.size();) {
    for (const auto& found : include.globalMatch(qt(sources.at(files[done++])))) {
      if (found.captured(1).startsWith("compute/workloads/")) add(found.captured(1).toStdString());
    }
  }
  add(folder + "given.cuh");
  if (sources.contains(folder + "given.cuh")) add(prelude_file);
  return files;
}

std::string outcome_text(const Measurement& m, const Measurement* other) {
  if (m.status != Status::Ok) return fmt::format("{}: {}", to_string(m.status), m.reason);
  const std::string verdict = m.check ? to_string(m.check->verdict) : "not checked";
  if (!m.timed() || !m.check || m.check->verdict > Verdict::Approximate)
    return verdict + (m.check && !m.check->detail.empty() ? ": " + m.check->detail : "");
  std::string text = format_seconds(m.kernel->median);
  if (is_timed(other)) text += ", " + verdict_against(speedup(*other->kernel, *m.kernel), other->variant);
  return fmt::format("{} ({}{}){}", text, m.precision == Precision::Full ? "" : to_string(m.precision) + ", ",
                     m.check->verdict == Verdict::Rounding ? "right within rounding" : verdict,
                     m.beyond_peak.empty() ? "" : "; but " + m.beyond_peak);
}

std::vector<std::string> resources_text(const Measurement& measurement) {
  std::vector<std::string> lines;
  for (const KernelResources& kernel : measurement.resources) {
    std::vector<std::string> parts{
        format_count(kernel.registers, "register"),
        (kernel.shared_bytes > 0 ? format_bytes(kernel.shared_bytes) : "no") + " shared memory",
        "blocks of " + format_count(kernel.block_threads), format_percent(kernel.occupancy) + " occupancy"};
    if (kernel.local_bytes > 0) parts.push_back(format_bytes(kernel.local_bytes) + " local");
    lines.push_back((measurement.resources.size() > 1 ? kernel.name.substr(0, 28) + ": " : "") +
                    join(parts, ", "));
  }
  return lines;
}

}  // namespace gpulab
