#include "ui/inspector/picture_view.hpp"

#include <QMouseEvent>
#include <cmath>

namespace gpulab {
namespace {

constexpr double zoom_step = 1.4;
constexpr double wheel_notch = 120;
constexpr double key_pan = 40;
constexpr double click_slack = 3;
constexpr double divider_grip = 14;

}  // namespace

PictureView::PictureView(const QString& name, Viewport& viewport) : viewport_(viewport) {
  setObjectName(name);
  setAccessibleName(QString(name).replace('_', ' '));
  setMinimumSize(60, 40);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::CrossCursor);
  connect(&viewport, &Viewport::changed, this, qOverload<>(&QWidget::update));
}

void PictureView::show_layers(Blend blend, Layer first, Layer second, const QString& caption) {
  blend_ = blend;
  first_ = std::move(first);
  second_ = std::move(second);
  caption_ = caption;
  setAccessibleDescription(caption);
  update();
}

void PictureView::show_picture(Layer layer, const QString& caption) {
  show_layers(Blend::None, std::move(layer), {}, caption);
}

void PictureView::show_wipe(Layer left, Layer right) {
  show_layers(Blend::Wipe, std::move(left), std::move(right), {});
}

void PictureView::show_overlay(Layer picture, Layer map) {
  show_layers(Blend::Overlay, std::move(picture), std::move(map), {});
}

void PictureView::set_remark(const QString& remark) {
  remark_ = remark;
  update();
}

void PictureView::go_to(QPoint pixel) {
  // Room for the longest line among the pixel's values, and for three lines.
  qsizetype longest = 6;
  for (const QString& line : first_.values ? first_.values(pixel) : QStringList())
    longest = std::max(longest, line.size() + 2);
  viewport_.centre_on(pixel, std::max(to_view().m11(), 6.5 * static_cast<double>(longest)), area().size());
}

QTransform PictureView::to_view() const {
  return viewport_.transform(area().size()) * QTransform::fromTranslate(area().left(), area().top());
}

QPoint PictureView::pixel_at(QPointF point) const {
  const QPointF at = to_view().inverted().map(point);
  const auto within = [](double place, int size) {
    return static_cast<int>(std::clamp<double>(std::floor(place), -1, size));
  };
  return {within(at.x(), viewport_.picture_size().width()),
          within(at.y(), viewport_.picture_size().height())};
}

QRect PictureView::visible_pixels() const {
  return QRect(pixel_at({}), pixel_at(rect().bottomRight())) & QRect({}, viewport_.picture_size());
}

bool PictureView::on_divider(QPointF point) const {
  return blend_ == Blend::Wipe && std::abs(point.x() - divider_x()) < divider_grip;
}

void PictureView::move_divider(double x) {
  divider_ = std::clamp(x / width(), 0.0, 1.0);
  update();
}

void PictureView::wheelEvent(QWheelEvent* event) {
  viewport_.zoom(std::pow(zoom_step, event->angleDelta().y() / wheel_notch),
                 event->position() - area().topLeft(), area().size());
}

void PictureView::mousePressEvent(QMouseEvent* event) {
  dragged_from_ = event->position();
  drag_ = on_divider(dragged_from_) ? Drag::Divider : Drag::Click;
  if (event->button() == Qt::RightButton || event->modifiers().testFlag(Qt::ShiftModifier)) {
    drag_ = Drag::Brush;
    viewport_.set_region({});
  }
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF at = event->position();
  if (event->buttons() == Qt::NoButton) {
    setCursor(on_divider(at) ? Qt::SplitHCursor : Qt::CrossCursor);
  } else if (drag_ == Drag::Divider) {
    move_divider(at.x());
  } else if (drag_ == Drag::Brush) {
    viewport_.set_region(QRect::span(pixel_at(dragged_from_), pixel_at(at)));
  } else if (drag_ == Drag::Pan || (at - dragged_from_).manhattanLength() > click_slack) {
    drag_ = Drag::Pan;
    viewport_.pan(at - std::exchange(dragged_from_, at), area().size());
  }
  viewport_.point_at(pixel_at(at));
}

void PictureView::mouseReleaseEvent(QMouseEvent* event) {
  const QPoint pixel = pixel_at(event->position());
  if (std::exchange(drag_, Drag::Pan) == Drag::Click && visible_pixels().contains(pixel)) emit picked(pixel);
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
    case Qt::Key_Return:
      emit picked(pixel_at(middle));
      break;
    case Qt::Key_R:
      viewport_.set_region(viewport_.region() == visible_pixels() ? QRect() : visible_pixels());
      break;
    case Qt::Key_BracketLeft:
    case Qt::Key_BracketRight:
      move_divider(divider_x() + (event->key() == Qt::Key_BracketLeft ? -key_pan : key_pan));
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
