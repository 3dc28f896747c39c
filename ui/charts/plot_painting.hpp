#pragma once

#include <QPalette>

#include "ui/charts/plot_layout.hpp"

class QPainter;

// The parts of a plot that Qt Charts does not draw. Sizes follow the painter's font.
namespace gpulab {

/// The grid, the lane, the marks' lines and any columns.
void paint_beneath(QPainter& painter, const PlotData& data, const PlotLayout& layout,
                   const QPalette& palette);
/// The markers and all text.
void paint_above(QPainter& painter, const PlotData& data, const PlotLayout& layout, const QPalette& palette,
                 double width);

}  // namespace gpulab
