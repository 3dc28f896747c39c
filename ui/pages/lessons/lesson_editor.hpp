#pragma once

#include <QDialog>
#include <QStandardItemModel>

#include "ui/pages/lessons/step_form.hpp"
#include "ui/widgets/entry_list.hpp"

namespace gpulab {

/// Edits a lesson's title and its list of steps.
class LessonEditor : public QDialog {
 public:
  /// `history` has the runs that new steps may show, besides the recorded ones.
  LessonEditor(LessonDraft draft, int step, const std::vector<RecordPtr>& history, const Client& client,
               QWidget* parent);

  Lesson lesson() const { return draft_.lesson(); }
  const std::string& title() const { return draft_.title; }
  int current() const { return list_->currentIndex().row(); }
  /// Asks first, if that would drop what was typed.
  void reject() override;

 private:
  QLayout* make_step_list(const std::vector<RecordPtr>& history);
  void offer_runs(QMenu* menu, const RecordPtr& record);
  void add(const LessonDraft::Step& step);
  void add_view(const char* view);
  void move_step(int by);
  void remove_step();
  /// After a change. `row` becomes the current one.
  void list_steps(int row);
  void check();

  const Client& client_;
  LessonDraft draft_;
  bool edited_ = false;
  QLineEdit* title_ = named(new QLineEdit, "new_lesson_title");
  QStandardItemModel steps_;
  EntryList* list_ = new EntryList("lesson_steps", "The steps", &steps_);
  StepForm* form_ = new StepForm;
  QLabel* preview_ = plain_label("step_preview");
  QPushButton* earlier_ = push_button("Earlier", "step_earlier");
  QPushButton* later_ = push_button("Later", "step_later");
  QPushButton* remove_ = push_button("Remove", "step_remove");
  QAction* another_view_ = nullptr;
  QPushButton* save_ = nullptr;
};

}  // namespace gpulab
