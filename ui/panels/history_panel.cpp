#include "ui/panels/history_panel.hpp"

#include <QListView>
#include <QVBoxLayout>

#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace gpulab {
namespace {

constexpr int width_in_characters = 29;

}  // namespace

HistoryPanel::HistoryPanel(History& history) : history_(history), list_(new QListView) {
  QLabel* title = plain_label({}, "History");
  scale_font(title, 1, true);
  QLabel* hint = plain_label(
      {}, "Each run is kept here. Click one to see it again; double-click to reuse its settings.");
  hint->setForegroundRole(muted_role);
  list_->setObjectName("history");
  list_->setAccessibleName("History");
  list_->setModel(&history);
  list_->setSpacing(3);
  list_->setWordWrap(true);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumWidth(width_in_characters * fontMetrics().averageCharWidth());
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(2, 8, 8, 0);
  layout->addWidget(title);
  layout->addWidget(list_, 1);
  layout->addWidget(hint);

  connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, &HistoryPanel::announce);
  connect(list_, &QListView::clicked, this, &HistoryPanel::announce);
  connect(list_, &QListView::activated, this,
          [this](const QModelIndex& index) { emit reuse_requested(history_.at(index.row())); });
  connect(&history, &History::dataChanged, this, [this](const QModelIndex& index) {
    if (index == list_->currentIndex()) announce();
  });
}

void HistoryPanel::select(int row) {
  list_->setCurrentIndex(history_.index(row));
}

void HistoryPanel::announce() {
  if (const RecordPtr record = history_.at(list_->currentIndex().row())) emit selected(record);
}

}  // namespace gpulab
