#include "ui/charts/bar_chart.hpp"

#include <QAreaSeries>
#include <QLineSeries>
#include <algorithm>
#include "compute/diff/qt_text.hpp"
#include "ui/charts/chart_legend.hpp"
#include "ui/charts/plain_chart_view.hpp"

namespace gpulab {
namespace {

// Heights are in lines of text.
constexpr double row_gap = 0.35;
constexpr double title_height = 1.6;
constexpr double axis_height = 1.45;
constexpr double thickest_stretch = 2.8;

double pitch_of(const Bar& bar) {
  return bar.minor ? 0.62 : 1;
}

double row_height(const BarRow& row) {
  double bars = 0;
  for (const Bar& bar : row.bars) bars += pitch_of(bar);
  return std::max(bars, 1.0) + row_gap;
}

}  // namespace

// Qt's own bar series cannot colour single bars or draw intervals. So each bar is an area on hidden axes, and
// the text is painted around them.
class BarChart::View : public PlainChartView {
 public:
  View() { setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); }

  const BarData& bars() const { return bars_; }

  void offer_height(int height) override {
    if (std::exchange(offered_, height) != height) redraw();
  }

  void show_bars(BarData bars) {
    bars_ = std::move(bars);
    if (bars_.rows.size() > BarData::most_rows) {
      bars_.title += QString(", the first %1 of %2").arg(BarData::most_rows).arg(bars_.rows.size());
      bars_.rows.resize(BarData::most_rows);
    }
    scale_ = scale_of(bars_);
    lines_ = 0;
    for (const auto& row : bars_.rows) lines_ += row_height(row);
    redraw();
  }

 protected:
  void rebuild() override {
    const double frame = (title_height + axis_height) * line() + legend().height();
    const double usual = offered_ > 0 ? 1 : std::clamp(14 / std::max(lines_, 1.0), 1.0, 1.45);
    const double stretch =
        std::clamp((offered_ - frame) / line() / std::max(lines_, 1.0), usual, thickest_stretch);
    setFixedHeight(static_cast<int>(std::max(lines_, 1.0) * stretch * line() + frame));
    chart()->removeAllSeries();
    if (bars_.rows.empty()) return;
    place_plot(height() - frame);
    for_each_bar([&](const Bar& bar, double y) {
      if (!bar.value) return;
      if (bar.segments.empty()) add_area(0, scale_.share(bar.value->median), y, bar, bar.ink);
      for (double from = 0; const auto& [length, ink] : bar.segments) {
        if (ink) add_area(scale_.share(from), scale_.share(from + length), y, bar, *ink);
        from += length;
      }
    });
  }

  QString tip_at(QPoint point) const override {
    QString tip;
    for_each_row([&](const BarRow& row, double top) {
      if (point.y() >= to_scene(0, top).y() && point.y() < to_scene(0, top - row_height(row)).y())
        tip = row.tip;
    });
    return tip;
  }

  void drawBackground(QPainter* painter, const QRectF& area) override {
    PlainChartView::drawBackground(painter, area);
    bool has_values = false;
    for_each_bar([&](const Bar& bar, double /*y*/) { has_values = has_values || bar.value.has_value(); });
    if (!has_values) return;
    const QRectF plot = chart()->plotArea();
    painter->setFont(font_of(Type::Caption, font()));
    painter->setPen(palette().color(muted_role));
    for (const auto& [value, label] : scale_.ticks(4 * line() / plot.width())) {
      const double x = to_scene(scale_.share(value), 0).x();
      painter->fillRect(QRectF(std::floor(x), plot.top(), 1, plot.height()), palette().color(line_role));
      painter->drawText(QRectF(x - 5 * line(), plot.bottom(), 10 * line(), 1.2 * line()), Qt::AlignCenter,
                        label);
    }
  }

  void drawForeground(QPainter* painter, const QRectF& /*area*/) override {
    const auto write = [&](QPointF left, const QString& text, const QFont& type, QPalette::ColorRole role,
                           Qt::Alignment side = Qt::AlignLeft) {
      painter->setFont(type);
      painter->setPen(palette().color(role));
      painter->drawText(QRectF(left.x(), left.y() - height(), width() - left.x() - 2, 2 * height()),
                        static_cast<int>(side | Qt::AlignVCenter), text);
    };
    QString title = bars_.title;
    if (scale_.logarithmic())
      title = title.endsWith(')') ? title.chopped(1) + ", log scale)" : title + " (log scale)";
    write({0, line() / 2}, QFontMetrics(with_bold(font())).elidedText(title, Qt::ElideRight, width()),
          with_bold(font()), QPalette::Text);
    legend().paint(*painter, height() - legend().height() - 1, palette());
    for_each_row([&](const BarRow& row, double top) {
      const QPointF start =
          to_scene(0, top - (row.bars.size() > 1 && row.bars[1].minor ? 1 + row_gap : row_height(row)) / 2);
      const QFont type = with_bold(font(), row.strong);
      write({0, start.y()}, QFontMetrics(type).elidedText(row.name, Qt::ElideMiddle, qRound(start.x()) - 2),
            type, QPalette::Text);
      write(start, row.verdict, type, QPalette::Text, Qt::AlignRight);
      if (row.bars.empty()) write(start + QPointF(label_gap(), 0), row.absent, font(), muted_role);
    });
    for_each_bar([&](const Bar& bar, double y) {
      const QPointF end = to_scene(end_of(bar), y);
      const QFont type = font_of(bar.minor ? Type::Caption : Type::Small, font());
      const QPointF text = end + QPointF(label_gap(), 0);
      write(text, bar.label, type, bar.minor ? muted_role : QPalette::Text);
      write(text + QPointF(QFontMetricsF(type).horizontalAdvance(bar.label + "  "), 0), bar.remark, type,
            muted_role);
      if (!bar.value || bar.value->low == bar.value->high) return;
      painter->setPen(QPen(palette().color(bar.minor ? muted_role : QPalette::Text), 0.9 * stroke()));
      draw_interval(*painter, {to_scene(scale_.share(bar.value->low), y), end},
                    (bar.minor ? 2 : 3) * stroke());
    });
  }

