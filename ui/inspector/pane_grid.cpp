#include "ui/inspector/pane_grid.hpp"

#include <algorithm>

namespace gpulab {
namespace {

constexpr int gap = 4;

}  // namespace

PaneGrid::PaneGrid() {
  setMinimumSize(420, 220);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void PaneGrid::add_pane(QWidget* title, QWidget* picture) {
  title->setParent(this);
  picture->setParent(this);
  panes_.emplace_back(title, picture);
}

void PaneGrid::set_picture_size(QSize size) {
  picture_ = size;
  arrange();
}

void PaneGrid::resizeEvent(QResizeEvent* /*event*/) {
  arrange();
}

void PaneGrid::arrange() {
  const auto count = static_cast<int>(panes_.size());
  int title_height = 0;
  for (const auto& [title, picture] : panes_)
    title_height = std::max(title_height, title->sizeHint().height());
  const auto cell_for = [&](int columns) {
    return QSize((width() + gap) / columns, (height() + gap) / (count / columns));
  };
  const auto shown_width = [&](int columns) {
    return picture_.scaled(cell_for(columns) - QSize(gap, gap + title_height), Qt::KeepAspectRatio).width();
  };
  // Two columns leave more room for zooming in, so one row has to win clearly.
  const int columns = 4 * shown_width(count) > 5 * shown_width(2) ? count : 2;
  const QSize cell = cell_for(columns);
  for (int i = 0; i < count; ++i) {
    const QPoint corner(i % columns * cell.width(), i / columns * cell.height());
    panes_[i].first->setGeometry({corner, QSize(cell.width() - gap, title_height)});
    panes_[i].second->setGeometry({corner + QPoint(0, title_height), cell - QSize(gap, gap + title_height)});
  }
}

}  // namespace gpulab
