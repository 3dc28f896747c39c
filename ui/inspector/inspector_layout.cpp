// How the inspector's parts are laid out and connected.
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QVBoxLayout>

#include "ui/charts/growth_chart.hpp"
#include "ui/inspector/details_panel.hpp"
#include "ui/inspector/inspector.hpp"
#include "ui/inspector/map_legend.hpp"
#include "ui/inspector/pair_matrix.hpp"
#include "ui/inspector/picture_panes.hpp"
#include "ui/inspector/variant_strip.hpp"
#include "ui/theme.hpp"

namespace gpulab {
namespace {

QWidget* column_of(QWidget* main, QWidget* foot) {
  auto* column = new QWidget;
  auto* layout = new QVBoxLayout(column);
  layout->setContentsMargins({});
  layout->setSpacing(2);
  layout->addWidget(main, 1);
  layout->addWidget(foot);
  return column;
}

}  // namespace

Inspector::Inspector()
    : head_(new QWidget),
      summary_(plain_label("difference_summary")),
      reading_(plain_label("difference_reading")),
      source_(plain_label("difference_source")),
      output_(new QComboBox),
      export_menu_(new QMenu(this)),
      bar_(new ViewBar),
      strip_(new VariantStrip),
      pages_(new QStackedWidget),
      panes_(new PicturePanes),
      pointer_(plain_label("probe")),
      legend_(new MapLegend),
      details_(new DetailsPanel),
      scalar_(rich_label("scalar_bits")),
      matrix_(new PairMatrix),
      growth_(new GrowthChart),
      growth_remark_(plain_label("growth_remark")) {
  lay_out();
  connect_parts();
}

QLayout* Inspector::make_header() {
  scale_font(summary_, 1.15, true);
  output_->setObjectName("output");
  output_->setAccessibleName("Output");
  output_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  auto* save = new QPushButton("Export");
  save->setObjectName("export");
  save->setToolTip(tooltip("Save the picture, the map, the whole comparison or its data."));
  export_menu_->setObjectName("exports");
  save->setMenu(export_menu_);
  auto* header = new QGridLayout;
  header->setVerticalSpacing(0);
  header->addWidget(summary_, 0, 0);
  header->addWidget(reading_, 1, 0);
  header->addWidget(output_, 0, 1, 2, 1);
  header->addWidget(save, 0, 2, 2, 1);
  header->setColumnStretch(0, 1);
  return header;
}

QWidget* Inspector::make_pictures_page() {
  pointer_->setForegroundRole(muted_role);
  pointer_->setWordWrap(false);
  pointer_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* foot = new QWidget;
  auto* row = new QHBoxLayout(foot);
  row->setContentsMargins({});
  row->addWidget(pointer_, 1);
  row->addWidget(legend_);
  auto* page = new QSplitter(Qt::Vertical);
  page->addWidget(column_of(panes_, foot));
  page->addWidget(details_);
  page->setCollapsible(0, false);
  page->setStretchFactor(0, 1);
  page->setSizes({height(), 1});
  return page;
}

void Inspector::lay_out() {
  source_->setForegroundRole(muted_role);
  source_->setWordWrap(false);
  source_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  scale_font(scalar_, 1.1, false);
  growth_remark_->setForegroundRole(muted_role);
  QLabel* key = rich_label("pair_matrix_key");
  key->setText(pair_matrix_key());
  pages_->addWidget(make_pictures_page());
  pages_->addWidget(scrolling(scalar_));
  pages_->addWidget(column_of(matrix_, key));
  pages_->addWidget(column_of(growth_, growth_remark_));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(8, 4, 8, 4);
  layout->setSpacing(3);
  layout->addWidget(head_);
  layout->addWidget(pages_, 1);
  auto* head = new QVBoxLayout(head_);
  head->setContentsMargins({});
  head->setSpacing(3);
  head->addLayout(make_header());
  for (QWidget* part : std::array<QWidget*, 3>{source_, strip_, bar_}) head->addWidget(part);
}

void Inspector::set_bare(bool bare) {
  head_->setVisible(!bare);
  details_->setVisible(!bare);
  if (bare) bar_->set_view(View::SideBySide);
}

void Inspector::connect_parts() {
  connect(&model_, &PairModel::compared, this, &Inspector::show_comparison);
  connect(&model_, &PairModel::measured, this, &Inspector::show_figures);
  connect(&model_, &PairModel::region_measured, this, &Inspector::show_region);
  connect(&model_, &PairModel::found, this, &Inspector::go_to);
  connect(&model_, &PairModel::failed, this, &Inspector::failed);
  connect(&model_, &PairModel::busy_changed, this, &Inspector::busy_changed);
  connect(&matrix_job_, &LatestJob::failed, this, &Inspector::failed);
  connect(&matrix_job_, &LatestJob::busy_changed, this, &Inspector::busy_changed);

  connect(bar_, &ViewBar::view_changed, this, &Inspector::show_view);
  connect(bar_, &ViewBar::choice_changed, this, [this] { compare(false); });
  connect(bar_, &ViewBar::worst_requested, this, &Inspector::go_to_worst);
  connect(bar_, &ViewBar::next_requested, this, [this] { model_.find_next(pinned_); });
  connect(panes_, &PicturePanes::side_chosen, this, &Inspector::choose_side);
  connect(panes_, &PicturePanes::picked, this, &Inspector::pick);
  connect(&panes_->viewport(), &Viewport::changed, this, &Inspector::show_pointer);
  connect(&panes_->viewport(), &Viewport::region_changed, this, [this] {
    if (!panes_->viewport().region().isEmpty()) details_->show_tab(DetailsPanel::Tab::Region);
    measure_region();
  });
  connect(strip_, &VariantStrip::chosen, this, [this](const std::string& key) { choose_side(false, key); });
  connect(matrix_, &PairMatrix::chosen, this, [this](const std::string& left, const std::string& right) {
    sides_[0] = left;
    choose_side(false, right);
    bar_->set_view(View::SideBySide);
  });
  connect(output_, &QComboBox::textActivated, this, &Inspector::output_chosen);
  connect(export_menu_, &QMenu::aboutToShow, this, [this] {
    export_menu_->clear();
    for (const Export& entry : exports())
      export_menu_->addAction(entry.title + "…", this, [this, entry] { emit export_requested(entry); });
  });
}

}  // namespace gpulab
