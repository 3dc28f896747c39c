#pragma once

#include <QWidget>

#include "ui/imaging/pyramid.hpp"
#include "ui/inspector/viewport.hpp"

namespace gpulab {

/// A picture that zooms with the wheel or + and -, and pans by dragging or with the arrow keys.
class PictureView : public QWidget {
  Q_OBJECT

 public:
  PictureView(const QString& name, Viewport& viewport);

  /// `caption` is written across it.
  void show_picture(Pyramid pyramid, const QString& caption = {});

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  /// Leaves a margin, so that a shrunken map's last row and column are not cut off.
  QRectF area() const { return QRectF(rect()).adjusted(2, 2, -2, -2); }
  QTransform to_view() const;
  void draw_picture(QPainter& painter) const;

  Viewport& viewport_;
  Pyramid pyramid_;
  QString caption_;
  QPointF dragged_from_;
};

}  // namespace gpulab
