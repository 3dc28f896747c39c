#include "ui/theme/style.hpp"

#include <QAbstractSpinBox>
#include <QStyleOption>
#include "ui/theme/drawing.hpp"

namespace gpulab {
namespace {

constexpr const char* look_property = "gpulab_look";

Look look_of(const QWidget* widget) {
  return widget == nullptr ? Look::Usual : static_cast<Look>(widget->property(look_property).toInt());
}

bool is_quiet(Look look) {
  return look == Look::Quiet || look == Look::Chip;
}

bool has(const QStyleOption& option, QStyle::StateFlag flag) {
  return option.state.testFlag(flag);
}

bool has_keyboard_focus(const QStyleOption& option) {
  return has(option, QStyle::State_HasFocus) && has(option, QStyle::State_KeyboardFocusChange);
}

void draw_field(QPainter& painter, const QStyleOption& option, Look look) {
  const bool enabled = has(option, QStyle::State_Enabled);
  const QColor line = option.palette.color(look == Look::Invalid                 ? error_role
                                           : has(option, QStyle::State_HasFocus) ? accent_role
                                           : enabled                             ? outline_role
                                                                                 : line_role);
  draw_box(painter, option.rect, control_radius, option.palette.color(enabled ? card_role : page_role), line);
  if (look == Look::Invalid || has_keyboard_focus(option))
    draw_box(painter, option.rect.adjusted(1, 1, -1, -1), control_radius - 1, Qt::transparent, line);
}

void draw_button(QPainter& painter, const QStyleOption& option, Look look) {
  const QPalette& palette = option.palette;
  const bool enabled = has(option, QStyle::State_Enabled);
  const bool pointed = enabled && (has(option, QStyle::State_MouseOver) || has(option, QStyle::State_Sunken));
  const bool on = has(option, QStyle::State_On);
  if (look == Look::Primary) {
    draw_box(painter, option.rect, control_radius,
             enabled ? palette.color(accent_role).lighter(pointed ? 112 : 100) : palette.color(line_role));
    if (has_keyboard_focus(option))
      draw_box(painter, option.rect.adjusted(2, 2, -2, -2), control_radius - 2, Qt::transparent,
               palette.color(card_role));
    return;
  }
  const bool plain = look == Look::Usual;
  const bool washed = look != Look::Link && (pointed || (on && plain));
  draw_box(painter, option.rect, control_radius,
           washed                                     ? palette.color(tint_role)
           : (plain && enabled) || look == Look::Chip ? palette.color(card_role)
                                                      : Qt::transparent,
           has_keyboard_focus(option) || (on && plain) ? palette.color(accent_role)
           : plain                                     ? palette.color(enabled ? outline_role : line_role)
                                                       : Qt::transparent);
}

void draw_arrow(QPainter& painter, const QStyleOption& option, const QString& name, const QRectF& within) {
  QRectF box(0, 0, scaled(18), scaled(18));
  box.moveCenter(within.center());
  draw_icon(painter, name, box,
            option.palette.color(has(option, QStyle::State_Enabled) ? muted_role : line_role));
}

void draw_check_box(QPainter& painter, const QStyleOption& option) {
  const QPalette& palette = option.palette;
  const bool enabled = has(option, QStyle::State_Enabled);
  if (!has(option, QStyle::State_On)) {
    draw_box(painter, option.rect, 4, palette.color(card_role),
             palette.color(enabled ? outline_role : line_role));
    return;
  }
  draw_box(painter, option.rect, 4, palette.color(enabled ? accent_role : outline_role));
  draw_icon(painter, "check", option.rect.adjusted(-2, -2, 2, 2), palette.color(QPalette::HighlightedText));
}

void draw_slider(QPainter& painter, const QStyleOptionSlider& option, const QRectF& handle) {
  const QColor colour = option.palette.color(has(option, QStyle::State_Enabled) ? accent_role : outline_role);
  QRectF track(option.rect.left() + 2, handle.center().y() - 2, option.rect.width() - 4, 4);
  draw_box(painter, track.adjusted(0, 1, 0, -1), 1, option.palette.color(outline_role));
  // It is filled from zero, which may be in the middle.
  const double zero =
      track.left() +
      track.width() *
          std::clamp(-option.minimum / std::max<double>(option.maximum - option.minimum, 1), 0.0, 1.0);
  draw_box(painter,
           QRectF(QPointF(zero, track.top()), QPointF(handle.center().x(), track.bottom())).normalized(), 2,
           colour);
  draw_box(painter, handle, handle.height() / 2, colour);
  if (has_keyboard_focus(option))
    draw_box(painter, handle.adjusted(2, 2, -2, -2), handle.height() / 2, colour,
             option.palette.color(card_role));
}

}  // namespace

void set_look(QWidget* control, Look look) {
  if (look_of(control) == look) return;
  control->setProperty(look_property, static_cast<int>(look));
  if (look == Look::Link) control->setCursor(Qt::PointingHandCursor);
  control->update();
}

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                          const QWidget* widget) const {
  const QRect& box = option->rect;
  switch (element) {
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
      return draw_button(*painter, *option, look_of(widget));
    case PE_PanelLineEdit:
      if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
          frame != nullptr && frame->lineWidth > 0)
        draw_field(*painter, *option, look_of(widget));
      return;
    case PE_Frame:
      return draw_box(*painter, box, 4, Qt::transparent,
                      option->palette.color(look_of(widget) == Look::Invalid ? error_role
                                            : has(*option, State_HasFocus)   ? accent_role
                                                                             : outline_role));
    case PE_FrameFocusRect:
      if (has(*option, State_KeyboardFocusChange) && widget != nullptr && !widget->inherits("QPushButton") &&
          !widget->inherits("QToolButton"))
        draw_box(*painter, box, 4, Qt::transparent, option->palette.color(accent_role));
      return;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
      return draw_check_box(*painter, *option);
    case PE_IndicatorArrowDown:
      return draw_arrow(*painter, *option, "down", box.translated(-2, 0));
    case PE_PanelStatusBar:
      painter->fillRect(box, option->palette.color(card_role));
      return painter->fillRect(box.left(), box.top(), box.width(), 1, option->palette.color(line_role));
    case PE_FrameTabBarBase:
    case PE_FrameTabWidget:
    case PE_FrameStatusBarItem:
    case PE_PanelScrollAreaCorner:
      return;
    default:
      QProxyStyle::drawPrimitive(element, option, painter, widget);
  }
}

