#pragma once

#include <QChartView>
#include <QGraphicsLayout>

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
  }

 protected:
  /// Called whenever the size or the colours change.
  virtual void rebuild() = 0;
  virtual QString tip_at(QPoint point) const = 0;

  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  bool viewportEvent(QEvent* event) override;
};

}  // namespace gpulab
