#include "ui/charts/bar_chart.hpp"

#include <QApplication>
#include <QAreaSeries>
#include <QCategoryAxis>
#include <QLineSeries>
#include <QVBoxLayout>
#include <algorithm>
#include <ranges>

#include "ui/charts/bar_scale.hpp"
#include "ui/charts/plain_chart_view.hpp"

namespace gpulab {
namespace {

// Heights are in lines of text. A row has one for each of its bars, and a gap.
constexpr double row_gap = 0.45;
constexpr double bar_thickness = 0.84;
constexpr double title_and_axis = 4.2;
constexpr int label_gap = 5;

double row_height(const BarRow& row) {
  return static_cast<double>(std::max<std::size_t>(1, row.bars.size())) + row_gap;
}

/// Where its label starts.
double end_of(const Bar& bar, const BarScale& scale) {
  return bar.value ? std::max(scale.position(bar.value->high), scale.origin()) : scale.origin();
}

}  // namespace

// Qt's own bar series cannot start at 1 on a log axis, colour single bars or draw intervals. So each bar is
// an area on plain axes, whose positions BarScale works out, and the labels are painted on top.
class BarChart::View : public PlainChartView {
 public:
  const BarData& bars() const { return bars_; }

  void show_bars(BarData bars) {
    bars_ = std::move(bars);
    height_ = 0;
    for (const auto& row : bars_.rows) height_ += row_height(row);
    setFixedHeight(
        qRound((std::max(height_ * line_stretch(), 3.0) + title_and_axis) * fontMetrics().height()));
    rebuild();
  }

 protected:
  void rebuild() override {
    chart()->removeAllSeries();
    for (QAbstractAxis* axis : chart()->axes()) {
      chart()->removeAxis(axis);
      delete axis;
    }
    const BarScale scale(bars_);
    setBackgroundBrush(QApplication::palette().base());
    if (bars_.rows.empty()) return;
    add_axes(scale);
    for_each_bar([&](const Bar& bar, double y) {
      if (!bar.value) return;
      auto* area = new QAreaSeries;
      const auto edge = [&](double at) {
        auto* line = new QLineSeries(area);
        line->replace(QList<QPointF>{{scale.origin(), at}, {scale.position(bar.value->median), at}});
        return line;
      };
      area->setUpperSeries(edge(y + bar_thickness / 2));
      area->setLowerSeries(edge(y - bar_thickness / 2));
      chart()->addSeries(area);
      area->setPen(Qt::NoPen);
      area->setBrush(ink(bar.ink));
      for (QAbstractAxis* axis : chart()->axes()) area->attachAxis(axis);
    });
    viewport()->update();
  }

  QString tip_at(QPoint point) const override {
    QString tip;
    for_each_row([&](const BarRow& row, double top) {
      if (point.y() >= to_scene(0, top).y() && point.y() < to_scene(0, top - row_height(row)).y())
        tip = row.tip;
    });
    return tip;
  }

  void drawForeground(QPainter* painter, const QRectF& /*area*/) override {
    const BarScale scale(bars_);
    QFont bold = font();
    bold.setBold(true);
    painter->setFont(bold);
    painter->setPen(palette().color(QPalette::Text));
    painter->drawText(QRect(0, 0, width(), 2 * fontMetrics().height()), Qt::AlignCenter,
                      bars_.title + (scale.logarithmic() ? ", log scale" : ""));
    painter->setFont(font());
    const auto write = [&](double position, double y, const QString& text, QPalette::ColorRole role,
                           int indent = 0) {
      const QPointF at = to_scene(position, y) + QPointF(indent, 0);
      painter->setPen(palette().color(role));
      painter->drawText(QRectF(at.x() + label_gap, at.y() - 20, width(), 40), Qt::AlignVCenter, text);
    };
    for_each_row([&](const BarRow& row, double top) {
      if (row.bars.empty()) write(scale.origin(), top - row_height(row) / 2, row.absent, muted_role);
    });
    for_each_bar([&](const Bar& bar, double y) {
      const double end = end_of(bar, scale);
      write(end, y, bar.remark, muted_role, fontMetrics().horizontalAdvance(bar.label + "   "));
      write(end, y, bar.label, QPalette::Text);
      if (!bar.value || bar.value->low == bar.value->high) return;
      const QPointF low = to_scene(scale.position(bar.value->low), y);
      const QPointF high = to_scene(scale.position(bar.value->high), y);
      const QPointF cap(0, 3);
      painter->drawLines(QList<QLineF>{{low, high}, {low - cap, low + cap}, {high - cap, high + cap}});
    });
  }

