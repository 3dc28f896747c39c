#pragma once

#include <QChartView>
#include <QGraphicsLayout>

class QValueAxis;

namespace gpulab {

/// A chart without frame, legend or margins, whose subclass places the plot and paints the text around it.
class PlainChartView : public QChartView {
 public:
  PlainChartView() {
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setMargins({2, 4, 6, 0});
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setAcceptDrops(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  }

  /// For a view that chooses its own height: it may take up to this much.
  virtual void offer_height(int /*height*/) {}

 protected:
  /// Called whenever the size, the font or the colours change.
  virtual void rebuild() = 0;
  virtual QString tip_at(QPoint point) const = 0;

  /// The width of a thin line. Pens and gaps are multiples of it, so that they grow with the type.
  double stroke() const { return fontMetrics().height() / 14.0; }
  QFont bold_font() const;
  /// From 0 to 1. It only places the series.
  QValueAxis* add_hidden_axis(Qt::Alignment side);

  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  bool viewportEvent(QEvent* event) override;
};

}  // namespace gpulab
