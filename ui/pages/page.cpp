#include "ui/pages/page.hpp"

#include "compute/client/record_text.hpp"
#include "compute/core/text.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {

const PageInfo& page_info(PageId page) {
  using enum Place;
  static constexpr std::array<PageInfo, 14> pages{
      {{"timings", "Overview", Benchmark, "benchmark", "How long each variant takes, and why."},
       {"differences", "Differences", Differences, "differences", "Where two results differ."},
       {"scaling", "Scaling", Benchmark, "scaling", "From what size the GPU pays."},
       {"roofline", "Roofline", Benchmark, "roofline",
        "How near each variant comes to what the hardware can do."},
       {"breakdown", "Breakdown", Benchmark, "breakdown", "Where the time goes, and every sample."},
       {"code", "Code", Code, "code", "Each variant's source, and a kernel of your own."},
       {"compare", "Compare", Benchmark, "compare", "Two runs or files against each other."},
       {"suite", "Check-up", Machine, "machine", "Whether this machine is as it should be."},
       {"monitor", "Monitor", Machine, "machine", "The GPU and the CPU, now."},
       {"machine", "Devices", Machine, "machine", "This machine's devices and versions."},
       {"gallery", "Workloads", Benchmark, "benchmark", "What can be measured."},
       {"course", "Lessons", Learn, "learn", "The lessons, to follow or to present."},
       {"burn", "Burn-in", Machine, "machine", "Whether it stays right under a long, heavy load."},
       {"exercises", "Exercises", Learn, "learn", "Kernels to write yourself, checked in the simulator."}}};
  return pages.at(static_cast<std::size_t>(page));
}

void ask_to_export(QWidget* parent, const Models& models, Export chosen) {
  const QString path = ask_for_new_file(
      parent, chosen.title, qt_format("{}/{}", models.preferences.folder(), chosen.file_name), chosen.filter);
  if (!path.isEmpty()) models.files.save(path, [path, write = std::move(chosen.write)] { write(path); });
}

Page::Page(PageId id, const Models& models) : id_(id), models_(models) {
  connect(&models.selection, &Selection::changed, this, &Page::refresh_when_seen);
}

void Page::refresh_when_seen() {
  stale_ = !isVisible();
  if (!stale_) refresh();
}

void Page::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  if (stale_) refresh_when_seen();
}

Banner Page::banner() const {
  if (shown() == nullptr)
    return {{"How much faster is it, really?",
             {models_.draft.workload() != nullptr ? models_.draft.workload()->summary : "",
              models_.draft.valid() ? "press Run to find out" : ""}}};
  const Run& run = shown()->run();
  Headline answer = headline(run);
  if (shown()->part->running) {
    // Until the last variant is in, any speedup would be against a baseline that may yet be beaten.
    answer = {
        "Measuring…",
        {run.summary, "each variant is checked before it is timed", "Esc stops, and keeps what has finished"},
        {},
        {}};
  } else if (run.stopped) {
    answer.qualifiers.emplace_back("stopped early, so variants are missing: press Run for all of them");
  }
  std::vector<std::string> warnings;
  for (const Run& part : shown()->series) {
    // Scaling names all points of a sweep that other programs slowed. Here only the shown one matters.
    const bool is_elsewhere = !part.request.group.sweep.empty() && series_value(part) != series_value(run);
    const std::string warning = is_elsewhere ? faults_warning(part) : headline(part).warning;
    if (!warning.empty())
      warnings.push_back(warning + (shown()->series.size() > 1 ? " on " + series_value(part) : ""));
  }
  answer.warning = join(warnings, "; ");
  return Banner{answer, machine_of(*shown()->whole, run), stamp_of(*shown()->whole), true};
}

Exhibit Page::exhibit() const {
  Exhibit exhibit{{page_info(id_).title, devices_of(models_.client.environment())}};
  for (const Chart* chart : findChildren<Chart*>()) {
    if (chart->isVisible()) exhibit.charts.push_back(chart);
  }
  return exhibit;
}

Exhibit Page::run_exhibit() const {
  Exhibit exhibit = Page::exhibit();
  const Run& run = shown()->run();
  exhibit.caption = {qt_format("{}: {}{}", run_name(run), run.summary, incomplete()),
                     machine_of(*shown()->whole, run)};
  const QWidget* focus = window()->focusWidget();
  if (focus != nullptr && focus->inherits("QTableView") && isAncestorOf(focus)) exhibit.focused_table = 0;
  return exhibit;
}

QString Page::incomplete() const {
  const RecordPtr record = models_.selection.record();
  return !record ? "" : record->running ? " (unfinished)" : record->run().stopped ? " (stopped early)" : "";
}

}  // namespace gpulab