 private:
  /// A short chart has room for thicker bars, and a very long one closes up.
  double line_stretch() const {
    return height_ > 22 ? 0.93 : std::clamp(11 / std::max(height_, 1.0), 1.05, 1.7);
  }

  template <class Visit>
  void for_each_row(Visit visit) const {
    double top = height_;
    for (const auto& row : bars_.rows) {
      visit(row, top);
      top -= row_height(row);
    }
  }

  template <class Visit>
  void for_each_bar(Visit visit) const {
    for_each_row([&](const BarRow& row, double top) {
      double middle = top - row_gap / 2 + 0.5;
      for (const auto& bar : row.bars) visit(bar, --middle);
    });
  }

  QPointF to_scene(double position, double y) const {
    const QRectF plot = chart()->plotArea();
    return {plot.left() + plot.width() * (position - start_) / (end_ - start_),
            plot.bottom() - plot.height() * y / height_};
  }

  QCategoryAxis* add_axis(Qt::Alignment side, double start, double end) {
    auto* axis = new QCategoryAxis;
    axis->setRange(start, end);
    axis->setStartValue(start - (end - start) * 1e-6);
    axis->setTruncateLabels(false);
    axis->setLabelsFont(font());
    axis->setLabelsColor(palette().color(side == Qt::AlignLeft ? QPalette::Text : muted_role));
    axis->setLineVisible(false);
    axis->setGridLineVisible(side == Qt::AlignBottom);
    axis->setGridLineColor(palette().color(QPalette::Midlight));
    chart()->addAxis(axis, side);
    return axis;
  }

  void add_axes(const BarScale& scale) {
    const QFontMetrics metrics = fontMetrics();
    int names = 0;
    for_each_row([&](const BarRow& row, double /*top*/) {
      names = std::max(names, metrics.horizontalAdvance(row.name));
    });

    // The plot is placed by hand, so that the room for the labels can be known before they are drawn.
    const double line = metrics.height();
    const QRectF plot(names + 20, 2.2 * line, std::max(width() - names - 26, 80),
                      height() - title_and_axis * line);
    chart()->setPlotArea(plot);
    double per_pixel = 0;
    const auto make_room = [&](double end, const QString& label) {
      const double left_for_bar = plot.width() - metrics.horizontalAdvance(label) - 2 * label_gap;
      per_pixel = std::max(per_pixel, (end - scale.start()) / std::max(left_for_bar, 30.0));
    };
    make_room(scale.reach(), {});
    make_room(scale.origin(), "expected-failure");
    for_each_bar([&](const Bar& bar, double /*y*/) {
      make_room(end_of(bar, scale), bar.remark.isEmpty() ? bar.label : bar.label + "   " + bar.remark);
    });
    start_ = scale.start();
    end_ = start_ + per_pixel * plot.width();

    auto* values = add_axis(Qt::AlignBottom, start_, end_);
    values->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    const double tick_room = per_pixel * metrics.horizontalAdvance("100 ms  ");
    for (const auto& tick : scale.ticks(end_ - tick_room / 2, tick_room))
      values->append(tick.label, tick.position);

    auto* rows = add_axis(Qt::AlignLeft, 0, height_);
    double top = 0;
    for (const auto& row : bars_.rows | std::views::reverse)
      rows->append(row.name.toHtmlEscaped(), top += row_height(row));
  }

  BarData bars_;
  double height_ = 0;
  double start_ = 0;
  double end_ = 1;
};

BarChart::BarChart(const QString& name) : view_(new View) {
  setObjectName(name);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(view_);
  view_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void BarChart::show_bars(BarData bars) {
  setAccessibleName(bars.title);
  view_->show_bars(std::move(bars));
}

const BarData& BarChart::bars() const {
  return view_->bars();
}

}  // namespace gpulab
