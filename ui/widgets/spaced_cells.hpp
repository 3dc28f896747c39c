#pragma once

#include <QStyledItemDelegate>

namespace gpulab {

/// After a number, which is set to the right and would touch the next column's words.
inline const char* const cell_gap = "\u00A0\u00A0\u00A0";

class SpacedCells : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    if (option->displayAlignment.testFlag(Qt::AlignRight)) option->text += cell_gap;
  }
};

}  // namespace gpulab
