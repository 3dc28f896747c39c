#pragma once

#include <QWidget>

#include "ui/imaging/difference_map.hpp"

namespace gpulab {

/// What the map's colours stand for, in the data's own units, and how much they are amplified.
class MapLegend : public QWidget {
  Q_OBJECT

 public:
  MapLegend();

  void show_map(const DifferenceMap& map, DType dtype);
  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Entry {
    /// A range of the map's colours, drawn before the text.
    int first;
    int last;
    QString text;
  };

  int swatch_width(const Entry& entry) const;

  std::vector<Entry> entries_;
};

}  // namespace gpulab
