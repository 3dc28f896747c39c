#pragma once

#include <QWidget>

#include "ui/models/record.hpp"

class QLabel;

namespace gpulab {

/// The answer, first and large, with both of its sides and its machine beneath.
class HeadlinePanel : public QWidget {
  Q_OBJECT

 public:
  HeadlinePanel();

  /// `series` holds the record's run and its fellows, whose faults are not to be missed.
  void show_record(const Record& record, const Series& series);

 private:
  QLabel* sentence_;
  QLabel* qualifiers_;
  QLabel* details_;
  QLabel* warning_;
};

}  // namespace gpulab
