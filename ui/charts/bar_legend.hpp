#pragma once

#include <QFontMetricsF>

#include "ui/charts/bar_data.hpp"

class QPainter;

namespace gpulab {

/// The key to a chart of bars, centred on as many lines as it needs.
class BarLegend {
 public:
  BarLegend(const std::vector<LegendEntry>& entries, const QFont& font, double width);

  double height() const;
  /// In the painter's font and pen.
  void paint(QPainter& painter, double top) const;

 private:
  struct Line {
    std::vector<LegendEntry> entries;
    double width = 0;
  };

  double width_of(const LegendEntry& entry) const;

  QFontMetricsF metrics_;
  double width_;
  std::vector<Line> lines_;
};

}  // namespace gpulab
