#pragma once

#include <QAbstractListModel>
#include <deque>

#include "ui/models/record.hpp"

namespace gpulab {

/// The window's runs, newest first. Measurements are kept for good; old runs' tensors give way to new ones.
class History : public QAbstractListModel {
  Q_OBJECT

 public:
  static constexpr std::size_t default_tensor_bytes = std::size_t{1} << 30U;

  explicit History(std::size_t tensor_bytes = default_tensor_bytes) : tensor_bytes_(tensor_bytes) {}

  /// Replaces the running record if there is one, and otherwise adds a row at the top. Returns its row.
  int put_live(RecordPtr record);
  void add(RecordPtr record);
  /// Null if there is no such row.
  RecordPtr at(int row) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  void drop_old_tensors();

  std::size_t tensor_bytes_;
  std::deque<RecordPtr> records_;
};

}  // namespace gpulab
