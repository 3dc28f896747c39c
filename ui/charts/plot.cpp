#include "ui/charts/plot.hpp"

#include <QAreaSeries>
#include <QLineSeries>
#include <QMouseEvent>
#include <QPainter>
#include <QPalette>
#include <QtMath>
#include <set>

#include "ui/charts/plain_chart_view.hpp"
#include "ui/theme/theme.hpp"

namespace gpulab {
namespace {

using Style = PlotCurve::Style;

double line_height(const QPainter& painter) {
  return QFontMetricsF(painter.font()).height();
}

QColor translucent(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

/// A circle, a square, a triangle, a diamond and a triangle on its tip, in turn.
void paint_shape(QPainter& painter, QPointF middle, double radius, int shape) {
  constexpr std::array<std::pair<int, double>, 5> corners_and_turn{
      {{0, 0}, {4, 45}, {3, 270}, {4, 0}, {3, 90}}};
  const auto [corners, turn] = corners_and_turn.at(shape % corners_and_turn.size());
  if (corners == 0) {
    painter.drawEllipse(middle, radius, radius);
    return;
  }
  QPolygonF polygon;
  for (int i = 0; i < corners; ++i) {
    const double angle = qDegreesToRadians(turn + 360.0 * i / corners);
    polygon << middle + 1.3 * radius * QPointF(std::cos(angle), std::sin(angle));
  }
  painter.drawPolygon(polygon);
}

void paint_markers(QPainter& painter, const PlotCurve& curve, const PlotLayout& layout,
                   const QPalette& palette) {
  const double line = line_height(painter);
  const bool crowded = static_cast<double>(curve.points.size()) * line / 3 > layout.plot.width();
  const double radius = line * (crowded ? 0.08 : curve.style == Style::Markers ? 0.3 : 0.18);
  std::set<std::pair<int, int>> taken;
  for (const PlotPoint& point : curve.points) {
    const QPointF middle = layout.at(point);
    // A dot on top of another would only make a vector file larger.
    if (crowded && !point.flagged && !taken.emplace(middle.x() / radius, middle.y() / radius).second)
      continue;
    painter.setPen(QPen(colour_of(curve.ink, palette), line / 10));
    painter.setBrush(curve.dashed ? palette.color(QPalette::Base) : colour_of(curve.ink, palette));
    if (!point.y && point.label.isEmpty()) {
      const double arm = line / 4;
      for (const QPointF half : {QPointF(arm, arm), QPointF(arm, -arm)})
        painter.drawLine(middle - half, middle + half);
      continue;
    }
    if (point.y && curve.style == Style::Markers)
      painter.drawLine(layout.at(point.x, point.y->low), layout.at(point.x, point.y->high));
    paint_shape(painter, middle, radius, curve.shape);
    if (!point.flagged) continue;
    painter.setPen(QPen(palette.color(error_role), line / 8));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(middle, line / 2, line / 2);
  }
}

void paint_columns(QPainter& painter, const PlotCurve& curve, const PlotLayout& layout,
                   const QPalette& palette) {
  const double line = line_height(painter);
  for (std::size_t i = 0; i + 1 < curve.points.size(); ++i) {
    if (curve.points[i].y->median == 0) continue;
    // One sample in thousands must still show.
    const double top = std::min(layout.at(curve.points[i]).y(), layout.plot.bottom() - line / 6);
    const QRectF column(QPointF(layout.at(curve.points[i]).x(), top),
                        QPointF(layout.at(curve.points[i + 1]).x(), layout.plot.bottom()));
    painter.fillRect(column.adjusted(0, 0, -std::min(line / 14, column.width() / 4), 0),
                     colour_of(curve.ink, palette));
  }
}

void write_along(QPainter& painter, const QLineF& along, const QString& text, double offset) {
  const double line = line_height(painter);
  painter.save();
  painter.translate(along.p1());
  painter.rotate(-along.angle());
  painter.drawText(QRectF(0, offset * line, along.length(), line), Qt::AlignCenter | Qt::TextDontClip, text);
  painter.restore();
}

QString part_name(const PlotCurve& curve) {
  return curve.name.isEmpty() && curve.points.size() == 1 ? curve.points[0].label : curve.name;
}

QString axis_title(const PlotAxis& axis, const Scale& scale) {
  return axis.title + (scale.logarithmic() && !axis.title.isEmpty() ? ", log scale" : "");
}

/// What Qt Charts does not draw beneath the series: the grid, the lane, the marks' lines and any columns.
void paint_beneath(QPainter& painter, const PlotData& data, const PlotLayout& layout,
                   const QPalette& palette) {
  const double stroke = line_height(painter) / 14;
  const QColor grid = palette.color(QPalette::Midlight);
  painter.setPen(QPen(grid, 0.8 * stroke));
  for (const PlotTick& tick : layout.x_ticks)
    painter.drawLine(layout.line_of({PlotMark::Kind::Landmark, tick.value, {}}));
  for (const PlotTick& tick : layout.y_ticks)
    painter.drawLine(layout.line_of({PlotMark::Kind::Level, tick.value, {}}));
  if (!layout.lane.isEmpty()) painter.fillRect(layout.lane, translucent(grid, 110));
  for (const PlotCurve& curve : data.curves) {
    if (curve.style == Style::Columns) paint_columns(painter, curve, layout, palette);
  }
  for (const PlotMark& mark : data.marks) {
    const bool quiet = mark.kind == PlotMark::Kind::Landmark;
    painter.setPen(QPen(mark.ink ? colour_of(*mark.ink, palette) : palette.color(muted_role), 1.3 * stroke,
                        quiet ? Qt::DotLine : Qt::SolidLine));
    painter.drawLine(layout.line_of(mark));
  }
  for (const PlacedLabel& label : layout.labels) {
    // Another mark's line must not run through the words.
    if (label.underlined) painter.fillRect(label.box, palette.color(card_role));
    painter.setPen(QPen(colour_of(label.ink, palette), 0.6 * stroke,
                        label.leader && label.leader->length() > 60 * stroke ? Qt::DotLine : Qt::SolidLine));
    if (label.leader && !label.underlined) painter.drawLine(*label.leader);
  }
}

/// The markers and all text. Sizes follow the painter's font.
void paint_above(QPainter& painter, const PlotData& data, const PlotLayout& layout, const QPalette& palette,
                 double width) {
  const double line = line_height(painter);
  const QRectF& plot = layout.plot;
  for (const PlotCurve& curve : data.curves) {
    if (curve.style != Style::Limit && curve.style != Style::Columns)
      paint_markers(painter, curve, layout, palette);
    if (curve.style != Style::Limit || curve.points.size() < 2) continue;
    const QLineF slope(layout.at(curve.points[0]), layout.at(curve.points[1]));
    painter.setPen(palette.color(muted_role));
    const double length = QFontMetricsF(painter.font()).horizontalAdvance(curve.points[0].label) + 2 * line;
    if (length <= slope.length() + line)
      write_along(painter, {slope.p1(), slope.pointAt(length / slope.length())}, curve.points[0].label,
                  -1.15);
  }
  for (const PlacedLabel& label : layout.labels) {
    // Where no place was free, dots and lines fade behind the words.
    if (!layout.lane.contains(label.box.center()))
      painter.fillRect(label.box.adjusted(0, line / 8, 0, -line / 8),
                       translucent(palette.color(card_role), 200));
    painter.setFont(with_bold(painter.font(), label.tone >= PlacedLabel::Tone::Bold));
    painter.setPen(palette.color(label.tone == PlacedLabel::Tone::Quiet   ? muted_role
                                 : label.tone == PlacedLabel::Tone::Alarm ? error_role
                                                                          : QPalette::Text));
    painter.drawText(label.box, Qt::AlignCenter | Qt::TextDontClip, label.text);
  }
  for (const PlacedLabel& label : layout.labels) {
    painter.setPen(QPen(colour_of(label.ink, palette), line / 11));
    if (label.underlined) painter.drawLine(*label.leader);
  }
  painter.setFont(with_bold(painter.font(), false));
  painter.setPen(palette.color(muted_role));
  write_along(painter, {plot.bottomLeft(), plot.bottomRight()}, axis_title(data.x, layout.x), 1.6);
  write_along(painter, {0, plot.bottom(), 0, plot.top()}, axis_title(data.y, layout.y), 0.1);
  painter.setFont(with_bold(painter.font(), true));
  painter.setPen(palette.color(QPalette::Text));
  painter.drawText(QRectF(0, 0, width, 1.2 * line), Qt::AlignVCenter,
                   QFontMetricsF(painter.font()).elidedText(data.title, Qt::ElideRight, width));
}

}  // namespace

// The series lie on hidden axes from 0 to 1, since one value that Qt's log axis dislikes blanks a whole
// series.
class Plot::View : public PlainChartView {
 public:
  explicit View(Plot& owner) : owner_(owner) { setMouseTracking(true); }

