#pragma once

#include <QWidget>
#include <vector>

namespace gpulab {

/// Equal panes, each a title over a picture, in as many columns as make the pictures largest.
class PaneGrid : public QWidget {
  Q_OBJECT

 public:
  PaneGrid();

  void add_pane(QWidget* title, QWidget* picture);
  void set_picture_size(QSize size);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void arrange();

  std::vector<std::pair<QWidget*, QWidget*>> panes_;
  QSize picture_{1, 1};
};

}  // namespace gpulab
