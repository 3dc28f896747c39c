#pragma once

#include <QGridLayout>

#include "ui/pages/page.hpp"
#include "ui/widgets/card.hpp"

namespace gpulab {

/// The user's own lessons, and then those that come with gpulab, in the order of a course.
class CoursePage : public Page {
 public:
  explicit CoursePage(const Models& models);

  Banner banner() const override;
  QWidget* tools() override { return tools_; }

 protected:
  void refresh() override;

 private:
  QWidget* make_card(int number, const Lesson& outline);
  QWidget* make_own_card(int number, const OwnLesson& lesson);
  void list_own_lessons();
  void open(const QStringList& paths);

  QPushButton* resume_ = with_look(push_button("Resume", "lesson_resume"), Look::Primary);
  QWidget* tools_ = nullptr;
  QGridLayout* own_cards_ = new QGridLayout;
  QWidget* own_ = hidden(widget_with(
      vbox({heading({}, "Your lessons"), own_cards_, heading({}, "The course")}, no_margins, 2 * space)));
};

}  // namespace gpulab