void Style::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                        const QWidget* widget) const {
  const QRect& box = option->rect;
  const QPalette& palette = option->palette;
  const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
  const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option);
  const auto* progress = qstyleoption_cast<const QStyleOptionProgressBar*>(option);
  if (element == CE_PushButtonLabel && button != nullptr && has(*option, State_Enabled)) {
    QStyleOptionButton label = *button;
    const Look look = look_of(widget);
    label.palette.setColor(QPalette::ButtonText,
                           palette.color(look == Look::Primary ? QPalette::HighlightedText
                                         : look == Look::Link  ? accent_role
                                                               : QPalette::ButtonText));
    QProxyStyle::drawControl(element, &label, painter, widget);
  } else if (element == CE_TabBarTab && tab != nullptr) {
    const bool chosen = has(*option, State_Selected);
    const QRect text = box.adjusted(0, 0, -pixelMetric(PM_TabBarTabHSpace, option, widget) + 4, 0);
    painter->save();
    painter->setFont(with_bold(painter->font(), chosen));
    painter->setPen(palette.color(chosen                          ? accent_role
                                  : has(*option, State_MouseOver) ? QPalette::Text
                                                                  : muted_role));
    painter->drawText(text, Qt::AlignCenter | Qt::TextDontClip, tab->text);
    painter->restore();
    if (chosen)
      draw_box(*painter, QRect(text.left(), box.bottom() - 2, text.width(), 3), 1.5,
               palette.color(accent_role));
    if (has_keyboard_focus(*option)) draw_box(*painter, text, 4, Qt::transparent, palette.color(accent_role));
  } else if (element == CE_ProgressBar && progress != nullptr && progress->maximum > 0) {
    draw_box(*painter, box, box.height() / 2.0, palette.color(line_role));
    draw_box(*painter,
             QRectF(box.topLeft(),
                    QSizeF(1.0 * box.width() * progress->progress / progress->maximum, box.height())),
             box.height() / 2.0, palette.color(accent_role));
  } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea || element == CE_MenuBarEmptyArea) {
    painter->fillRect(box, palette.color(card_role));
    painter->fillRect(box.left(), box.bottom(), box.width(), 1, palette.color(line_role));
  } else if (const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
             element == CE_MenuBarItem && item != nullptr) {
    drawControl(CE_MenuBarEmptyArea, option, painter, widget);
    if (has(*option, State_Selected))
      draw_box(*painter, box.adjusted(0, 1, 0, -2), 4, palette.color(tint_role));
    drawItemText(painter, box,
                 Qt::AlignCenter |
                     (widget != nullptr && widget->hasFocus() ? Qt::TextShowMnemonic : Qt::TextHideMnemonic),
                 palette, true, item->text, QPalette::Text);
  } else if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
             element == CE_HeaderLabel && header != nullptr) {
    drawItemText(painter, box, static_cast<int>(header->textAlignment | Qt::AlignVCenter), palette, true,
                 header->text, muted_role);
  } else if (element != CE_Splitter) {
    QProxyStyle::drawControl(element, option, painter, widget);
  }
}

