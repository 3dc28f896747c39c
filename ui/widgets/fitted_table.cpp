#include "ui/widgets/fitted_table.hpp"

#include <QApplication>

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

void FittedTable::resizeEvent(QResizeEvent* /*event*/) {
  fit();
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
