#pragma once

#include "compute/client/grading.hpp"
#include "ui/pages/page.hpp"
#include "ui/pages/table_view.hpp"
#include "ui/widgets/card.hpp"
#include "ui/widgets/empty_state.hpp"

namespace gpulab {

/// Grades a folder of kernels for the form's workload, with a row for each student.
class GradeView : public QWidget {
  Q_OBJECT

 public:
  explicit GradeView(const Models& models);

  void grade(const QString& folder);
  Headline answer() const;

 signals:
  void answered();

 private:
  void show_grades();
  void ask_to_save();

  Models models_;
  Grading grading_{models_.client, models_.queue};
  /// Of the submissions, so that saving the grades replaces none.
  InputGuard guard_;

  QPushButton* choose_ = with_look(
      push_button("Grade a folder…", "grade_folder", "Every .cu file in it, at any depth."), Look::Primary);
  QPushButton* save_ =
      push_button("Save the grades…", "grade_save", "As CSV for a spreadsheet, or as JSON with every case.");
  QLineEdit* block_ =
      named(new QLineEdit, "grade_block",
            "Threads in each block, as 256 or 16x16, for submissions that name no launch.", "Block");
  QLineEdit* grid_ = named(new QLineEdit, "grade_grid",
                           "Their blocks, as ceil(n/16),ceil(m/16). auto covers the work.", "Grid");
  QWidget* launch_ = widget_with(hbox(
      {unwrapped(plain_label({}, "Block")), block_, unwrapped(plain_label({}, "Grid")), grid_}, no_margins));
  EmptyState* empty_ = new EmptyState("grade_empty", "code");
  TableView* table_ = new TableView("grade_table");
  QScrollArea* scroll_ = hidden(scroll_area(vbox({new Card(vbox({table_})), box_spacer}, no_margins)));
};

}  // namespace gpulab