 private:
  double line() const { return fontMetrics().height(); }
  double label_gap() const { return 5 * stroke(); }
  double end_of(const Bar& bar) const { return bar.value ? scale_.share(bar.value->high) : 0; }

  ChartLegend legend() const { return {bars_.legend, font(), static_cast<double>(width())}; }

  void add_area(double from, double to, double y, const Bar& bar, Ink ink) {
    // The pen rounds the corners, and the area is smaller by what the pen adds.
    const double pen = bar.segments.empty() ? (bar.hollow ? 1.3 : 3) * stroke() : 0;
    const QRectF plot = chart()->plotArea();
    const double half = std::max((bar.minor ? 0.15 : 0.43) - pen / 2 * lines_ / plot.height(), 0.01);
    const double inset = std::min(pen / 2 / plot.width(), (to - from) / 2);
    auto* area = new QAreaSeries;
    const auto edge = [&](double at) {
      auto* series = new QLineSeries(area);
      series->replace(QList<QPointF>{{from + inset, at}, {to - inset, at}});
      return series;
    };
    area->setUpperSeries(edge(y + half));
    area->setLowerSeries(edge(y - half));
    add_series(area);
    const QColor colour = colour_of(ink, palette());
    area->setPen(pen > 0 ? QPen(colour, pen, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin) : Qt::NoPen);
    area->setBrush(bar.hollow ? palette().color(card_role) : colour);
  }

  void for_each_row(const auto& visit) const {
    for (double top = lines_; const auto& row : bars_.rows)
      visit(row, std::exchange(top, top - row_height(row)));
  }

  void for_each_bar(const auto& visit) const {
    for_each_row([&](const BarRow& row, double top) {
      for (top -= row_gap / 2; const auto& bar : row.bars)
        visit(bar, std::exchange(top, top - pitch_of(bar)) - pitch_of(bar) / 2);
    });
  }

  QPointF to_scene(double share, double y) const {
    const QRectF plot = chart()->plotArea();
    return {plot.left() + plot.width() * share, plot.bottom() - plot.height() * y / lines_};
  }

  /// As wide as leaves room for the names, for every bar's label and for the verdicts.
  void place_plot(double plot_height) {
    const QFontMetricsF bold(with_bold(font()));
    const QFontMetricsF small(font_of(Type::Small, font()));
    double names = 0;
    double verdicts = 0;
    for (const BarRow& row : bars_.rows) {
      names = std::max(names, bold.horizontalAdvance(row.name));
      verdicts = std::max(verdicts, bold.horizontalAdvance(row.verdict));
    }
    const double left = std::min(names + line(), 0.4 * width());
    const double room = width() - left - (verdicts > 0 ? verdicts + line() / 2 : 0);
    double plot_width = room - 1.5 * line();
    for_each_bar([&](const Bar& bar, double /*y*/) {
      const double label =
          small.horizontalAdvance((bar.label + "  " + bar.remark).trimmed()) + 2 * label_gap();
      plot_width = std::min(plot_width, (room - label) / std::max(end_of(bar), 0.01));
    });
    chart()->setPlotArea({left, title_height * line(), std::max(plot_width, 3 * line()), plot_height});
    y_axis->setRange(0, lines_);
  }

  BarData bars_;
  Scale scale_;
  double lines_ = 0;
  int offered_ = 0;
};

BarChart::BarChart(const QString& name) : view_(new View) {
  hold(name, view_);
}

void BarChart::show_bars(BarData bars) {
  setAccessibleName(bars.title);
  view_->show_bars(std::move(bars));
}

QStringList BarChart::parts() const {
  QStringList names;
  for (const BarRow& row : bars().rows) names.push_back(row.name);
  return names;
}

std::unique_ptr<Chart> BarChart::clone(const ChartOptions& options) const {
  BarData chosen = bars();
  std::erase_if(chosen.rows, [&](const BarRow& row) { return options.left_out.contains(row.name); });
  chosen.linear = chosen.linear || options.linear;
  auto other = std::make_unique<BarChart>(objectName());
  other->show_bars(chosen);
  return other;
}

const BarData& BarChart::bars() const {
  return view_->bars();
}

}  // namespace gpulab
