#pragma once

#include <QStackedWidget>

#include "ui/models/measurement_table.hpp"

class QLabel;
class QTableView;

namespace gpulab {

class BarChart;

/// The charts, then the table, then why.
class TimingsPage : public QStackedWidget {
  Q_OBJECT

 public:
  TimingsPage();

  void show_record(const RecordPtr& record);
  /// What Run would work on, shown until there is a result.
  void show_input(const Tensor& image);
  /// The table as text if it has the focus, and otherwise the charts as a picture. Returns which, or nothing.
  QString copy();

 private:
  QWidget* make_empty_state();
  QWidget* make_results();

  RecordPtr record_;
  MeasurementTable model_;
  QLabel* input_picture_;
  QWidget* charts_;
  BarChart* times_;
  BarChart* speedups_;
  QLabel* legend_;
  QTableView* table_;
  QLabel* why_;
  QLabel* report_;
  QLabel* footnotes_;
};

}  // namespace gpulab
