#include "ui/inspector/map_legend.hpp"

#include <QPainter>

#include "compute/core/text.hpp"
#include "ui/inspector/comparison.hpp"
#include "ui/text.hpp"

namespace gpulab {
namespace {

constexpr int gap = 5;

}  // namespace

MapLegend::MapLegend() {
  setObjectName("map_legend");
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  setToolTip(tooltip(
      "Each pixel shows the largest difference among its channels. The gain is how much that is "
      "amplified to fill the colour scale. A shrunken map keeps the maximum, so no pixel gets lost."));
}

void MapLegend::show_map(const DifferenceMap& map, DType dtype) {
  entries_ = {{DifferenceMap::same, DifferenceMap::same, "same"}};
  if (map.scale > 0) {
    const double full_range = dtype == DType::UInt8 ? 255 : 1;
    entries_.front().text += "     0";
    entries_.push_back(
        {1, DifferenceMap::top,
         amount_text(map.scale, dtype) + qt(" (gain " + format_ratio(full_range / map.scale) + ")")});
  }
  if (map.non_finite_pixels > 0)
    entries_.push_back({DifferenceMap::non_finite, DifferenceMap::non_finite, "NaN or infinity"});
  QStringList texts;
  for (const auto& entry : entries_) texts.push_back(entry.text);
  setAccessibleName("Legend: " + texts.join(", "));
  updateGeometry();
  update();
}

int MapLegend::swatch_width(const Entry& entry) const {
  return fontMetrics().height() * (entry.first == entry.last ? 1 : 7);
}

QSize MapLegend::sizeHint() const {
  int total = 0;
  for (const auto& entry : entries_)
    total += swatch_width(entry) + fontMetrics().horizontalAdvance(entry.text) + 2 * gap;
  return {total, fontMetrics().height()};
}

void MapLegend::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  int x = 0;
  for (const auto& entry : entries_) {
    const int swatch = swatch_width(entry);
    for (int i = 0; i < swatch; ++i) {
      painter.fillRect(x + i, 1, 1, height() - 2,
                       QColor(map_colours()[entry.first + (entry.last - entry.first) * i / (swatch - 1)]));
    }
    x += swatch + gap;
    painter.drawText(QRect(x, 0, width(), height()), Qt::AlignVCenter, entry.text);
    x += fontMetrics().horizontalAdvance(entry.text) + gap;
  }
}

}  // namespace gpulab
