#include "ui/pages/overview/overview_page.hpp"
#include <QScrollBar>

#include <QRegularExpression>
#include "compute/client/record_text.hpp"
#include "compute/client/recorded_output.hpp"
#include "compute/core/text.hpp"
#include "compute/model/presets.hpp"
#include "ui/pages/differences/run_subject.hpp"

namespace gpulab {

namespace {

// Enough for seven variants. It is fixed, so that the pictures keep their size as the results come in.
constexpr int least_results_height = 282;

/// With the variants' titles in place of their ids, as the chart beside them has.
std::vector<Reason> titled_reasons(const Record& record) {
  const Run& run = record.run();
  std::vector<Reason> why = reasons(run, record.environment);
  for (const Measurement& m : run.measurements) {
    const QRegularExpression id(QRegularExpression::escape(qt(run.label(m))) + "(?![\\w@-])");
    for (Reason& reason : why)
      reason.sentence =
          qt(reason.sentence).replace(id, qt_format("“{}”", variant_title(run, m))).toStdString();
  }
  return why;
}

}  // namespace

OverviewPage::OverviewPage(const Models& models) : Page(PageId::Overview, models) {
  setLayout(vbox({scroll_}, no_margins));
  scroll_->viewport()->installEventFilter(this);
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  ignore_passing_wheel(stage_variant_);
  Selection& selection = models.selection;
  connect(stage_variant_, &QComboBox::activated, this, &OverviewPage::show_chosen_stages);
  connect(all_figures_, &QPushButton::clicked, this,
          [this] { scroll_->verticalScrollBar()->setValue(figures_->y() - scroll_->height() / 4); });
  connect(recorded_, &QPushButton::clicked, this, [&models] {
    emit models.commands.show_recorded_workload(models.selection.record()->run().request.workload);
  });
  connect(break_even_, &QPushButton::clicked, this, [&selection] { selection.turn_to(PageId::Scaling); });
  connect(differences_, &QPushButton::clicked, this,
          [&selection] { selection.turn_to(PageId::Differences); });
  connect(pictures_, &PicturesCard::inspect_requested, this,
          [&selection](const std::string& left, const std::string& right) {
            emit selection.sides_chosen(left, right);
            selection.turn_to(PageId::Differences);
          });
  connect(pictures_, &PicturesCard::compared, this, [this] {
    fit();
    emit banner_changed();
  });
  connect(&models.draft, &Draft::checked, this, [this] {
    if (shown() == nullptr) refresh_when_seen();
  });
  for (const auto signal : {&LivePreview::outdated, &LivePreview::changed})
    connect(&models.preview, signal, this, [this] { isVisible() ? show_pictures() : refresh_when_seen(); });
  connect(&models.queue, &RunQueue::timing_began, pictures_, &PicturesCard::stop);
  connect(&models.queue, &RunQueue::busy_changed, this, [this] {
    if (isVisible() && !this->models().queue.running()) show_pictures();
  });
}

Banner OverviewPage::banner() const {
  Banner above = Page::banner();
  if (shown() == nullptr || shown()->part->running || pictures_->isHidden()) return above;
  // The run's own pair may be identical where the map's is not.
  const Run& run = shown()->run();
  auto& qualifiers = above.answer.qualifiers;
  const auto place = qualifiers.end() - (run.stopped ? 1 : 0);
  qualifiers.insert(run.pair ? qualifiers.erase(place - 1) : place,
                    pictures_->record() == shown()->part ? pictures_->agreement() : "");
  return above;
}

void OverviewPage::set_style(Style style) {
  style_ = style;

  refresh_when_seen();
}

Exhibit OverviewPage::exhibit() const {
  if (shown() == nullptr) return Page::exhibit();
  const Run& run = shown()->run();
  Exhibit exhibit = run_exhibit();
  exhibit.tables = {{"Timings", run_sheet(run)}};
  if (shown()->series.size() == 1 || is_sweep(shown()->series)) return exhibit;
  exhibit.caption.subject = series_name(run) + incomplete();
  exhibit.tables[0].title += " of " + qt(run.summary);
  exhibit.tables.push_back({"The whole series", series_sheet(shown()->series)});
  return exhibit;
}

void OverviewPage::refresh() {
  const RecordPtr record = models().selection.part();
  const Draft& draft = models().draft;
  empty_->setVisible(!record);
  results_->setVisible(record != nullptr);
  why_->setVisible(style_ != Style::Lesson);
  if (record) {
    show_times(*record);
    show_why(*record);
    figures_->show_run(*record);
  } else if (draft.workload() != nullptr) {
    const bool stranded = is_stranded(draft.preset(), *draft.workload(), draft.request());
    empty_->say(qt_format("{}\n{}",
                          draft.files().empty() && draft.request().settings.empty()
                              ? draft.preset().summary
                              : draft.workload()->summary,
                          stranded ? "It needs a GPU. File, Connect to… reaches one on another machine."
                                   : "Press Run, and each variant's time and speedup will appear here."));
  }

  show_stages();
  show_pictures();
  emit banner_changed();
}

void OverviewPage::show_pictures() {
  LivePreview& preview = models().preview;
  const Draft& draft = models().draft;
  const RecordPtr record = preview.record() ? preview.record() : models().selection.part();
  const WorkloadInfo* workload =
      record ? find_by(models().client.workloads(), &WorkloadInfo::id, record->run().request.workload)
             : draft.workload();
  const bool wanted = workload != nullptr && has_pictures(*workload) && style_ != Style::Lesson;
  const bool held = wanted && record && !held_outputs(*record, *workload).empty();
  const bool coming = wanted && (!record || (record->running && record->run().request.delivery.send_tensors));
  if (wanted)
    preview.update(
        {held ? paired_variants(*record, held_outputs(*record, *workload)[0]) : std::vector<std::string>(),
         true});
  if (held && !record->running && !models().queue.timing()) {
    if (!record->is_preview() && pictures_->record() != record &&
        !(pictures_->record() && pictures_->record()->run().parameters == record->run().parameters))
      pictures_->clear();
    pictures_->show_record(record, *workload, preview.partial());
  } else if (!coming || !pictures_->record() || !draft.computes(pictures_->record()->run().request)) {
    pictures_->clear(record || draft.valid());
  }
  bins_->show_record(style_ != Style::Lesson ? record.get() : nullptr, workload);
  pictures_->setVisible(held || coming);
  figures_->setVisible(shown() != nullptr && style_ == Style::Desk);
  differences_->setVisible(pictures_->isHidden() && record && !record->run().is_transfer);
  fit();
}

void OverviewPage::show_times(const Record& record) {
  const Series& series = shown()->series;
  // A lesson's answer has speedups of its own, over whichever baseline its question names.
  const bool with_speedups = style_ != Style::Lesson;
  times_->show_bars(
      series.size() > 1 && !is_sweep(series)
          ? series_bars(series)
          : time_bars(record.run(), record.running ? record.state.jobs : std::vector<Job>(), with_speedups));
}

void OverviewPage::show_why(const Record& record) {
  const Run& run = record.run();
  std::vector<Reason> why = record.running ? std::vector<Reason>() : titled_reasons(record);
  const WorkloadInfo* workload =
      find_by(models().client.workloads(), &WorkloadInfo::id, run.request.workload);
  const RecordedOutput* gpu = workload != nullptr && !record.running
                                  ? recorded_output(record, workload->outputs.at(0).name)
                                  : nullptr;
  if (gpu != nullptr)
    why.insert(
        why.begin() + (why.empty() ? 0 : 1),
        {"No GPU was timed here", fmt::format("On an {}, the same work took {}, without its transfers.",
                                              gpu->card, format_seconds(gpu->seconds))});
  for (const Measurement& m : run.measurements) {
    if (m.check && m.check->verdict == Verdict::ExpectedFailure)
      why.insert(why.begin(), {variant_title(run, m) + " is past a known limit",
                               capitalized(qt(m.check->detail)).toStdString() + "."});
  }
  for (const Measurement& m : run.measurements) {
    if (m.faulty())
      why.insert(why.begin(), {variant_title(run, m) + (m.status == Status::Failed ? " failed" : " is wrong"),
                               m.status == Status::Failed ? m.reason : m.check->detail});
  }
  if (why.empty() && !record.running && !run.measurements.empty() &&
      std::ranges::none_of(run.measurements, &Measurement::checked))
    why.push_back(
        {"No variant gave a result",
         fmt::format("“{}”: {}.", variant_title(run, run.measurements[0]), run.measurements[0].reason)});
  if (why.empty() && !record.running && record.is_simulated())
    why.push_back(
        {"It ran in the simulator",
         "That checks a kernel, and does not time it. Code, Look inside shows what its accesses cost."});
  if (why.empty())
    why.push_back(record.running
                      ? Reason{"Still measuring", "The reasons come when the last variant is in."}
                      : Reason{"Nothing got in the way",
                               "Roofline shows how near each variant comes to what its hardware can do."});
  why_->show_reasons(why);
  const bool has_gpu =
      std::ranges::any_of(run.measurements, [](const Measurement& m) { return m.on_gpu() && m.timed(); });
  recorded_->setVisible(!has_gpu && !record.running && models().client.environment().gpus.empty());
  break_even_->setVisible(has_gpu && !run.is_transfer);
}

void OverviewPage::show_stages() {
  const bool wanted = shown() != nullptr && style_ == Style::Desk;
  timeline_chart_->show_bars(wanted ? timeline_bars(shown()->run()) : BarData());
  timeline_->setHidden(timeline_chart_->bars().rows.empty());
  const auto featured = wanted ? featured_stages(shown()->run()) : std::vector<const Measurement*>();
  stages_->setVisible(!featured.empty());
  if (featured.empty()) return;
  stage_variant_->clear();
  for (const Measurement& m : shown()->run().measurements) {
    if (m.timed() && !m.stages.empty()) stage_variant_->addItem(qt(shown()->run().label(m)), qt(m.key()));
  }
  stage_variant_->setCurrentIndex(stage_variant_->findData(qt(featured.back()->key())));
  show_chosen_stages();
}

void OverviewPage::show_chosen_stages() {
  const Run& run = shown()->run();
  const std::string key = stage_variant_->currentData().toString().toStdString();
  stage_chart_->show_bars(stage_bars(run, *find_by(run.measurements, &Measurement::key, key)));
}

bool OverviewPage::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize) fit();
  return Page::eventFilter(watched, event);
}

void OverviewPage::fit() {
  const int gap = scroll_->widget()->layout()->spacing();
  const int frame = card_margins.top() + card_margins.bottom();
  int room = scroll_->viewport()->height();
  if (!pictures_->isHidden()) {
    pictures_->fit({scroll_->viewport()->width(), room - gap - scaled(least_results_height)});
    pictures_->layout()->invalidate();
    room -= pictures_->sizeHint().height() + gap;
  }
  if (!bins_->isHidden()) room -= bins_->sizeHint().height() + gap;
  // The figures take what room is left.
  if (!timeline_->isHidden()) room -= timeline_->sizeHint().height() + gap;
  results_->setMinimumHeight(std::min(std::max(room, 0), scaled(least_results_height + 40)));
  times_->offer_height(std::max(room - frame - (stages_->isHidden() ? 0 : scaled(120)), 1));
}

}  // namespace gpulab