void Style::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                               const QWidget* widget) const {
  const auto part = [&](SubControl which) { return subControlRect(control, option, which, widget); };
  const auto* slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
  if (control == CC_ComboBox) {
    is_quiet(look_of(widget)) ? draw_button(*painter, *option, look_of(widget))
                              : draw_field(*painter, *option, look_of(widget));
    draw_arrow(*painter, *option, "down", part(SC_ComboBoxArrow));
  } else if (control == CC_SpinBox) {
    draw_field(*painter, *option, look_of(widget));
    draw_arrow(*painter, *option, "up", part(SC_SpinBoxUp).translated(-1, 1));
    draw_arrow(*painter, *option, "down", part(SC_SpinBoxDown).translated(-1, -1));
  } else if (control == CC_Slider && slider != nullptr) {
    draw_slider(*painter, *slider, part(SC_SliderHandle));
  } else if (control == CC_ScrollBar && slider != nullptr) {
    const QWidget* area = widget != nullptr && widget->parentWidget() != nullptr
                              ? widget->parentWidget()->parentWidget()
                              : nullptr;
    painter->fillRect(option->rect,
                      option->palette.color(area != nullptr && area->backgroundRole() == page_role &&
                                                    area->inherits("QScrollArea")
                                                ? page_role
                                                : card_role));
    draw_box(*painter, part(SC_ScrollBarSlider).adjusted(3, 3, -3, -3), 3,
             option->palette.color(has(*option, State_MouseOver) ? muted_role : outline_role));
  } else {
    QProxyStyle::drawComplexControl(control, option, painter, widget);
  }
}

QSize Style::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                              const QWidget* widget) const {
  const QSize usual = QProxyStyle::sizeFromContents(type, option, contents, widget);
  const Look look = look_of(widget);
  const int height =
      option->fontMetrics.height() + (look == Look::Link || is_quiet(look) ? space : 2 * space - 2);
  switch (type) {
    case CT_PushButton:
      return {contents.width() + (look == Look::Link ? 2 : look == Look::Quiet ? space : 3 * space), height};
    case CT_ToolButton:
      return {std::max(contents.width() + space, height), height};
    case CT_ComboBox:
      return {contents.width() + 2 * space + scaled(22), height};
    case CT_LineEdit:
    case CT_SpinBox:
      return {usual.width() + space,
              widget != nullptr && qobject_cast<QAbstractSpinBox*>(widget->parent()) != nullptr
                  ? usual.height()
                  : height};
    case CT_TabBarTab:
      // The chosen tab is bold.
      if (const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option);
          tab != nullptr && widget != nullptr)
        return {QFontMetrics(with_bold(widget->font())).horizontalAdvance(tab->text) + 3 * space, height + 2};
      return usual;
    case CT_MenuItem:
      return usual + QSize(space, usual.height() > 2 * space ? 4 : 0);
    default:
      return usual;
  }
}

QRect Style::subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const {
  const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
  if (element == SE_LineEditContents && frame != nullptr && frame->lineWidth > 0)
    return option->rect.adjusted(space - 2, 1, -2, -1);
  if (element == SE_PushButtonContents && look_of(widget) == Look::Link) return option->rect;
  return QProxyStyle::subElementRect(element, option, widget);
}

QRect Style::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                            const QWidget* widget) const {
  const QRect& box = option->rect;
  const int arrow = scaled(24);
  if (control == CC_ComboBox && part == SC_ComboBoxEditField)
    return box.adjusted(look_of(widget) == Look::Quiet ? 2 : space - 1, 1, -arrow, -1);
  if (control == CC_ComboBox && part == SC_ComboBoxArrow) return box.adjusted(box.width() - arrow, 0, -2, 0);
  const QRect usual = QProxyStyle::subControlRect(control, option, part, widget);
  return control == CC_SpinBox && part == SC_SpinBoxEditField ? usual.adjusted(4, 0, 0, 0) : usual;
}

int Style::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
  switch (metric) {
    case PM_LayoutHorizontalSpacing:
    case PM_LayoutVerticalSpacing:
      return space;
    case PM_ScrollBarExtent:
      return 12;
    case PM_TabBarTabHSpace:
      return 3 * space;
    case PM_ButtonIconSize:
    case PM_MenuButtonIndicator:
      return scaled(18);
    case PM_IndicatorWidth:
    case PM_IndicatorHeight:
    case PM_SliderLength:
    case PM_SliderThickness:
      return scaled(16);
    default:
      return QProxyStyle::pixelMetric(metric, option, widget);
  }
}

int Style::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                     QStyleHintReturn* data) const {
  if (hint == SH_ComboBox_Popup || hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText)
    return 0;
  if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
  if (hint == SH_UnderlineShortcut) return widget != nullptr && widget->inherits("QMenu") ? 1 : 0;
  return QProxyStyle::styleHint(hint, option, widget, data);
}

}  // namespace gpulab
