#include "ui/results_area.hpp"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QPushButton>
#include <QTabWidget>
#include <QVBoxLayout>

#include "compute/core/selection.hpp"
#include "compute/core/text.hpp"
#include "ui/inspector/differences_page.hpp"
#include "ui/panels/headline_panel.hpp"
#include "ui/panels/machine_page.hpp"
#include "ui/panels/monitor_page.hpp"
#include "ui/panels/notice.hpp"
#include "ui/panels/request_form.hpp"
#include "ui/panels/timings_page.hpp"
#include "ui/text.hpp"

namespace gpulab {

ResultsArea::ResultsArea(Lab& lab, const RequestForm& form)
    : lab_(lab),
      form_(form),
      no_gpu_(new Notice("no_gpu", false)),
      error_(new Notice("error", true)),
      headline_(new HeadlinePanel),
      tabs_(new QTabWidget),
      parts_(new QComboBox),
      save_output_(new QPushButton("Save output")),
      timings_(new TimingsPage),
      differences_(new DifferencesPage(lab)),
      monitor_(new MonitorPage(lab.monitor())),
      machine_(new MachinePage(lab.client(), lab.monitor())) {
  tabs_->setObjectName("tabs");
  tabs_->addTab(timings_, "Timings");
  tabs_->addTab(differences_, "Differences");
  tabs_->addTab(monitor_, "Monitor");
  tabs_->addTab(machine_, "Machine");
  tabs_->setCornerWidget(make_corner());
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(2, 6, 2, 0);
  layout->setSpacing(4);
  layout->addWidget(no_gpu_);
  layout->addWidget(error_);
  layout->addWidget(headline_);
  layout->addWidget(tabs_, 1);

  connect(&form, &RequestForm::built, this, [this] {
    const Environment& environment = lab_.client().environment();
    if (environment.gpus.empty()) no_gpu_->say("Running on the CPU: " + qt(environment.no_gpu_reason) + ".");
  });
  connect(&form, &RequestForm::checked, this, &ResultsArea::follow_active_gpu);
  connect(&form, &RequestForm::checked, this, &ResultsArea::on_form_checked);
  connect(&lab, &Lab::previewed, this, &ResultsArea::on_previewed);
  connect(tabs_, &QTabWidget::currentChanged, this, &ResultsArea::refresh_differences);
  connect(tabs_, &QTabWidget::currentChanged, this, &ResultsArea::show_headline);
  connect(differences_, &DifferencesPage::failed, this, &ResultsArea::show_error);
}

QWidget* ResultsArea::make_corner() {
  parts_->setObjectName("part");
  parts_->setAccessibleName("Run of the series");
  parts_->setToolTip(tooltip("The run of the series that the headline and the table are about."));
  parts_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  parts_->hide();
  connect(parts_, &QComboBox::activated, this, &ResultsArea::show_part);
  save_output_->setObjectName("save_output");
  save_output_->setToolTip(
      tooltip(qt("Save one variant's result as a .npy file. The window keeps pictures, and up to " +
                 format_bytes(RequestForm::most_output_bytes) +
                 " of a run's other results. Past that, the variant runs once more.")));
  save_output_->setMinimumWidth(fontMetrics().horizontalAdvance(save_output_->text()) + 40);
  save_output_->setEnabled(false);
  auto* corner = new QWidget;
  auto* layout = new QHBoxLayout(corner);
  layout->setContentsMargins(0, 0, 0, 1);
  layout->addWidget(parts_);
  layout->addWidget(save_output_);
  return corner;
}

void ResultsArea::set_output_menu(QMenu* menu) {
  save_output_->setMenu(menu);
}

void ResultsArea::show_record(const RecordPtr& record) {
  whole_ = record;
  parts_->clear();
  for (const Run& run : record->runs()) parts_->addItem(qt(run.request.series_key + " " + series_value(run)));
  parts_->setCurrentIndex(parts_->count() - 1);
  parts_->setVisible(parts_->count() > 1);
  parts_->setEnabled(!record->running);
  save_output_->setEnabled(!record->running);
  show_part();
}

void ResultsArea::show_part() {
  leave_files();
  record_ = whole_;
  if (parts_->currentIndex() < std::ssize(whole_->earlier)) {
    auto part = std::make_shared<Record>(
        Record{.state = {}, .environment = whole_->environment, .origin = whole_->origin});
    part->state.run = whole_->earlier[parts_->currentIndex()];
    record_ = part;
  }
  headline_->show_record(*record_, whole_->runs());
  timings_->show_record(record_, whole_->runs());
  differences_stale_ = true;
  refresh_differences();
}

void ResultsArea::show_files(const Subject& files) {
  shows_files_ = true;
  differences_stale_ = false;
  differences_->show_files(files);
  show_tab(Tab::Differences);
  show_headline();
}

void ResultsArea::leave_files() {
  if (std::exchange(shows_files_, false)) differences_stale_ = true;
  show_headline();
}

void ResultsArea::show_headline() {
  headline_->setVisible(!shows_files_ || !on_differences());  // It is about a run, and not about the files.
}

void ResultsArea::show_error(const QString& text) {
  error_->say(text);
}

void ResultsArea::show_tab(Tab tab) {
  tabs_->setCurrentIndex(static_cast<int>(tab));
}

bool ResultsArea::on_differences() const {
  return tabs_->currentWidget() == differences_;
}

void ResultsArea::follow_active_gpu() {
  if (std::exchange(active_gpu_, form_.active_gpu()) == form_.active_gpu()) return;
  machine_->show_active(active_gpu_);
  if (!active_gpu_.empty()) monitor_->show_device(active_gpu_);
}

void ResultsArea::on_form_checked(bool live) {
  if (form_.workload() == nullptr) return;
  const WorkloadInfo& workload = form_.workload()->info();
  timings_->show_intent(qt(workload.summary + "\n" + form_.workload()->preset().summary),
                        has_pictures(workload));
  if (live && on_differences()) leave_files();
  if (shows_files_) return;
  if (!has_pictures(workload) && !record_) preview_form();
  if (!has_pictures(workload) || !form_.valid() || lab_.running()) return;
  Request request = form_.request();
  const InputFiles& files = form_.workload()->files();
  if (on_differences()) {
    if (live || !record_) lab_.preview(request, files, differences_->shown_variants());
  } else if (!record_) {
    // Only the input is wanted, for the empty Timings tab. The GPU stays untouched until Run.
    const auto& variants = workload.variants;
    const auto quick = std::ranges::find_if(
        variants, [](const auto& v) { return !v.on_gpu() && !v.serial && v.unavailable.empty(); });
    if (quick == variants.end()) return;
    request.devices = {"cpu"};
    request.variants = {quick->id};
    request.run_slow = false;
    differences_stale_ = true;
    lab_.preview(request, files);
  }
}

void ResultsArea::on_previewed(const RecordPtr& preview, bool partial) {
  if (!record_ && preview->run().request.workload != form_.workload()->info().id) return;
  if (on_differences() && !shows_files_) differences_->show_record(preview, partial);
  const auto inputs = preview->state.tensors.find(input_source);
  if (partial || inputs == preview->state.tensors.end()) return;
  for (const auto& input : form_.workload()->info().inputs) {
    if (input.picture && inputs->second.contains(input.name))
      timings_->show_input(inputs->second.at(input.name).slice(0));
  }
}

void ResultsArea::preview_form() {
  if (form_.workload() != nullptr && !has_pictures(form_.workload()->info())) {
    differences_->show_message(
        "How the results differ from each other and from the reference will appear here.\n"
        "Press Run, or drop two .npy files on the window.");
  } else if (form_.valid()) {
    lab_.preview(form_.request(), form_.workload()->files());
  }
}

void ResultsArea::refresh_differences() {
  // Comparing uses the CPU, so it waits until nothing is being timed and someone is looking.
  if (!on_differences() || !std::exchange(differences_stale_, false)) return;
  if (!record_) {
    preview_form();
  } else if (record_->running) {
    differences_->show_message(
        "The differences will appear when the run is over,\nso that comparing does not disturb the timing.");
  } else {
    differences_->show_record(record_);
  }
}

QString ResultsArea::copy() {
  if (tabs_->currentWidget() == timings_) return timings_->copy();
  if (tabs_->currentWidget() == machine_) {
    machine_->copy();
    return "the machine's report";
  }
  if (tabs_->currentWidget() == monitor_) {
    QApplication::clipboard()->setPixmap(monitor_->grab());
    return "the monitor";
  }
  if (differences_->comparison() == nullptr) return {};
  QApplication::clipboard()->setPixmap(differences_->grab());
  return "the comparison";
}

}  // namespace gpulab
