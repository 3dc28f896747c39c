#include "ui/pages/content_page.hpp"

#include "compute/core/text.hpp"
#include "ui/charts/bar_chart.hpp"
#include "ui/charts/plot.hpp"
#include "ui/pages/table_view.hpp"

namespace gpulab {
namespace {

// In lines of text. A little of what follows the plots stays in view, to show that there is more.
constexpr int least_plot_height = 15;
constexpr int least_bare_height = 9;
constexpr int left_in_view = 5;
constexpr std::size_t most_lines = 60;

void show_data(Chart& chart, const ChartData& data) {
  if (const auto* bars = std::get_if<BarData>(&data)) {
    dynamic_cast<BarChart&>(chart).show_bars(*bars);
  } else {
    dynamic_cast<Plot&>(chart).show_plot(std::get<PlotData>(data));
  }
}

bool same_kinds(const Content& one, const Content& other) {
  return std::ranges::equal(one.charts, other.charts, [](const auto& row, const auto& other_row) {
    return std::ranges::equal(row, other_row, {}, &ChartData::index, &ChartData::index);
  });
}

QString numbered(const QString& name, std::size_t index) {
  return index == 0 ? name : name + QString::number(index + 1);
}

QString lines_of(std::vector<std::string> lines) {
  if (const std::size_t count = lines.size(); count > most_lines) {
    lines.resize(most_lines);
    lines.push_back(fmt::format("… and {} more.", count - most_lines));
  }
  return qt(join(lines, "\n"));
}

}  // namespace

std::unique_ptr<Chart> make_chart(const ChartData& data, const QString& name) {
  std::unique_ptr<Chart> chart;
  if (std::holds_alternative<BarData>(data)) {
    chart = std::make_unique<BarChart>(name);
  } else {
    chart = std::make_unique<Plot>(name);
  }
  show_data(*chart, data);
  return chart;
}

ContentPage::ContentPage(PageId id, const Models& models) : Page(id, models) {
  setObjectName(name_);
  scroll_ = scroll_area(
      vbox({{advice_, 100}, chart_rows_, words_, table_rows_, {nullptr, 1}}, no_margins, 3 * space / 2));
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll_->installEventFilter(this);
  setLayout(vbox({hidden(control_box_), {scroll_, 1}}, no_margins, 3 * space / 2));
}

void ContentPage::add_control_row(std::initializer_list<BoxItem> items) {
  controls_->addLayout(hbox(items, {}, space));
  control_box_->show();
}

QComboBox* ContentPage::make_choice(const QString& name, const QString& help, const QStringList& items) {
  QComboBox* choice = combo_box(name, help, help);
  choice->addItems(items);
  ignore_passing_wheel(choice);
  connect(choice, &QComboBox::activated, this, &ContentPage::refresh_when_seen, Qt::QueuedConnection);
  return choice;
}

QPushButton* ContentPage::add_advice_button(QPushButton* button) {
  return advice_->add_button(with_look(button, Look::Primary));
}

void ContentPage::set_style(Style style) {
  bare_ = style == Style::Lesson;
  control_box_->setVisible(!bare_ && controls_->count() > 0);
  fit_plots();
}

void ContentPage::choose(int target) {
  models().selection.show_run(target);
  models().selection.turn_to(PageId::Overview);
}

Banner ContentPage::banner() const {
  return content_.answer ? Banner{*content_.answer, content_.machine, content_.stamp} : Page::banner();
}

Exhibit ContentPage::exhibit() const {
  Exhibit exhibit = Page::exhibit();
  exhibit.caption = {content_.subject + (id() == PageId::Compare ? "" : incomplete()), content_.machine};
  exhibit.tables = content_.tables;
  exhibit.focused_table = static_cast<int>(findChildren<TableView*>().indexOf(window()->focusWidget()));
  return exhibit;
}

bool ContentPage::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange) fit_plots();
  return QWidget::eventFilter(watched, event);
}

void ContentPage::present(Content content) {
  const bool reusable = same_kinds(content_, content);
  content_ = std::move(content);
  if (!reusable) make_charts();
  auto chart = charts_.begin();
  for (const auto& row : content_.charts) {
    for (std::size_t i = 0; reusable && i < row.size(); ++i) show_data(**chart++, row[i]);
  }
  fit_plots();
  present_tables();
  advice_->say(content_.advice);
  advice_->setVisible(!content_.advice.isEmpty());
  set_or_hide(lead_, lines_of(content_.lead));
  set_or_hide(warnings_, lines_of(content_.warnings));
  set_or_hide(sentences_, lines_of(content_.sentences));
  std::vector<std::string> notes = content_.notes;
  if (content_.answer)
    notes.insert(notes.begin(), content_.answer->details.begin(), content_.answer->details.end());
  set_or_hide(notes_, lines_of(notes));
  words_->setVisible(!bare_ && std::ranges::any_of(std::array{lead_, warnings_, sentences_, notes_},
                                                   [](const QLabel* label) { return !label->isHidden(); }));
  emit banner_changed();
}

void ContentPage::make_charts() {
  for (const Chart* chart : std::exchange(charts_, {})) delete chart->parentWidget();
  while (QLayoutItem* row = chart_rows_->takeAt(0)) delete row;
  for (const auto& row : content_.charts) {
    QHBoxLayout* side_by_side = hbox({}, no_margins, 3 * space / 2);
    chart_rows_->addLayout(side_by_side);
    for (const ChartData& one : row) {
      Chart* chart = make_chart(one, numbered(objectName() + "_chart", charts_.size())).release();
      charts_.push_back(chart);
      auto* card = new Card(vbox({chart, box_spacer}, {}, 0));
      side_by_side->addWidget(card, 1);
      card->show();
      if (const auto* plot = qobject_cast<Plot*>(chart))
        connect(plot, &Plot::chosen, this, &ContentPage::choose, Qt::QueuedConnection);
    }
  }
}

void ContentPage::present_tables() {
  while (tables_.size() < content_.tables.size()) {
    QLabel* title = heading({});
    auto* view = new TableView(numbered(objectName() + "_table", tables_.size()));
    table_rows_->addWidget(tables_.emplace_back(TableCard{new Card(vbox({title, view})), title, view}).card);
    connect(view, &TableView::chosen, this, &ContentPage::choose, Qt::QueuedConnection);
  }
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    tables_[i].card->setVisible(i < content_.tables.size() && !bare_);
    if (i >= content_.tables.size()) continue;
    tables_[i].title->setText(content_.tables[i].title);
    tables_[i].view->show_table(content_.tables[i]);
  }
}

void ContentPage::fit_plots() {
  const int line = fontMetrics().height();
  const int frame = card_margins.top() + card_margins.bottom();
  int room = scroll_->height() - frame - (bare_ ? 2 * space : left_in_view * line);
  // A table that comes next shows its first row whole.
  if (!bare_ && content_.lead.empty() && content_.sentences.empty() && !content_.tables.empty())
    room -= 2 * line;
  for (const Chart* chart : charts_) {
    if (qobject_cast<const Plot*>(chart) == nullptr) room -= chart->sizeHint().height() + frame;
  }
  const auto rows = static_cast<int>(std::ranges::count_if(
      content_.charts, [](const auto& row) { return std::holds_alternative<PlotData>(row.front()); }));
  if (rows > 1) room = (room + left_in_view * line / 2) / rows - frame;
  for (Chart* chart : charts_) {
    if (qobject_cast<Plot*>(chart) != nullptr)
      chart->setFixedHeight(
          std::max(room, (bare_ || rows > 1 ? least_bare_height : least_plot_height) * line));
  }
}

}  // namespace gpulab
