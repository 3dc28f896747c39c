#include "ui/shell/stage.hpp"

#include <QAbstractItemView>

#include "compute/client/record_text.hpp"
#include "compute/model/presets.hpp"
#include "ui/pages/breakdown/breakdown_page.hpp"
#include "ui/pages/burn/burn_page.hpp"
#include "ui/pages/code/code_page.hpp"
#include "ui/pages/compare/compare_page.hpp"
#include "ui/pages/differences/differences_page.hpp"
#include "ui/pages/gallery/gallery_page.hpp"
#include "ui/pages/lessons/course_page.hpp"
#include "ui/pages/lessons/exercise_page.hpp"
#include "ui/pages/machine/machine_page.hpp"
#include "ui/pages/monitor/monitor_page.hpp"
#include "ui/pages/overview/overview_page.hpp"
#include "ui/pages/roofline/roofline_page.hpp"
#include "ui/pages/scaling/scaling_page.hpp"
#include "ui/pages/suite/suite_page.hpp"

namespace gpulab {
namespace {

/// The tabs stand on a line.
class TabRow : public QWidget {
 public:
  explicit TabRow(QLayout* content) { setLayout(content); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter(this).fillRect(0, height() - 2, width(), 1, palette().color(line_role));
  }
};

}  // namespace

Stage::Stage(const Models& models, QWidget* buttons)
    : models_(models), buttons_(widget_with(hbox({tools_, buttons}, no_margins))) {
  add_pages();

  stack_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  stack_->setMinimumSize(scaled(560), scaled(120));
  tab_row_ = new TabRow(hbox({tabs_, {nullptr, 1}, whose_}, no_margins));
  setLayout(vbox(
      {vbox({banner_, tab_row_}, no_margins, space / 2), no_engine_, history_error_, error_, {stack_, 1}},
      no_margins, space + 2));

  connect(&models.notices, &Notices::failed, error_, &Notice::say);
  connect(&models.selection, &Selection::changed, this, &Stage::follow_selection);
  connect(&models.selection, &Selection::page_wanted, this, &Stage::turn_to);
  connect(parts_, &QComboBox::activated, &models.selection, &Selection::show_run);
  connect(tabs_, &QTabBar::currentChanged, this,
          [this](int tab) { models_.selection.turn_to(static_cast<PageId>(tabs_->tabData(tab).toInt())); });
  follow_engine();
}

void Stage::add_pages() {
  pages_ = {new OverviewPage(models_), new DifferencesPage(models_), new ScalingPage(models_),
            new RooflinePage(models_), new BreakdownPage(models_),   new CodePage(models_),
            new ComparePage(models_),  new SuitePage(models_),       new MonitorPage(models_),
            new MachinePage(models_),  new GalleryPage(models_),     new CoursePage(models_),
            new BurnPage(models_),     new ExercisePage(models_)};
  for (Page* one : pages_) {
    stack_->addWidget(one);
    if (one->tools() != nullptr) tools_->addWidget(hidden(one->tools()));
    connect(one, &Page::banner_changed, this, [this, one] {
      if (one == &page()) show_banner();
    });
  }
}

void Stage::follow_engine() {
  connect(no_engine_->add_button(push_button("Try again", "restart_engine")), &QPushButton::clicked, this,
          [this] {
            no_engine_->hide();
            models_.client.start_engine();
          });
  connect(no_engine_->add_button(push_button("Connect to…", "connect_elsewhere")), &QPushButton::clicked,
          &models_.commands, &Commands::connect_to_engine);
  connect(&models_.client, &Client::unavailable, this,
          [this](const QString& why) { no_engine_->say(capitalized(why) + ". Your results are kept."); });
  connect(&models_.client, &Client::ready, no_engine_, &QWidget::hide);
}

void Stage::turn_to(PageId id) {
  const Place place = page_info(id).place;
  const QSignalBlocker quiet(tabs_);
  const auto has_tab = [&](const Page* one) {
    return page_info(one->id()).place == place && one->id() != PageId::Gallery && id != PageId::Gallery;
  };
  if (tabs_->count() == 0 || page_info(page().id()).place != place || id == PageId::Gallery) {
    while (tabs_->count() > 0) tabs_->removeTab(0);
    for (const Page* one : pages_) {
      if (!has_tab(one)) continue;
      const int tab = tabs_->addTab(page_info(one->id()).title);
      tabs_->setTabData(tab, static_cast<int>(one->id()));
      tabs_->setTabToolTip(tab, tooltip(page_info(one->id()).help));
    }
  }
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    if (tabs_->tabData(tab) == static_cast<int>(id)) tabs_->setCurrentIndex(tab);
  }

