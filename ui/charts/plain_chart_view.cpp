#include "ui/charts/plain_chart_view.hpp"

#include <QHelpEvent>
#include <QToolTip>

#include "ui/text.hpp"

namespace gpulab {

void PlainChartView::resizeEvent(QResizeEvent* event) {
  QChartView::resizeEvent(event);
  rebuild();
}

void PlainChartView::changeEvent(QEvent* event) {
  QChartView::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) rebuild();
}

bool PlainChartView::viewportEvent(QEvent* event) {
  const auto* help = dynamic_cast<QHelpEvent*>(event);
  if (help == nullptr) return QChartView::viewportEvent(event);
  QToolTip::showText(help->globalPos(), tooltip(tip_at(help->pos())), this);
  return true;
}

}  // namespace gpulab
