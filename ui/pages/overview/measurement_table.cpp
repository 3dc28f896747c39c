#include "ui/pages/overview/measurement_table.hpp"
#include "ui/charts/bar_data.hpp"

#include <QApplication>

#include "ui/theme/theme.hpp"
#include "ui/widgets/spaced_cells.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {

void MeasurementTable::set_run(const Run& run) {
  beginResetModel();
  run_ = run;
  columns_ = table_columns(run_);
  rows_.clear();
  const Contenders sides = contenders(run_);
  for (const auto& m : run_.measurements) {
    if (m.status != Status::Unsupported) rows_.push_back({&m, &m == sides.cpu || &m == sides.gpu});
  }
  endResetModel();
}

QVariant MeasurementTable::alignment(int column) const {
  const Qt::Alignment for_words = column == 0 ? Qt::AlignLeft : Qt::AlignHCenter;
  return QVariant::fromValue(Qt::AlignVCenter | (columns_.at(column).numeric ? Qt::AlignRight : for_words));
}

QVariant MeasurementTable::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Row& row = rows_.at(index.row());
  if (row.cells.empty()) row.cells = table_row(run_, *row.measurement);
  if (role == Qt::DisplayRole) return qt(row.cells.at(index.column()));
  if (role == Qt::ToolTipRole) return tooltip(describe_measurement(run_, *row.measurement));
  if (role == Qt::TextAlignmentRole) return alignment(index.column());
  if (role == Qt::ForegroundRole && row.measurement->faulty())
    return QApplication::palette().brush(error_role);
  if (role == Qt::FontRole && row.in_headline) return with_bold(QFont());
  return {};
}

QVariant MeasurementTable::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::DisplayRole)
    return capitalized(columns_.at(section).title) + (columns_.at(section).numeric ? cell_gap : "");
  if (role == Qt::ToolTipRole) return tooltip(columns_.at(section).help);
  return role == Qt::TextAlignmentRole ? alignment(section) : QVariant();
}

}  // namespace gpulab
