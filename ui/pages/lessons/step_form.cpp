#include "ui/pages/lessons/step_form.hpp"

#include <QScopedValueRollback>

#include "compute/analysis/timeline.hpp"
#include "compute/client/lessons/figures.hpp"
#include "compute/core/text.hpp"
#include "ui/widgets/dialogs.hpp"

namespace gpulab {

StepForm::StepForm() {
  insert_->setMenu(figures_);
  insert_->setAutoDefault(false);
  lines_->setPlaceholderText("all");
  highlight_->setPlaceholderText("none");
  bars_->setDragDropMode(QAbstractItemView::InternalMove);
  form_->setContentsMargins({});
  form_->addRow("Te&xt", text_);
  form_->addRow("&Question", question_);
  form_->addRow("View", hbox({view_, variant_, against_, box_spacer}));
  form_->addRow(QString(), view_first_);
  form_->addRow("Lines", code_row_);
  form_->addRow("&Bars", bars_);
  form_->addRow("&Answer", answer_);
  form_->addRow(QString(), hbox({insert_, box_spacer}));
  setLayout(form_);
  for (QPlainTextEdit* field : {text_, answer_}) {
    field->setTabChangesFocus(true);
    connect(field, &QPlainTextEdit::textChanged, this, &StepForm::take_edits);
  }
  for (QLineEdit* field : {question_, lines_, highlight_})
    connect(field, &QLineEdit::textChanged, this, &StepForm::take_edits);
  for (QComboBox* choice : {view_, variant_, against_})
    connect(choice, &QComboBox::activated, this, &StepForm::take_edits);
  connect(view_first_, &QCheckBox::clicked, this, &StepForm::take_edits);
  connect(bars_, &QListWidget::itemChanged, this, &StepForm::take_edits);
  connect(bars_->model(), &QAbstractItemModel::rowsMoved, this, &StepForm::take_edits);
}

void StepForm::show_step(const LessonDraft::Step& step) {
  const QScopedValueRollback showing(showing_, true);
  content_ = step.content;
  const Record* results = step.source ? step.source->results.get() : nullptr;
  text_->setPlainText(qt(content_.text));
  question_->setText(qt(content_.question));
  answer_->setPlainText(qt(content_.answer));
  answer_->moveCursor(QTextCursor::End);
  lines_->setText(qt(content_.lines));
  highlight_->setText(qt(content_.highlight));
  view_first_->setChecked(content_.view_first);
  view_->clear();
  for (const LessonView& view : lesson_views) {
    const bool is_empty = view.key == std::string("timeline") &&
                          (results == nullptr || stream_timelines(results->run()).empty());
    if ((step.source && !is_empty) || view.key == content_.view) view_->addItem(view.title, view.key);
  }
  view_->setCurrentIndex(view_->findData(qt(content_.view)));

  list_variants(results);
  const std::vector<LessonBar> offers =
      results != nullptr ? offered_figures(*results) : std::vector<LessonBar>();
  list_figures(offers);
  list_bars(offers, results);
  fit_to_view();
}

void StepForm::list_variants(const Record* results) {
  const auto fill = [results](QComboBox* box, const QString& word, const QString& usual,
                              const std::string& chosen) {
    box->clear();
    box->addItem(word + usual, QString(""));
    for (const Measurement& m :
         results != nullptr ? results->run().measurements : std::vector<Measurement>()) {
      if (m.status == Status::Ok) box->addItem(word + qt(m.variant), qt(m.variant));
    }
    if (!chosen.empty() && box->findData(qt(chosen)) < 0) box->addItem(word + qt(chosen), qt(chosen));
    box->setCurrentIndex(std::max(0, box->findData(qt(chosen))));
  };
  fill(variant_, "of ", "the default variant", content_.variant);
  fill(against_, "against ", "the reference", content_.against);
}

void StepForm::list_figures(const std::vector<LessonBar>& offers) {
  figures_->clear();
  insert_->setEnabled(!offers.empty());
  std::map<QString, QMenu*> groups;
  for (const auto& [meaning, figure] : offers) {
    const QString label = menu_text(qt(meaning));
    QMenu*& group = groups[label.section(": ", 0, -2)];
    if (group == nullptr)
      group = label.contains(": ") ? figures_->addMenu(label.section(": ", 0, -2)) : figures_;
    group->addAction(label.section(": ", -1), this,
                     [this, text = qt_format("{{{}}}", figure)] { answer_->insertPlainText(text); });
  }
}

void StepForm::list_bars(const std::vector<LessonBar>& offers, const Record* results) {
  bars_->clear();
  const auto add = [this](const LessonBar& bar, Qt::CheckState state) {
    auto* item = new QListWidgetItem(qt(bar.label), bars_);
    item->setData(Qt::UserRole, qt(bar.figure));
    item->setToolTip(tooltip(qt(bar.figure)));
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setCheckState(state);
  };
  for (const LessonBar& bar : content_.bars) add(bar, Qt::Checked);
  for (const LessonBar& offer : offers) {
    const bool is_one_figure =
        offer.figure.find('.') != std::string::npos && offer.figure.find(' ') == std::string::npos;
    if (is_one_figure && find_by(content_.bars, &LessonBar::figure, offer.figure) == nullptr &&
        !look_up(offer.figure, results).measure.empty())
      add(offer, Qt::Unchecked);
  }
}

void StepForm::take_edits() {
  if (showing_) return;
  content_.text = text_->toPlainText().toStdString();
  content_.question = question_->text().toStdString();
  content_.answer = answer_->toPlainText().toStdString();
  content_.view = view_->currentData().toString().toStdString();
  content_.variant = variant_->currentData().toString().toStdString();
  content_.against = against_->currentData().toString().toStdString();
  content_.view_first = view_first_->isChecked();
  content_.lines = content_.shows_code() ? lines_->text().toStdString() : "";
  content_.highlight = content_.shows_code() ? highlight_->text().toStdString() : "";
  content_.bars.clear();
  for (int row = 0; row < bars_->count() && content_.view == "bars"; ++row) {
    const QListWidgetItem& item = *bars_->item(row);
    if (item.checkState() == Qt::Checked)
      content_.bars.push_back({item.text().toStdString(), item.data(Qt::UserRole).toString().toStdString()});
  }
  fit_to_view();
  emit edited();
}

void StepForm::fit_to_view() {
  form_->setRowVisible(code_row_, content_.shows_code());
  form_->setRowVisible(bars_, content_.view == "bars");
  for (QPlainTextEdit* field : {text_, answer_})
    field->setMaximumHeight(content_.view == "bars" ? scaled(64) : QWIDGETSIZE_MAX);
  variant_->setVisible(content_.shows_code() || content_.page() == "differences" ||
                       content_.page() == "breakdown");
  against_->setVisible(content_.page() == "differences" && !content_.variant.empty());
  form_->setRowVisible(view_first_, content_.view != "text");
}

}  // namespace gpulab
