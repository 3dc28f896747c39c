#pragma once

#include <QWidget>

#include "ui/models/history.hpp"

class QListView;

namespace gpulab {

class HistoryPanel : public QWidget {
  Q_OBJECT

 public:
  explicit HistoryPanel(History& history);

  void select(int row);

 signals:
  /// Also when the selected run gets a new result, or is clicked again.
  void selected(const gpulab::RecordPtr& record);
  void reuse_requested(const gpulab::RecordPtr& record);

 private:
  void announce();

  History& history_;
  QListView* list_;
};

}  // namespace gpulab
