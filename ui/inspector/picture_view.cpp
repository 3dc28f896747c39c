#include "ui/inspector/picture_view.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

namespace gpulab {
namespace {

constexpr double zoom_step = 1.4;
constexpr double wheel_notch = 120;
constexpr double key_pan = 40;

}  // namespace

PictureView::PictureView(const QString& name, Viewport& viewport) : viewport_(viewport) {
  setObjectName(name);
  setAccessibleName(QString(name).replace('_', ' '));
  setMinimumSize(100, 80);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::CrossCursor);
  connect(&viewport, &Viewport::changed, this, qOverload<>(&QWidget::update));
}

void PictureView::show_picture(Pyramid pyramid, const QString& caption) {
  pyramid_ = std::move(pyramid);
  caption_ = caption;
  setAccessibleDescription(caption);
  update();
}

QTransform PictureView::to_view() const {
  return viewport_.transform(area().size()) * QTransform::fromTranslate(area().left(), area().top());
}

void PictureView::draw_picture(QPainter& painter) const {
  const double zoom = to_view().m11();
  const std::size_t level = pyramid_.level_for(pyramid_.keeps_maximum ? zoom : zoom * devicePixelRatioF());
  const QImage& image = pyramid_.levels[level];
  // A map's cells are exact squares of pixels, while an averaged level spans exactly the picture.
  const double cell = std::ldexp(1.0, static_cast<int>(level));
  const QSizeF whole = viewport_.picture_size();
  const QTransform placed =
      (pyramid_.keeps_maximum
           ? QTransform::fromScale(cell, cell)
           : QTransform::fromScale(whole.width() / image.width(), whole.height() / image.height())) *
      to_view();
  const QRect visible = placed.inverted().mapRect(QRectF(rect())).toAlignedRect() & image.rect();
  painter.save();
  painter.setRenderHint(QPainter::SmoothPixmapTransform, !pyramid_.keeps_maximum && zoom < 2);
  painter.drawImage(placed.mapRect(QRectF(visible)),
                    image.copy(visible).convertToFormat(QImage::Format_RGB32));
  painter.restore();
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().window());
  if (hasFocus()) {
    painter.setPen(palette().color(QPalette::Highlight));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
  }
  if (pyramid_.levels.empty()) return;
  draw_picture(painter);
  if (const auto pixel = viewport_.pointer()) {
    const QRectF mark = to_view().mapRect(QRectF(*pixel, QSizeF(1, 1))).adjusted(-3, -3, 2, 2);
    painter.setPen(Qt::black);
    painter.drawRect(mark.adjusted(-1, -1, 1, 1));
    painter.setPen(Qt::white);
    painter.drawRect(mark);
  }
  if (caption_.isEmpty()) return;
  QFont large = font();
  large.setPointSizeF(large.pointSizeF() * 1.4);
  painter.setFont(large);
  painter.fillRect(painter.boundingRect(rect(), Qt::AlignCenter, caption_).adjusted(-6, -2, 6, 2), Qt::black);
  painter.setPen(Qt::white);
  painter.drawText(rect(), Qt::AlignCenter, caption_);
}

void PictureView::wheelEvent(QWheelEvent* event) {
  viewport_.zoom(std::pow(zoom_step, event->angleDelta().y() / wheel_notch),
                 event->position() - area().topLeft(), area().size());
}

void PictureView::mousePressEvent(QMouseEvent* event) {
  dragged_from_ = event->position();
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
  if ((event->buttons() & Qt::LeftButton) != 0) {
    viewport_.pan(event->position() - std::exchange(dragged_from_, event->position()), area().size());
  }
  const QPointF at = to_view().inverted().map(event->position());
  viewport_.point_at(QPoint(static_cast<int>(std::floor(at.x())), static_cast<int>(std::floor(at.y()))));
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  viewport_.fit();
}

void PictureView::leaveEvent(QEvent* /*event*/) {
  viewport_.point_at(std::nullopt);
}

void PictureView::keyPressEvent(QKeyEvent* event) {
  const QSizeF size = area().size();
  const QPointF middle = QRectF({}, size).center();
  switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      viewport_.zoom(zoom_step, middle, size);
      break;
    case Qt::Key_Minus:
      viewport_.zoom(1 / zoom_step, middle, size);
      break;
    case Qt::Key_0:
      viewport_.fit();
      break;
    case Qt::Key_Left:
      viewport_.pan({key_pan, 0}, size);
      break;
    case Qt::Key_Right:
      viewport_.pan({-key_pan, 0}, size);
      break;
    case Qt::Key_Up:
      viewport_.pan({0, key_pan}, size);
      break;
    case Qt::Key_Down:
      viewport_.pan({0, -key_pan}, size);
      break;
    default:
      QWidget::keyPressEvent(event);
  }
}

}  // namespace gpulab
