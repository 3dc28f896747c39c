#include "ui/charts/bar_legend.hpp"

#include <QPainter>

namespace gpulab {
namespace {

// In lines of text.
constexpr double line_pitch = 1.25;
constexpr double sign_room = 1.1;

}  // namespace

BarLegend::BarLegend(const std::vector<LegendEntry>& entries, const QFont& font, double width)
    : metrics_(font), width_(width) {
  for (const LegendEntry& entry : entries) {
    if (lines_.empty() || lines_.back().width + width_of(entry) > width) lines_.emplace_back();
    lines_.back().entries.push_back(entry);
    lines_.back().width += width_of(entry);
  }
}

double BarLegend::width_of(const LegendEntry& entry) const {
  return metrics_.horizontalAdvance(entry.text) + 2 * sign_room * metrics_.height();
}

double BarLegend::height() const {
  return static_cast<double>(lines_.size()) * line_pitch * metrics_.height();
}

void BarLegend::paint(QPainter& painter, double top) const {
  const double size = metrics_.height();
  for (const Line& line : lines_) {
    double left = std::max((width_ - line.width + sign_room * size) / 2, 1.0);
    for (const LegendEntry& entry : line.entries) {
      const QRectF sign(left, top + 0.2 * size, 0.7 * size, 0.6 * size);
      painter.save();
      if (entry.ink) {
        painter.setPen(QPen(ink(*entry.ink), size / 11));
        painter.setBrush(entry.hollow ? QBrush() : ink(*entry.ink));
        painter.drawRect(sign);
      } else {
        painter.drawLines(QList<QLineF>{{sign.topLeft(), sign.bottomLeft()},
                                        {sign.topRight(), sign.bottomRight()},
                                        {sign.left(), sign.center().y(), sign.right(), sign.center().y()}});
      }
      painter.restore();
      painter.drawText(QPointF(left + sign_room * size, top + metrics_.ascent()), entry.text);
      left += width_of(entry);
    }
    top += line_pitch * size;
  }
}

}  // namespace gpulab
