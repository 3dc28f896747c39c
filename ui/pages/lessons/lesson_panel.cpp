#include "ui/pages/lessons/lesson_panel.hpp"

#include <QRegularExpression>

#include "compute/client/lessons/figures.hpp"
#include "compute/client/record_text.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

BarData figure_bars(const std::vector<LessonBar>& bars, const Record* record) {
  BarData data;
  for (const LessonBar& bar : bars) {
    const Quantity figure = look_up(bar.figure, record);
    BarRow& row = data.rows.emplace_back(
        BarRow{qt(with_figures(bar.label, record)), {}, missing_figure, qt(bar_text(bar, record))});
    const Ink colour = !figure.on_gpu ? Ink::Cpu : figure.with_transfers ? Ink::GpuWithTransfers : Ink::Gpu;
    if (data.title.isEmpty()) data.title = qt(figure.measure);
    // A figure of another kind has no place on this axis.
    row.absent = qt(figure.text);
    if (figure.measure.empty() || qt(figure.measure) != data.title || !(*figure.number > 0)) continue;
    Interval value{*figure.number, *figure.number, *figure.number};
    if (figure.time) value = static_cast<const Interval&>(*figure.time);
    row.bars.push_back({value, colour, qt(figure.text)});
    if (figure.time) continue;
    data.unit = BarData::Unit::Count;
    data.linear = true;
  }
  return data;
}

}  // namespace

LessonPanel::LessonPanel(const Models& models) : player_(models.player), code_(new CodeSlide(models.client)) {
  set_look(next_, Look::Primary);
  bars_card_->installEventFilter(this);
  bars_card_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  set_type(bars_, Type::Title);
  QHBoxLayout* top = hbox({{title_, 1}, stamp_, buttons_});
  top->setAlignment(stamp_, Qt::AlignVCenter);
  setLayout(vbox({top, {body_, 1}}, no_margins));
  connect(back_, &QPushButton::clicked, &player_, &LessonPlayer::back);
  connect(next_, &QPushButton::clicked, &player_, &LessonPlayer::next);
  connect(close_, &QPushButton::clicked, &player_, &LessonPlayer::close);
  connect(&player_, &LessonPlayer::changed, this, &LessonPanel::refresh);
  connect(&models.client, &Client::ready, this, &LessonPanel::refresh);
  connect(edit_, &QPushButton::clicked, &models.commands, &Commands::edit_lesson);
  connect(slides_, &QPushButton::clicked, &models.commands, &Commands::export_slides);
  hide();
}

bool LessonPanel::shows_view() const {
  return player_.is_open() && !player_.is_aside() && player_.results() && player_.step().view != "text" &&
         (player_.revealed() || player_.step().view_first);
}

bool LessonPanel::wants_page() const {
  return shows_view() && !player_.step().page().empty();
}

void LessonPanel::changeEvent(QEvent* event) {
  // The margins follow the font, which grows for presenting.
  if (event->type() == QEvent::FontChange)
    QMetaObject::invokeMethod(this, &LessonPanel::refresh, Qt::QueuedConnection);
  QWidget::changeEvent(event);
}

bool LessonPanel::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize)
    bars_->offer_height(bars_card_->height() - card_margins.top() - card_margins.bottom());
  return QWidget::eventFilter(watched, event);
}

void LessonPanel::refresh() {
  setVisible(player_.is_open() && !player_.is_aside());
  if (isHidden()) return;
  const LessonStep& step = player_.step();
  const RecordPtr results = step.needs_results() ? player_.results() : nullptr;
  // A line must not break between a number and its unit.
  static const QRegularExpression gap("(?<=\\d) (?=([nµm]?s|[KMGT]i?B|[GT]FLOP)\\b)",
                                      QRegularExpression::UseUnicodePropertiesOption);
  const auto filled = [&](const std::string& text) {
    return qt(with_figures(text, results.get())).replace(gap, QString(QChar::Nbsp));
  };
  const bool answered = player_.revealed() && player_.ready();
  title_->setText(qt(player_.lesson().title) +
                  QString("  ·  step %1 of %2").arg(player_.index() + 1).arg(player_.lesson().steps.size()));
  QString stamp = results ? stamp_of(*results) : "";
  if (stamp.isEmpty() && results && results->is_simulated()) stamp = "In the simulator";
  if (const std::string disturbance = player_.disturbance(); results && !disturbance.empty())
    stamp = qt_format("{} while {}", stamp.isEmpty() ? "Timed" : stamp, disturbance);
  set_or_hide(stamp_, stamp);
  back_->setEnabled((player_.revealed() && step.has_reveal()) || player_.index() > 0);
  next_->setEnabled(!player_.at_end() || !player_.ready());
  next_->setText(player_.revealed() ? "Next" : "Reveal");

  set_or_hide(text_, answered && !step.answer.empty() && shows_view() ? "" : filled(step.text));
  set_or_hide(question_, filled(step.question));
  set_or_hide(answer_, answered ? filled(step.answer) : "");
  answer_card_->setVisible(!answer_->isHidden());
  const bool alone = !shows_view();
  const bool zoomed = window()->isFullScreen();
  // Code and bars leave room for larger words than a page does.
  const Type words = alone                                                 ? Type::Headline
                     : zoomed && step.view != "code" && !step.shows_bars() ? Type::Body
                                                                           : Type::Title;
  set_type(text_, words);
  set_type(question_, alone ? Type::Headline : Type::Title, true);
  set_type(answer_, words);
  for (QPushButton* button : {edit_, slides_}) button->setVisible(!zoomed);
  const int margin = alone ? 3 * fontMetrics().height() : 0;
  for (QLabel* label : {text_, question_, status_})
    label->setContentsMargins(margin, margin / 4, margin, margin / 4);
  const QString problem =
      player_.problem().isEmpty() && player_.index() == 0 && !player_.lesson().unused_keys.empty()
          ? capitalized(qt(join(player_.lesson().unused_keys, ". "))) + "."
          : player_.problem();
  set_or_hide(status_, !problem.isEmpty() ? problem : player_.ready() ? "" : "Measuring…");
  status_->setForegroundRole(problem.isEmpty() ? muted_role : error_role);
  bars_card_->setVisible(bars() != nullptr);
  if (bars() != nullptr)
    bars_->show_bars(step.view == "bars" ? figure_bars(step.bars, results.get())
                                         : timeline_bars(results->run()));
  code_->setVisible(shows_view() && step.shows_code());
  if (!code_->isHidden()) code_->show_step(step, results->run(), answered);
  layout_->setStretch(0, alone ? 2 : 0);
  layout_->setStretchFactor(bars_card_, 1);
  layout_->setStretch(layout_->count() - 1, alone ? 3 : 0);
}

}  // namespace gpulab
