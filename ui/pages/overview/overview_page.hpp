#pragma once

#include "ui/charts/bar_chart.hpp"
#include "ui/pages/overview/bins_card.hpp"
#include "ui/pages/overview/figures_card.hpp"
#include "ui/pages/overview/pictures_card.hpp"
#include "ui/pages/overview/why_card.hpp"
#include "ui/pages/page.hpp"
#include "ui/widgets/empty_state.hpp"

namespace gpulab {

/// A run on one screen: its pictures, its times, why, and beneath them all its figures.
class OverviewPage : public Page {
 public:
  explicit OverviewPage(const Models& models);

  Banner banner() const override;
  Exhibit exhibit() const override;
  /// A lesson gets only the times.
  void set_style(Style style) override;

 protected:
  void refresh() override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void show_pictures();
  void show_times(const Record& record);
  void show_why(const Record& record);
  /// One variant's time by stage, such as by layer, and the streams' timeline. Hidden for a run without them.
  void show_stages();
  void show_chosen_stages();

  /// Shares the first screen out between the pictures and the times.
  void fit();

  Style style_ = Style::Desk;
  PicturesCard* pictures_ = new PicturesCard;
  BinsCard* bins_ = new BinsCard;
  EmptyState* empty_ = new EmptyState("timings_empty", "benchmark");
  BarChart* times_ = new BarChart("time_chart");
  QPushButton* recorded_ = link_button("See a recorded GPU's times ›", "see_recorded");
  QPushButton* break_even_ = link_button("Find the break-even size ›", "find_break_even");
  QPushButton* differences_ = link_button("Inspect the differences ›", "see_differences");
  QPushButton* all_figures_ = link_button("All figures ›", "all_figures");
  WhyCard* why_ = new WhyCard({recorded_, break_even_, differences_, all_figures_});
  QWidget* results_ = widget_with(
      hbox({{new Card(vbox({times_, box_spacer}, {}, 0)), 2}, {why_, 1}}, no_margins, 3 * space / 2));
  QComboBox* stage_variant_ = combo_box("stage_variant", "The variant whose stages are shown");
  BarChart* stage_chart_ = new BarChart("stage_chart");
  Card* stages_ = new Card(vbox({stage_chart_, hbox({stage_variant_, box_spacer})}));
  BarChart* timeline_chart_ = new BarChart("timeline_chart");
  Card* timeline_ = new Card(vbox({timeline_chart_}));
  FiguresCard* figures_ = hidden(new FiguresCard);
  QScrollArea* scroll_ =
      scroll_area(vbox({pictures_, bins_, {empty_, 1}, {results_, 1}, timeline_, stages_, figures_},
                       no_margins, 3 * space / 2));
};

}  // namespace gpulab
