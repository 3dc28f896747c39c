#include "ui/pages/lessons/lesson_editor.hpp"

#include <QDialogButtonBox>

#include "compute/client/lessons/figures.hpp"
#include "compute/client/record_text.hpp"
#include "compute/client/recorded.hpp"
#include "compute/core/text.hpp"
#include "ui/widgets/card.hpp"
#include "ui/widgets/dialogs.hpp"

namespace gpulab {
namespace {

QString entry_text(int number, const LessonDraft::Step& step) {
  const LessonStep& content = step.content;
  const std::string words = one_line(content.question.empty() ? content.text : content.question);
  const std::string view = find_by(lesson_views, &LessonView::key, content.view)->title;
  return qt_format("{}. {}\n{}{}", number, words.empty() ? "(no words yet)" : words, view,
                   step.source && content.needs_results() ? "  ·  " + step.source->runs.back().workload : "");
}

}  // namespace

LessonEditor::LessonEditor(LessonDraft draft, int step, const std::vector<RecordPtr>& history,
                           const Client& client, QWidget* parent)
    : QDialog(parent), client_(client), draft_(std::move(draft)) {
  setWindowTitle("Edit a lesson");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  save_ = named(buttons->addButton("Save and play…", QDialogButtonBox::AcceptRole), "save_lesson");
  auto* top = new QFormLayout;
  top->addRow("&Title", title_);
  title_->setText(qt(draft_.title));
  preview_->setAlignment(Qt::AlignTop);
  preview_->setMinimumHeight(3 * fontMetrics().height());
  setLayout(vbox({top,
                  {hbox({{make_step_list(history), 1}, {vbox({{form_, 1}, preview_}), 2}}, {}, 2 * space), 1},
                  buttons}));
  save_->setDefault(true);  // Enter must never discard what was typed.
  resize(scaled(1000), scaled(600));

  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(title_, &QLineEdit::textChanged, this, [this](const QString& title) {
    draft_.title = title.toStdString();
    edited_ = true;
    check();
  });
  connect(form_, &StepForm::edited, this, [this] {
    draft_.steps.at(current()).content = form_->content();
    steps_.item(current())->setText(entry_text(current() + 1, draft_.steps.at(current())));
    edited_ = true;
    check();
  });
  connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this] {
    if (current() < 0) return;
    form_->show_step(draft_.steps.at(current()));
    check();
  });
  list_steps(step);
  edited_ = false;
}

QLayout* LessonEditor::make_step_list(const std::vector<RecordPtr>& history) {
  auto* menu = new QMenu(this);
  menu->setObjectName("step_add_menu");
  menu->addAction("Text alone", this, [this] { add_view("text"); });
  another_view_ = menu->addAction("Another view of this step's run", this, [this] { add_view("code"); });
  QMenu* own = menu->addMenu("A run of the history");
  for (const RecordPtr& record : history) offer_runs(own, record);
  own->setEnabled(!own->isEmpty());
  QMenu* recorded = menu->addMenu("A recorded run");
  std::map<QString, QMenu*> cards;
  for (const RecordedFile& file : recorded_files()) {
    QMenu*& card = cards[file.card];
    if (card == nullptr) card = recorded->addMenu(file.card);
    QMenu* runs = card->addMenu(capitalized(file.subject));
    connect(runs, &QMenu::aboutToShow, this, [this, runs, path = file.path] {
      if (runs->isEmpty()) offer_runs(runs, std::make_shared<Record>(read_record(path)));
    });
  }
  QPushButton* add = push_button("Add a step", "step_add");
  add->setMenu(menu);
  for (QPushButton* button : {add, earlier_, later_, remove_}) button->setAutoDefault(false);
  connect(earlier_, &QPushButton::clicked, this, [this] { move_step(-1); });
  connect(later_, &QPushButton::clicked, this, [this] { move_step(1); });
  connect(remove_, &QPushButton::clicked, this, &LessonEditor::remove_step);
  return vbox({{new Card(vbox({list_}), QMargins() + space / 2), 1}, hbox({add, earlier_, later_, remove_})});
}

void LessonEditor::offer_runs(QMenu* menu, const RecordPtr& record) {
  for (const RecordPtr& part : LessonDraft::parts_of(record)) {
    menu->addAction(menu_text(qt_format("{}: {}", record_name(*part), part->run().summary)), this,
                    [this, part] { add(LessonDraft::step_about(part)); });
  }
}

void LessonEditor::add(const LessonDraft::Step& step) {
  draft_.steps.insert(draft_.steps.begin() + current() + 1, step);
  list_steps(current() + 1);
  findChild<QWidget*>("step_text")->setFocus();
}

void LessonEditor::add_view(const char* view) {
  add({{.text = {}, .view = view}, draft_.steps.at(current()).source});
}

void LessonEditor::move_step(int by) {
  std::swap(draft_.steps.at(current()), draft_.steps.at(current() + by));
  list_steps(current() + by);
}

void LessonEditor::remove_step() {
  const LessonStep& step = draft_.steps.at(current()).content;
  const bool has_words = !trim(step.text + step.question + step.answer).empty();
  if (has_words && !confirm(this, qt_format("Remove step {}, with its words?", current() + 1), "Remove"))
    return;
  draft_.steps.erase(draft_.steps.begin() + current());
  list_steps(std::min<int>(current(), std::ssize(draft_.steps) - 1));
}

void LessonEditor::list_steps(int row) {
  edited_ = true;
  steps_.clear();
  for (const LessonDraft::Step& step : draft_.steps)
    steps_.appendRow(new QStandardItem(entry_text(steps_.rowCount() + 1, step)));
  list_->setCurrentIndex(steps_.index(row, 0));
}

void LessonEditor::reject() {
  if (edited_ && !confirm(this, "This lesson is not saved. Discard what you typed?", "Discard")) return;
  QDialog::reject();
}

void LessonEditor::check() {
  const LessonDraft::Step& step = draft_.steps.at(current());
  const std::string problem = draft_.problem(client_);
  const Record* results = step.source ? step.source->results.get() : nullptr;
  preview_->setText(qt(!problem.empty() ? problem + "."
                       : step.content.answer.empty()
                           ? ""
                           : "It reads: " + with_figures(step.content.answer, results)));
  preview_->setForegroundRole(problem.empty() ? muted_role : error_role);
  save_->setEnabled(problem.empty());
  earlier_->setEnabled(current() > 0);
  later_->setEnabled(current() + 1 < steps_.rowCount());
  remove_->setEnabled(steps_.rowCount() > 1);
  another_view_->setEnabled(step.source != nullptr);
}

}  // namespace gpulab
