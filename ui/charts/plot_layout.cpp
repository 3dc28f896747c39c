#include "ui/charts/plot_layout.hpp"

#include <algorithm>

#include "ui/theme/theme.hpp"

namespace gpulab {
namespace {

using Tone = PlacedLabel::Tone;

// Past this, names would cover the plot. The tooltips still have them.
constexpr std::size_t most_labels = 60;

const PlotPoint* last_with_value(const PlotCurve& curve) {
  const auto found = std::find_if(curve.points.rbegin(), curve.points.rend(),
                                  [](const PlotPoint& p) { return p.y.has_value(); });
  return found == curve.points.rend() ? nullptr : &*found;
}

}  // namespace

PlotLayout::PlotLayout(const PlotData& data, const QFont& font, QSizeF size)
    : metrics_(font), bold_metrics_(with_bold(font)), size_(size), line_(metrics_.height()) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const PlotCurve& curve : data.curves) {
    for (const PlotPoint& point : curve.points) {
      xs.push_back(point.x);
      if (point.y) ys.insert(ys.end(), {point.y->low, point.y->high});
    }
  }
  for (const PlotMark& mark : data.marks)
    (mark.kind == PlotMark::Kind::Level ? ys : xs).push_back(mark.value);
  x = Scale(data.x, xs);
  y = Scale(data.y, ys);
  place_frame(data);
  for (const PlotCurve& curve : data.curves) {
    const bool joined = curve.style == PlotCurve::Style::Line || curve.style == PlotCurve::Style::Limit;
    for (std::size_t i = 0; i < curve.points.size() && curve.points.size() <= most_labels; ++i) {
      const QPointF here = at(curve.points[i]);
      if (curve.style != PlotCurve::Style::Limit)
        markers_.emplace_back(here - QPointF(line_, line_) / 3, QSizeF(line_, line_) * 2 / 3);
      const QLineF stretch(here, at(curve.points[joined && i > 0 ? i - 1 : i]));
      for (int step = 0; step * line_ < stretch.length(); ++step)
        traces_.push_back(stretch.pointAt(step * line_ / stretch.length()));
    }
  }
  for (const PlotCurve& curve : data.curves) keep_slope_text_clear(curve);
  name_curves(data);
  name_points(data);
  name_marks(data);
}

void PlotLayout::keep_slope_text_clear(const PlotCurve& curve) {
  if (curve.style != PlotCurve::Style::Limit || curve.points.size() < 2) return;
  const QLineF slope(at(curve.points[0]), at(curve.points[1]));
  const double length = std::min(size_of(curve.points[0].label).width(), slope.length() - line_);
  for (int step = 1; step * line_ < length + line_ / 2; ++step)
    markers_.emplace_back(slope.pointAt(step * line_ / slope.length()) - QPointF(0, 1.4 * line_),
                          QSizeF(line_, line_));
}

QPointF PlotLayout::at(double x_value, double y_value) const {
  return {plot.left() + plot.width() * x.share(x_value), plot.bottom() - plot.height() * y.share(y_value)};
}

QPointF PlotLayout::at(const PlotPoint& point) const {
  return point.y ? at(point.x, point.y->median) : QPointF(at(point.x, 1).x(), lane.center().y());
}

QLineF PlotLayout::line_of(const PlotMark& mark) const {
  const QPointF place = at(mark.value, mark.value);
  return mark.kind == PlotMark::Kind::Level ? QLineF(plot.left(), place.y(), plot.right(), place.y())
                                            : QLineF(place.x(), plot.top(), place.x(), plot.bottom());
}

QSizeF PlotLayout::size_of(const QString& text, Tone tone) const {
  return {(tone >= Tone::Bold ? bold_metrics_ : metrics_).horizontalAdvance(text) + line_ / 3, line_};
}

void PlotLayout::place_frame(const PlotData& data) {
  bool has_lane = false;
  double right = line_;
  for (const PlotCurve& curve : data.curves) {
    has_lane = has_lane || std::ranges::any_of(curve.points, [](const PlotPoint& p) { return !p.y; });
    if (!curve.name.isEmpty() && last_with_value(curve) != nullptr)
      right = std::max(right, size_of(curve.name).width() + 1.3 * line_);
  }
  const double top = (has_lane ? 3.5 : 1.8) * line_;
  const double height = std::max(size_.height() - top - 2.7 * line_, line_);
  y_ticks = y.ticks(2 * line_ / height);
  double left = has_lane ? size_of(data.lane).width() : 0;
  for (const PlotTick& tick : y_ticks) left = std::max(left, size_of(tick.label).width());
  left += (data.y.title.isEmpty() ? 0.4 : 1.7) * line_;
  plot = {left, top, std::max(size_.width() - left - std::min(right, size_.width() / 2), line_), height};
  if (has_lane) lane = {left, top - 1.7 * line_, plot.width(), 1.25 * line_};

  double widest = 2 * line_;
  for (int pass = 0; pass < 2; ++pass) {  // The first finds how wide the labels are.
    x_ticks = x.ticks((widest + line_ / 2) / plot.width());
    for (const PlotTick& tick : x_ticks) widest = std::max(widest, size_of(tick.label).width());
  }
  const auto add = [&](const QString& text, QPointF middle, double shift) {
    QRectF box({}, size_of(text));
    box.moveCenter(middle + QPointF(shift * box.width(), 0));
    if (box.right() <= size_.width()) labels.push_back({text, box, Tone::Quiet});
  };
  for (const PlotTick& tick : x_ticks) add(tick.label, {at(tick.value, 1).x(), plot.bottom() + line_}, 0);
  for (const PlotTick& tick : y_ticks) add(tick.label, {left - line_ / 4, at(1, tick.value).y()}, -0.5);
  if (has_lane) add(data.lane, {left - line_ / 4, lane.center().y()}, -0.5);
}

