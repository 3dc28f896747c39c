#pragma once

#include <QWidget>

#include "compute/core/measurement.hpp"

namespace gpulab {

/// Each variant's error against the reference, by depth. Qt Charts stays behind this header.
class GrowthChart : public QWidget {
  Q_OBJECT

 public:
  GrowthChart();

  /// `depth` names the horizontal axis. The accessible description lists each variant's last error.
  void show_run(const Run& run, const QString& depth);

 private:
  class View;
  View* view_;
};

}  // namespace gpulab