  PlotData shown;
  PlotLayout places{shown, font(), size()};

 protected:
  void rebuild() override {
    places = PlotLayout(shown, font(), size());
    chart()->removeAllSeries();
    chart()->setPlotArea(places.plot);
    for (const PlotCurve& curve : shown.curves) {
      if (curve.style != PlotCurve::Style::Line && curve.style != PlotCurve::Style::Limit) continue;
      for (auto from = curve.points.begin(); from != curve.points.end();) {
        const auto gap = std::find_if(from, curve.points.end(), [](const PlotPoint& p) { return !p.y; });
        if (gap - from > 1) add_stretch(curve, {from, gap});
        from = gap == from ? gap + 1 : gap;
      }
    }
  }

  QString tip_at(QPoint pointer) const override {
    QStringList tips;
    for (const PlotPoint* point : nearest(pointer)) {
      if (!tips.contains(point->tip)) tips.push_back(point->tip);
    }
    if (target_at(pointer) >= 0) tips.push_back("Click to open this run.");
    for (const PlotMark& mark : shown.marks) {
      const QLineF line = places.line_of(mark);
      const double away =
          mark.kind == PlotMark::Kind::Level ? line.y1() - pointer.y() : line.x1() - pointer.x();
      if (tips.isEmpty() && std::abs(away) < 6 * stroke()) return mark.tip;
    }
    return tips.join('\n');
  }