  tabs_->updateGeometry();  // It does not when its tabs change while it is hidden.
  stack_->setCurrentIndex(static_cast<int>(id));
  for (Page* one : pages_) {
    if (one->tools() != nullptr) one->tools()->setVisible(one == &page());
  }
  show_banner();
  emit turned();
}

void Stage::follow_selection(bool is_new) {
  const Shown* shown = models_.selection.shown();
  parts_->clear();
  if (shown != nullptr) {
    const Record& record = *shown->whole;
    const bool one_series = record.at(0).request.workload == record.run().request.workload &&
                            !record.at(0).request.group.series_key.empty();
    const bool one_name = !given_name(record).isEmpty() && !record.is_suite();
    for (int i = 0; i < record.size(); ++i) {
      const Run& run = record.at(i);
      const std::string& key = run.request.group.series_key;
      parts_->addItem(one_series && !key.empty() ? qt_format("{} {}", key, series_value(run))
                      : one_name                 ? qt_format("{}, {}", run.request.workload, run.summary)
                                                 : run_name(run));
    }
    // The box is only as wide as the run on show.
    parts_->view()->setMinimumWidth(parts_->view()->sizeHintForColumn(0) + scaled(32));
    parts_->setCurrentIndex(shown->index);
    parts_->setEnabled(!record.running);
  }
  show_banner();
  // A sweep or a suite that was not shown before turns to its own page, and any other run away from those.
  const PageId now = page().id();
  const bool running = shown != nullptr && shown->whole->running;
  if (!is_new || shown == nullptr || (now == PageId::Monitor && running) ||
      (now == PageId::Compare && !running))
    return;
  const PageId own = shown->whole->is_suite()  ? PageId::Suite
                     : is_sweep(shown->series) ? PageId::Scaling
                                               : PageId::Overview;
  if (own != PageId::Overview || now == PageId::Scaling || now >= PageId::Suite)
    models_.selection.turn_to(own);
}

void Stage::show_banner() {
  const Banner banner = page().banner();
  const bool has_runs = banner.offers_runs && parts_->count() > 1;
  banner_->show_answer(banner.answer);
  set_or_hide(stamp_, banner.stamp);
  stamp_->setToolTip(tooltip(banner.machine));
  parts_->setVisible(has_runs);
  parts_->setFixedWidth(
      std::min(parts_->fontMetrics().horizontalAdvance(parts_->currentText()) + scaled(36), scaled(340)));
  // A page without tabs has no room to spare for the name of this very machine.
  const bool has_tabs = tabs_->count() > 1;
  const bool names_machine = banner.stamp.isEmpty() && (has_tabs || models_.client.environment().remote);
  set_or_hide(machine_, names_machine ? banner.machine.simplified() : "");
  if (has_tabs != (whose_->parentWidget() == tab_row_))
    has_tabs ? tab_row_->layout()->addWidget(whose_) : banner_->set_aside(whose_);
  tab_row_->setVisible(style_ != Page::Style::Lesson && has_tabs);
  banner_->setVisible(style_ != Page::Style::Lesson);
}

void Stage::set_style(Page::Style style) {
  if (std::exchange(style_, style) == style) return;
  for (Page* one : pages_) one->set_style(style);
  buttons_->setVisible(style == Page::Style::Desk);
  show_banner();
}

}  // namespace gpulab
