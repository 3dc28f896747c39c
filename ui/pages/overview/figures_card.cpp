#include "ui/pages/overview/figures_card.hpp"
#include "compute/analysis/machine_report.hpp"

#include "compute/analysis/advice.hpp"
#include "compute/analysis/headline.hpp"
#include "compute/core/text.hpp"
#include "ui/charts/bar_data.hpp"
#include "ui/widgets/spaced_cells.hpp"

namespace gpulab {

FiguresCard::FiguresCard() : Card(new QVBoxLayout) {
  make_compact(table_, "table", "Measurements");
  table_->setModel(&model_);
  table_->setItemDelegate(new SpacedCells(table_));
  table_->horizontalHeader()->setResizeContentsPrecision(BarData::most_rows);
  table_->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
  table_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  for (QWidget* part : std::array<QWidget*, 4>{title_, table_, report_, footnotes_})
    layout()->addWidget(part);
}

void FiguresCard::show_run(const Record& record) {
  constexpr int lines_when_scrolling = 28;
  const Run& run = record.run();
  title_->setText(qt_format("All figures of {}, on {}", run.summary, devices_of(run, record.environment)));
  model_.set_run(run);
  QHeaderView* header = table_->horizontalHeader();
  header->setSectionResizeMode(QHeaderView::Stretch);
  header->setMinimumSectionSize(scaled(80));
  for (const int column : {0, model_.columnCount() - 2, model_.columnCount() - 1})
    header->setSectionResizeMode(column, QHeaderView::ResizeToContents);
  const bool scrolls = std::cmp_greater(model_.rowCount(), BarData::most_rows);
  table_->setVerticalScrollBarPolicy(scrolls ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  table_->setMaximumHeight(scrolls ? lines_when_scrolling * fontMetrics().height() : QWIDGETSIZE_MAX);
  table_->updateGeometry();

  std::vector<std::string> notes = table_footnotes(run);
  if (!record.running) {
    const std::vector<std::string> details = headline(run).details;
    const std::vector<std::string> why = advice(run, record.environment);
    notes.insert(notes.begin(), details.begin(), details.end());
    notes.insert(notes.end(), why.begin(), why.end());
  }
  set_or_hide(footnotes_, qt(join(notes, "\n")));
  QString rows;
  for (const ReportLine& line : run.report)
    rows += qt_format("<tr><td>{} &nbsp; </td><td>{}</td></tr>", escaped(line.label), escaped(line.text));
  set_or_hide(report_, rows.isEmpty() ? "" : qt_format("<table cellspacing='2'>{}</table>", rows));
}

}  // namespace gpulab