  void drawBackground(QPainter* painter, const QRectF& area) override {
    PlainChartView::drawBackground(painter, area);
    painter->setFont(font());
    paint_beneath(*painter, shown, places, palette());
  }

  void drawForeground(QPainter* painter, const QRectF& /*area*/) override {
    painter->setFont(font());
    paint_above(*painter, shown, places, palette(), width());
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    viewport()->setCursor(target_at(event->pos()) >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
  }

  void mouseReleaseEvent(QMouseEvent* event) override {
    const int target = target_at(event->pos());
    if (event->button() == Qt::LeftButton && target >= 0) emit owner_.chosen(target);
  }

 private:
  void add_stretch(const PlotCurve& curve, std::span<const PlotPoint> points) {
    const auto line_through = [&](double Interval::* figure, QObject* parent) {
      QList<QPointF> corners;
      for (const PlotPoint& point : points)
        corners.push_back({places.x.share(point.x), places.y.share(*point.y.*figure)});
      auto* series = new QLineSeries(parent);
      series->replace(corners);
      return series;
    };
    if (curve.style == PlotCurve::Style::Line) {
      auto* band = new QAreaSeries;
      band->setUpperSeries(line_through(&Interval::high, band));
      band->setLowerSeries(line_through(&Interval::low, band));
      add_series(band);
      band->setPen(Qt::NoPen);
      band->setBrush(translucent(colour_of(curve.ink, palette()), 60));
    }
    QLineSeries* line = line_through(&Interval::median, nullptr);
    add_series(line);
    line->setPen(
        QPen(colour_of(curve.ink, palette()), 1.8 * stroke(), curve.dashed ? Qt::DashLine : Qt::SolidLine));
  }

  /// The point under the pointer, and those that it hides.
  std::vector<const PlotPoint*> nearest(QPoint pointer) const {
    constexpr std::size_t most_tips = 6;
    std::vector<const PlotPoint*> found;
    double least = fontMetrics().height();
    for (const PlotCurve& curve : shown.curves) {
      for (std::size_t i = 0; i < curve.points.size(); ++i) {
        const PlotPoint& point = curve.points[i];
        const QPointF place = places.at(point);
        if (curve.style == PlotCurve::Style::Columns) {
          if (i + 1 < curve.points.size() && place.x() <= pointer.x() &&
              pointer.x() < places.at(curve.points[i + 1]).x())
            return {&point};
          continue;
        }
        const double away = QLineF(place, pointer).length();
        if (away > least + stroke() || point.tip.isEmpty()) continue;
        if (away < least - stroke() || (found.size() == most_tips && away < least)) found.clear();
        least = std::min(least, away);
        if (found.size() < most_tips) found.push_back(&point);
      }
    }
    return found;
  }

  int target_at(QPoint pointer) const {
    const auto points = nearest(pointer);
    return points.empty() ? -1 : points.front()->target;
  }

  Plot& owner_;
};

Plot::Plot(const QString& name) : view_(new View(*this)) {
  hold(name, view_);
}

void Plot::show_plot(PlotData plot) {
  setAccessibleName(plot.title);
  QStringList names;
  for (const PlotCurve& curve : plot.curves) names.push_back(curve.name);
  for (const PlotMark& mark : plot.marks) names.push_back(mark.label);
  names.removeAll("");
  setAccessibleDescription(names.join("; "));
  view_->shown = std::move(plot);
  view_->redraw();
}

const PlotData& Plot::plot() const {
  return view_->shown;
}

const PlotLayout& Plot::places() const {
  return view_->places;
}

QStringList Plot::parts() const {
  QStringList names;
  for (const PlotCurve& curve : plot().curves) names.push_back(part_name(curve));
  names.removeAll("");
  names.removeDuplicates();
  return names;
}

std::unique_ptr<Chart> Plot::clone(const ChartOptions& options) const {
  PlotData chosen = plot();
  std::erase_if(chosen.curves,
                [&](const PlotCurve& curve) { return options.left_out.contains(part_name(curve)); });
  if (options.linear) chosen.y.logarithmic = false;
  auto other = std::make_unique<Plot>(objectName());
  other->show_plot(chosen);
  return other;
}

}  // namespace gpulab
