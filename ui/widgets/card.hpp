#pragma once

#include <QAbstractButton>
#include "ui/widgets/controls.hpp"

namespace gpulab {

inline constexpr QMargins card_margins(2 * space, 3 * space / 2, 2 * space, 3 * space / 2);

/// What a page is made of: a rounded sheet on the page's background.
class Card : public QWidget {
 public:
  explicit Card(QLayout* content, QMargins margins = card_margins, QPalette::ColorRole fill = card_role) {
    content->setContentsMargins(margins);
    setLayout(content);
    setBackgroundRole(fill);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    draw_box(painter, rect(), card_radius, palette().color(backgroundRole()),
             backgroundRole() == card_role ? palette().color(line_role) : Qt::transparent);
  }
};

/// A card that is pressed as a whole.
class CardButton : public QAbstractButton {
 public:
  CardButton(const QString& name, const QString& spoken, QLayout* content) {
    named(this, name, {}, spoken);
    content->setContentsMargins(2 * space, 2 * space, 2 * space, 2 * space);
    setLayout(content);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    draw_box(painter, rect(), card_radius, palette().color(card_role),
             palette().color(underMouse() || shows_focus(*this) ? accent_role : line_role));
  }
};

/// Shows whatever `draw` paints, in a box of a height that goes with the text.
class Drawing : public QWidget {
 public:
  using Draw = std::function<void(QPainter&, const QRect&, const QPalette&)>;

  Drawing(QSize size, Draw draw) : size_(size), draw_(std::move(draw)) {}
  Drawing(const QString& icon, int side, QPalette::ColorRole role)
      : Drawing({side, side}, [=](QPainter& painter, const QRect& box, const QPalette& colours) {
          draw_icon(painter, icon, box, colours.color(role));
        }) {
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  }

  QSize sizeHint() const override { return {scaled(size_.width()), scaled(size_.height())}; }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    draw_(painter, rect(), palette());
  }

 private:
  QSize size_;
  Draw draw_;
};

/// Says whose figures these are, if they were not measured here.
class Stamp : public QLabel {
 public:
  explicit Stamp(const QString& name) {
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setForegroundRole(accent_role);
    setContentsMargins(space, 2, space, 2);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setMinimumWidth(1);
    set_type(this, Type::Small, true);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    draw_box(painter, rect(), control_radius, palette().color(tint_role));
    // The maker's name goes before the card's does.
    const QString words = width() < sizeHint().width() ? text().remove("NVIDIA ") : text();
    painter.drawText(contentsRect(), Qt::AlignVCenter,
                     fontMetrics().elidedText(words, Qt::ElideMiddle, contentsRect().width() + 1));
  }
};

}  // namespace gpulab