// Names that would overlap are pushed apart, and a leader leads to each.
void PlotLayout::name_curves(const PlotData& data) {
  std::vector<PlacedLabel> names;
  for (const PlotCurve& curve : data.curves) {
    const PlotPoint* last = last_with_value(curve);
    if (curve.name.isEmpty() || last == nullptr) continue;
    const QString text =
        metrics_.elidedText(curve.name, Qt::ElideMiddle, size_.width() - plot.right() - line_);
    names.push_back({text, {{}, size_of(text)}, Tone::Plain, QLineF(at(*last), {}), curve.ink});
  }
  std::ranges::sort(names, {},
                    [](const PlacedLabel& name) { return std::pair{name.leader->y1(), name.text}; });
  names.resize(std::min(names.size(), static_cast<std::size_t>(std::max(plot.bottom() / line_ - 1.5, 0.0))));
  double middle = line_;
  for (std::size_t i = 0; i < names.size(); ++i) {
    middle = std::min(std::max(middle + line_, names[i].leader->y1()),
                      plot.bottom() - line_ * (static_cast<double>(names.size() - i) - 0.8));
    names[i].box.moveTopLeft({plot.right() + 0.9 * line_, middle - line_ / 2});
    names[i].leader->setP2({names[i].box.left(), middle});
    labels.push_back(names[i]);
  }
}

QRectF PlotLayout::best_of(const std::vector<QRectF>& places) const {
  const QRectF room = plot.united(lane);
  const auto cost = [&](const QRectF& box) {
    const QRectF inner = box.adjusted(0, 0.01, 0, -0.01);
    return (room.contains(inner) ? 0 : 5000) +
           1000 *
               std::ranges::count_if(labels, [&](const auto& other) { return other.box.intersects(inner); }) +
           20 * std::ranges::count_if(markers_,
                                      [&](const QRectF& marker) { return marker.intersects(inner); }) +
           std::ranges::count_if(traces_, [&](QPointF trace) { return inner.contains(trace); }) +
           60 * std::ranges::count_if(
                    uprights_,
                    [&](double across) { return inner.left() < across && across < inner.right(); }) +
           (&box - places.data()) / 2;
  };
  return *std::ranges::min_element(places, {}, cost);
}

void PlotLayout::name_marks(const PlotData& data) {
  for (const PlotMark& mark : data.marks) {
    if (mark.label.isEmpty()) continue;
    uprights_.clear();
    for (const PlotMark& other : data.marks) {
      if (other.kind == mark.kind) uprights_.push_back(line_of(other).x1());
    }
    const Tone tone = mark.kind == PlotMark::Kind::Answer ? Tone::Bold : Tone::Quiet;
    const QSizeF size = size_of(mark.label, tone);
    const QLineF line = line_of(mark);
    const double gap = line_ / 8;
    std::vector<QRectF> places;
    if (mark.kind == PlotMark::Kind::Level) {
      for (const double left : {plot.right() - size.width(), plot.left()}) {
        for (const double top : {line.y1() - line_ - gap, line.y1() + gap})
          places.emplace_back(QPointF(left, top), size);
      }
    }
    // Rows lie a little apart, so that one name's underline does not touch the next.
    const double pitch = 1.25 * line_;
    for (int row = 0;
         mark.kind != PlotMark::Kind::Level && row * pitch < std::max(plot.height() - line_, 1.0); ++row) {
      const double top = tone == Tone::Bold ? plot.top() + row * pitch : plot.bottom() - row * pitch - line_;
      for (const double left : {line.x1() + gap, line.x1() - gap - size.width()})
        places.emplace_back(QPointF(left, top), size);
    }
    QRectF box = best_of(places);
    // Too wide for either side of its line.
    if (mark.kind != PlotMark::Kind::Level && (box.left() < plot.left() || box.right() > plot.right()))
      box.moveLeft(plot.center().x() - size.width() / 2);
    PlacedLabel& label = labels.emplace_back(PlacedLabel{mark.label, box, tone});
    if (!mark.ink) continue;
    // Underlined from its own line on, so that it cannot be taken for a neighbour's name.
    label.ink = *mark.ink;
    label.leader = {line.x1(), label.box.bottom(),
                    label.box.left() > line.x1() ? label.box.right() : label.box.left(), label.box.bottom()};
    label.underlined = true;
  }
}

void PlotLayout::name_points(const PlotData& data) {
  for (const PlotCurve& curve : data.curves) {
    for (const PlotPoint& point : curve.points) {
      if (point.label.isEmpty() || curve.style == PlotCurve::Style::Limit || labels.size() > most_labels)
        continue;
      const Tone tone = point.flagged ? Tone::Alarm : Tone::Plain;
      const QSizeF size = size_of(point.label, tone);
      const QPointF from = at(point);
      std::vector<QRectF> places;
      for (int i = 0; i < 4 * std::max(plot.height() / line_, 1.0); ++i) {
        const double rows = (i % 2 == 0 ? -i : i + 1) / 4.0;  // Half a line below, then above, and so on.
        const double away = (rows == 0 ? 0.55 : 1.3) * line_;
        for (const double left : {from.x() + away, from.x() - away - size.width()})
          places.emplace_back(QPointF(left, from.y() + (rows - 0.5) * line_), size);
      }
      const QRectF box = best_of(places);
      const QPointF to(box.left() > from.x() ? box.left() : box.right(), box.center().y());
      labels.push_back({point.label, box, tone, QLineF(from, to), curve.ink});
    }
  }
}

}  // namespace gpulab
