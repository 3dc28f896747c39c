#pragma once

#include <QWidget>

#include "ui/charts/bar_data.hpp"

namespace gpulab {

/// Horizontal bars with their values and intervals. Qt Charts stays behind this header.
class BarChart : public QWidget {
  Q_OBJECT

 public:
  explicit BarChart(const QString& name);

  void show_bars(BarData bars);
  const BarData& bars() const;

 private:
  class View;
  View* view_;
};

}  // namespace gpulab
