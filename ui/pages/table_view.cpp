#include "ui/pages/table_view.hpp"

#include <QResizeEvent>
#include <QScrollBar>

#include "ui/widgets/controls.hpp"
#include "ui/widgets/spaced_cells.hpp"

namespace gpulab {
namespace {

constexpr int most_rows_laid_out = 150;
constexpr int rows_when_scrolling = 18;
constexpr int narrowest_wrapped_characters = 16;

}  // namespace

class TableView::Model : public QAbstractTableModel {
 public:
  explicit Model(TableView* view) : QAbstractTableModel(view), view_(view), table_(view->table_) {}

  using QAbstractTableModel::beginResetModel;
  using QAbstractTableModel::endResetModel;

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
  }
  int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.sheet.headings.size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (!index.isValid()) return {};
    const std::string& text = table_.sheet.rows.at(index.row()).at(index.column());
    const Table::Tone tone = table_.rows[index.row()].tone;
    if (role == Qt::DisplayRole) return qt(text);
    if (role == Qt::ToolTipRole) return tooltip(qt(text));
    if (role == Qt::TextAlignmentRole) return headerData(index.column(), Qt::Horizontal, role);
    if (role == Qt::ForegroundRole && tone == Table::Tone::Quiet) return view_->palette().brush(muted_role);
    if (role == Qt::ForegroundRole && tone == Table::Tone::Bad) return view_->palette().brush(error_role);
    // The words say the same, for those who cannot tell these colours apart.
    if (tone < Table::Tone::Good || (tone == Table::Tone::Good && index.column() > 0)) return {};
    if (role == Qt::FontRole && index.column() == 0) return with_bold(view_->font());
    if (role != Qt::ForegroundRole) return {};
    return colour_of(tone == Table::Tone::Good ? Ink::Good : Ink::Doubtful, view_->palette());
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal) return {};
    const Sheet::Heading& heading = table_.sheet.headings.at(section);
    if (role == Qt::TextAlignmentRole)
      return QVariant::fromValue(Qt::AlignVCenter | (heading.numeric ? Qt::AlignRight : Qt::AlignLeft));
    return role == Qt::DisplayRole ? qt(heading.title + (heading.numeric ? cell_gap : "")) : QVariant();
  }

 private:
  TableView* view_;
  const Table& table_;
};

TableView::TableView(const QString& name) : model_(new Model(this)) {
  make_compact(this, name, {});
  setModel(model_);
  setItemDelegate(new SpacedCells(this));
  setWordWrap(true);
  setMouseTracking(true);
  setSelectionMode(SingleSelection);
  setHorizontalScrollMode(ScrollPerPixel);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  horizontalHeader()->setResizeContentsPrecision(most_rows_laid_out);
  for (const auto signal : {&QTableView::clicked, &QTableView::activated}) {
    connect(this, signal, this, [this](const QModelIndex& index) {
      if (target_at(index) >= 0) emit chosen(target_at(index));
    });
  }
  connect(this, &QTableView::entered, this, [this](const QModelIndex& index) {
    viewport()->setCursor(target_at(index) >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
  });
}

void TableView::show_table(Table table) {
  setAccessibleName(table.title);
  model_->beginResetModel();
  table_ = std::move(table);
  table_.rows.resize(table_.sheet.rows.size());
  model_->endResetModel();
  fit();
}

int TableView::target_at(const QModelIndex& index) const {
  return index.isValid() ? table_.rows.at(index.row()).target : -1;
}

void TableView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  if (event->size().width() != event->oldSize().width()) fit();
}

void TableView::changeEvent(QEvent* event) {
  QTableView::changeEvent(event);
  if (event->type() == QEvent::FontChange) fit();
}

void TableView::fit() {
  const auto& headings = table_.sheet.headings;
  if (headings.empty()) return;
  const int rows = model_->rowCount({});
  const bool scrolls = rows > most_rows_laid_out;
  const int room = width() - (scrolls ? verticalScrollBar()->sizeHint().width() : 0);
  const int padding = fontMetrics().height();
  std::vector<int> wanted(headings.size());
  for (int column = 0; column < std::ssize(headings); ++column) {
    wanted[column] = horizontalHeader()->sectionSizeHint(column);
    for (int row = 0; row < std::min(rows, most_rows_laid_out); ++row)
      wanted[column] = std::max(
          wanted[column], fontMetrics().horizontalAdvance(qt(table_.sheet.rows[row][column] +
                                                             (headings[column].numeric ? cell_gap : ""))) +
                              padding);
  }
  // The widest text columns are narrowed first.
  int limit = room;
  const auto width_of = [&](int column) {
    return headings[column].numeric ? wanted[column] : std::min(wanted[column], limit);
  };
  const auto total = [&] {
    int sum = 0;
    for (int column = 0; column < std::ssize(headings); ++column) sum += width_of(column);
    return sum;
  };
  while (!scrolls && total() > room &&
         limit > narrowest_wrapped_characters * fontMetrics().averageCharWidth())
    --limit;
  const int spare = std::max(room - total(), 0) / static_cast<int>(headings.size());
  for (int column = 0; column < std::ssize(headings); ++column)
    setColumnWidth(column, width_of(column) + spare);

  setVerticalScrollBarPolicy(scrolls ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  setHorizontalScrollBarPolicy(total() > room ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  const int line = fontMetrics().height() + space;
  verticalHeader()->setDefaultSectionSize(line);
  for (int row = 0; row < rows && !scrolls; ++row)
    setRowHeight(row, std::max(line, sizeHintForRow(row) + padding / 4));
  setFixedHeight(horizontalHeader()->sizeHint().height() +
                 (scrolls ? rows_when_scrolling * line : verticalHeader()->length()) +
                 (total() > room ? horizontalScrollBar()->sizeHint().height() : 0));
}

}  // namespace gpulab
