#include "ui/pages/lessons/course_page.hpp"

#include <QFileInfo>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "ui/widgets/dialogs.hpp"

namespace gpulab {

CoursePage::CoursePage(const Models& models) : Page(PageId::Course, models) {
  QPushButton* own = push_button("Open a lesson…", "open_lesson");
  QPushButton* make = push_button("Make your own…", "new_lesson",
                                  "From your own words, and runs of the history or recorded ones.");
  tools_ = widget_with(hbox({resume_, own, make}, no_margins));
  auto* cards = new QGridLayout;
  for (QGridLayout* grid : {own_cards_, cards}) {
    grid->setContentsMargins({});
    grid->setSpacing(2 * space);
    for (const int column : {0, 1}) grid->setColumnStretch(column, 1);
  }
  for (int place = 0; const QString& path : shipped_lessons()) {
    cards->addWidget(make_card(place + 1, shipped_outline(path)), place / 2, place % 2);
    ++place;
  }
  setLayout(vbox({scroll_area(vbox({own_, cards, box_spacer}, no_margins, 2 * space))}, no_margins));
  connect(own, &QPushButton::clicked, this, [this] {
    open(
        ask_for_files(this, "Open a lesson", this->models().preferences.folder(), "gpulab lessons (*.json)"));
  });
  connect(make, &QPushButton::clicked, &models.commands, &Commands::make_lesson);
  connect(resume_, &QPushButton::clicked, &models.player, &LessonPlayer::next);
  connect(&models.player, &LessonPlayer::changed, this, &CoursePage::refresh_when_seen);
}

Banner CoursePage::banner() const {
  return {{"Learn by predicting, then measuring",
           {"without a GPU, lessons run in the simulator or play from a real card's recordings",
            "F5 presents on the whole screen"}}};
}

void CoursePage::refresh() {
  const LessonPlayer& player = models().player;
  resume_->setVisible(player.is_open());
  resume_->setToolTip(tooltip(qt_format("{}, step {}", player.lesson().title, player.index() + 1)));
  list_own_lessons();
}

void CoursePage::list_own_lessons() {
  while (const std::unique_ptr<QLayoutItem> item{own_cards_->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->deleteLater();  // It may be the one that was clicked.
  }
  int place = 0;
  for (const OwnLesson& lesson : models().preferences.own_lessons) {
    if (!QFileInfo::exists(lesson.path)) continue;
    own_cards_->addWidget(make_own_card(place + 1, lesson), place / 2, place % 2);
    ++place;
  }
  own_->setVisible(place > 0);
}

void CoursePage::open(const QStringList& paths) {
  if (paths.isEmpty()) return;
  models().files.open(paths, [](const std::vector<InputFile>& /*files*/) -> std::function<void()> {
    throw InputError("That is not a lesson.");
  });
}

QWidget* CoursePage::make_card(int number, const Lesson& outline) {
  auto* badge = new Drawing({40, 40}, [number](QPainter& painter, const QRect& box, const QPalette& colours) {
    draw_box(painter, box, box.width() / 2.0, colours.color(tint_role));
    painter.setFont(with_bold(font_of(Type::Title, painter.font())));
    painter.setPen(colours.color(accent_role));
    painter.drawText(box, Qt::AlignCenter, QString::number(number));
  });
  badge->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  QLayout* words =
      vbox({in_type(plain_label({}, qt(outline.title)), Type::Title, true),
            muted_label({}, qt(outline.summary)), box_spacer,
            in_type(muted_label({}, qt(format_count(std::ssize(outline.steps), "step"))), Type::Small)},
           no_margins, space / 2);
  auto* card = new CardButton(qt_format("lesson_{}", number), qt(outline.title),
                              hbox({vbox({badge, box_spacer}), {words, 1}}, {}, 2 * space));
  card->setMinimumHeight(scaled(120));
  connect(card, &QAbstractButton::clicked, this, [this, path = outline.path] { open({path}); });
  return card;
}

QWidget* CoursePage::make_own_card(int number, const OwnLesson& lesson) {
  auto* card = new CardButton(qt_format("own_lesson_{}", number), lesson.title,
                              vbox({in_type(plain_label({}, lesson.title), Type::Title, true),
                                    muted_label({}, QFileInfo(lesson.path).fileName())},
                                   {}, space / 2));
  card->setToolTip(tooltip(lesson.path));
  connect(card, &QAbstractButton::clicked, this, [this, path = lesson.path] { open({path}); });
  return card;
}

}  // namespace gpulab
