#include "ui/widgets/fitted_table.hpp"

#include <QApplication>
#include <QEvent>

#include "ui/widgets/controls.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {

FittedTable::FittedTable(const QString& name) : label_(rich_label(name)) {
  label_->setAlignment(Qt::AlignTop);
  setLayout(vbox({scroll_area(vbox({label_}, no_margins), card_role)}, no_margins));
}

void FittedTable::show_html(const QString& html) {
  label_->setText(html);
  fit();
}

bool FittedTable::event(QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange) fit();
  return QWidget::event(event);
}

void FittedTable::fit() {
  QFont font = font_of(Type::Headline, QApplication::font());
  const double least = font_of(Type::Caption, QApplication::font()).pointSizeF();
  label_->setFont(font);
  while (label_->minimumSizeHint().width() > width() - 2 * space && font.pointSizeF() > least) {
    font.setPointSizeF(0.96 * font.pointSizeF());
    label_->setFont(font);
  }
}

}  // namespace gpulab
