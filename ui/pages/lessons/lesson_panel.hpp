#pragma once

#include "ui/charts/bar_chart.hpp"
#include "ui/pages/lessons/code_slide.hpp"
#include "ui/pages/page.hpp"
#include "ui/widgets/card.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/paragraph.hpp"

namespace gpulab {

/// A lesson's words. They fill the window while the question is open, and then make room for the view.
class LessonPanel : public QWidget {
 public:
  explicit LessonPanel(const Models& models);
  /// A slide on paper has no buttons.
  void set_printing(bool printing) { buttons_->setVisible(!printing); }
  /// Whether one of the window's pages belongs beneath it now.
  bool wants_page() const;
  bool shows_view() const;
  /// Null unless the view is the step's own bars, or a timeline.
  const BarChart* bars() const { return shows_view() && player_.step().shows_bars() ? bars_ : nullptr; }

 protected:
  void changeEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void refresh();

  LessonPlayer& player_;
  QLabel* title_ = new ShortLine("lesson_title");
  QLabel* stamp_ = new Stamp("lesson_stamp");
  QPushButton* back_ = push_button("Back", "lesson_back", "Page Up");
  QPushButton* next_ =
      push_button({}, "lesson_next", "Page Down. F5 presents the lesson on the whole screen.");
  QPushButton* edit_ = push_button("Edit…", "lesson_edit",
                                   "Change its words, its order and its views, and save it as your own.");
  QPushButton* slides_ = push_button("Slides…", "lesson_slides", "Save every question and answer as a PDF.");
  QPushButton* close_ =
      push_button("Close", "lesson_close", "Leave the lesson. What it has shown stays in the history.");
  QWidget* buttons_ = widget_with(hbox({edit_, slides_, back_, next_, close_}, no_margins));
  QLabel* text_ = plain_label("lesson_text");
  QLabel* question_ = plain_label("lesson_question");
  QLabel* answer_ = in_type(plain_label("lesson_answer"), Type::Title);
  Card* answer_card_ = new Card(vbox({answer_}), {2 * space, space, 2 * space, space}, tint_role);
  QLabel* status_ = plain_label("lesson_status");
  BarChart* bars_ = new BarChart("lesson_bars");
  Card* bars_card_ = new Card(vbox({bars_}));
  CodeSlide* code_;
  QVBoxLayout* layout_ = vbox(
      {box_spacer, text_, question_, answer_card_, status_, bars_card_, {code_, 1}, box_spacer}, no_margins);
  QWidget* body_ = widget_with(layout_);
};

}  // namespace gpulab
