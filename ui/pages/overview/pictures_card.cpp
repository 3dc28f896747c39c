#include "ui/pages/overview/pictures_card.hpp"

#include <QGridLayout>
#include "compute/core/text.hpp"
#include "ui/pages/differences/run_subject.hpp"

namespace gpulab {
namespace {

constexpr int lowest_picture = 112;

bool is_from_gpu(const Record& record, const Source& source) {
  const Measurement* m = find_by(record.run().measurements, &Measurement::key, source.key);
  return source.key == recorded_source || (m != nullptr && m->on_gpu());
}

}  // namespace

PicturesCard::PicturesCard() : Card(new QVBoxLayout, {2 * space - 2, space + 2, 2 * space - 2, space / 2}) {
  auto* grid = new QGridLayout;
  grid->setVerticalSpacing(2);
  grid->setHorizontalSpacing(space);
  for (int column = 0; QLabel* title : {unwrapped(heading({}, "Before")), after_title_, map_title_}) {
    PictureView* view = views_.at(column);
    view->setAttribute(Qt::WA_TransparentForMouseEvents);
    view->setFocusPolicy(Qt::NoFocus);
    title->setIndent(2);
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    grid->addWidget(title, 0, column);
    grid->addWidget(view, 1, column, Qt::AlignLeft);
    grid->setColumnStretch(column++, 1);
  }
  dynamic_cast<QVBoxLayout&>(*layout()).addLayout(vbox(
      {grid, hbox({caption_, inspect_, {nullptr, 1}, legend_}, QMargins(2, 0, 0, 0), space)}, no_margins, 0));
  connect(inspect_, &QPushButton::clicked, this, [this] {
    if (shown_)
      emit inspect_requested(comparison()->choice.left,
                             shown_->other != nullptr ? shown_->other->key : comparison()->choice.right);
  });
  connect(&job_, &LatestJob::failed, caption_, &QLabel::setText);
}

void PicturesCard::clear(bool awaited) {
  job_.cancel();
  record_.reset();
  shown_.reset();
  for (PictureView* view : views_) view->show_picture({});
  caption_->setText(awaited ? "Drawing the pictures…" : "");
  inspect_->hide();
  legend_->hide();
}

void PicturesCard::fit(QSize room) {
  const QSize picture = shown_ ? viewport_.picture_size() : QSize(3, 2);
  const int frame = contentsMargins().top() + 2 * fontMetrics().height() + 4 * space - 4;
  const QSize cell((room.width() - 6 * space + 4) / 3 - 4,
                   std::max(room.height() - frame - 4, scaled(lowest_picture)));
  const QSize size = picture.scaled(cell.expandedTo({1, 1}), Qt::KeepAspectRatio)
                         .expandedTo({scaled(lowest_picture) / 2, scaled(lowest_picture) / 2});
  for (PictureView* view : views_) view->setFixedSize(size + QSize(4, 4));
}

void PicturesCard::show_record(const RecordPtr& record, const WorkloadInfo& workload, bool live) {
  if (std::exchange(record_, record) == record && (job_.busy() || (shown_ && shown_->record == record)))
    return;
  const auto subject = std::make_shared<const Subject>(
      subject_of_run(*record, workload, held_outputs(*record, workload).at(0), true));
  const auto work = [=](const std::stop_token& stop) { return compare(record, subject, live, stop); };
  const auto done = [this](Compared result) { show_compared(std::move(result)); };
  live ? job_.follow(work, done) : job_.replace(work, done);
}

PicturesCard::Compared PicturesCard::compare(const RecordPtr& record,
                                             const std::shared_ptr<const Subject>& subject, bool live,
                                             const std::stop_token& stop) {
  Compared result{record,
                  compare_sources(subject,
                                  {.left = subject->left,
                                   .right = subject->right,
                                   .map = {.spread = Spread::FaultsBright},
                                   .seek_difference = true},
                                  {}, stop),
                  {},
                  {}};
  const Source& left = result.comparison.left_source();
  const Source& right = result.comparison.right_source();
  Errors errors = measure_errors(result.comparison.pair(), {}, stop);
  if (!live) errors = judged(errors, *subject, left, right, stop);
  const std::optional<Finding> finding = finding_of(errors, left.check, right.check);
  const std::string reading =
      !finding
          ? ""
          : std::array{"", "rounding", "lower precision", "a known limit", "maybe a fault", "a fault"}.at(
                static_cast<std::size_t>(finding->reading));
  const QString pair = qt_format("{}{} against {}", record->is_preview() ? "Preview of " : "", left.title(),
                                 right.key == recorded_source ? "the recorded GPU" : right.title());
  if (&left == &right) {
    result.caption = "There is only one result. Tick a second variant to compare them.";
  } else if (errors.differing == 0) {
    result.caption = pair + ": identical.";
    result.agreement = "the results are identical";
    result.other = nearest_that_differs(*subject, left, stop);
  } else {
    result.caption = qt_format(
        "{}: {} of the values differ{}{}.", pair,
        format_percent(static_cast<double>(errors.differing) / static_cast<double>(errors.compared)),
        reading.empty() ? "" : ", by ", reading);
    result.agreement = finding && finding->reading == Reading::Rounding ? "the results agree to the last bits"
                                                                        : "the results differ by " + reading;
  }
  return result;
}

void PicturesCard::show_compared(Compared result) {
  const Comparison& shown = shown_.emplace(std::move(result)).comparison;
  const Record& record = *shown_->record;
  const bool on_gpu = is_from_gpu(record, shown.right_source());
  const bool recorded = shown.choice.right == recorded_source;
  const auto is_simulated = [&](const Source& source) {
    const Measurement* m = find_by(record.run().measurements, &Measurement::key, source.key);
    return m != nullptr && m->device.is_simulator();
  };
  const bool simulated = is_simulated(shown.right_source());
  viewport_.set_picture_size({shown.layout.width, shown.layout.height});
  views_[0]->show_picture({shown.before.pyramid});
  views_[1]->show_picture({shown.right.pyramid});
  views_[2]->show_picture(
      {shown.map.pyramid, {}, shown.map.bright_box},
      shown.map.differing_pixels == 0 && shown.choice.left != shown.choice.right ? "identical" : "");
  after_title_->setText(recorded    ? "After, on " + shown.right_source().title()
                        : on_gpu    ? "After, on the GPU"
                        : simulated ? "After, in the simulator"
                                    : "After, on the CPU");
  const QString slice = shown.slice_text();
  map_title_->setText((on_gpu && !is_from_gpu(record, shown.left_source()) ? "CPU − GPU"
                       : simulated && !is_simulated(shown.left_source())   ? "CPU − simulated GPU"
                                                                           : "Difference") +
                      (slice.isEmpty() ? "" : ", " + slice));
  caption_->setText(shown_->caption);
  inspect_->setText(shown_->other != nullptr
                        ? qt_format("See “{}”, which differs ›", shown_->other->title()).replace('&', "&&")
                        : "Inspect ›");
  inspect_->show();
  legend_->show_legend(shown.legend());
  legend_->setVisible(shown.map.differing_pixels > 0);
  emit compared();
}

}  // namespace gpulab
