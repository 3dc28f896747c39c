#include "ui/pages/differences/inspector.hpp"
#include "ui/pages/differences/growth_plot.hpp"
#include "ui/widgets/dialogs.hpp"

#include "compute/diff/qt_text.hpp"
#include "ui/pages/differences/probe.hpp"

namespace gpulab {
namespace {

enum ViewPage { pictures_page, scalar_page, matrix_page, growth_page };

constexpr const char* navigation_hint = "Scroll to zoom, drag to pan, click to probe, double-click to fit.";

void show_statistics(StatisticsPanel& panel, const Comparison& comparison,
                     const PairModel::Figures& figures) {
  const std::string ssim = figures.ssim ? ssim_text(*figures.ssim) : "…";
  panel.show_statistics(
      list_statistics(figures.errors, comparison.layout.shape, comparison.choice.map.threshold, ssim),
      figures.errors, comparison.map.bright_from);
}

}  // namespace

void Inspector::show_subject(Subject subject, const Offers& offers) {
  if (!subject_ || subject_->shape() != subject.shape()) {
    pinned_.reset();
    details_.show_tab(DetailsPanel::Tab::Whole);
  }
  const auto keeps = [&](const std::array<std::string, 2>& keys) {
    return subject.find(keys[0]) != nullptr && subject.find(keys[1]) != nullptr;
  };
  if (!offers.partial || !keeps(sides_))
    sides_ = keeps(wanted_sides_) ? wanted_sides_ : std::array{subject.left, subject.right};
  subject_ = std::make_shared<const Subject>(std::move(subject));
  offers_ = offers;
  has_matrix_ = has_growth_ = false;
  matrix_job_.cancel();
  if (!offers.partial) {
    panes_->list_sides(*subject_, offers.reference);

    output_->clear();
    output_->addItems(offers.outputs);
    output_->setCurrentText(offers.output);
    output_->setVisible(offers.outputs.size() > 1);
    bar_->offer(*subject_, !offers.depth.isEmpty());
  }
  compare(!offers.live);
}

void Inspector::add_side(const Stored& file) {
  if (!subject_) return;
  Subject wider = *subject_;
  add_file(wider, file);
  wanted_sides_ = sides_;
  wanted_sides_.at(side_awaiting_file_) = wider.right;
  Offers settled = offers_;
  settled.live = settled.partial = false;
  show_subject(std::move(wider), settled);
}

void Inspector::choose_side(bool left, const std::string& key) {
  const std::size_t side = left ? 0 : 1;
  wanted_sides_ = sides_;
  if (key == PicturePanes::file_entry || key == PicturePanes::reference_entry) {
    panes_->show_sides(sides_[0], sides_[1]);
    side_awaiting_file_ = side;
    if (key == PicturePanes::reference_entry) wanted_sides_.at(side) = reference_source;
    emit key == PicturePanes::file_entry ? file_requested() : reference_requested();
    return;
  }
  sides_.at(side) = wanted_sides_.at(side) = key;
  compare(true);
}

void Inspector::compare(bool seek_difference) {
  if (!subject_) return;
  panes_->show_sides(sides_[0], sides_[1]);
  // After a partial preview, a side that was just chosen arrives with the full one.
  if (subject_->find(sides_[0]) == nullptr || subject_->find(sides_[1]) == nullptr) return;
  ComparisonChoice choice = bar_->choice();
  std::tie(choice.left, choice.right) = std::tie(sides_[0], sides_[1]);
  choice.seek_difference = seek_difference;
  model_.compare(subject_, choice, offers_.live && !seek_difference);
}

void Inspector::clear() {
  stop();
  model_.clear();
  panes_->clear();
  subject_.reset();
}

void Inspector::stop() {
  const bool was_busy = busy();
  model_.stop();
  if (matrix_job_.busy()) has_matrix_ = false;
  matrix_job_.cancel();
  going_to_worst_ = going_to_pinned_ = false;
  if (!was_busy || !model_.comparison()) return;
  // The sides' lists must name what is still shown.
  sides_ = {comparison()->choice.left, comparison()->choice.right};
  panes_->show_sides(sides_[0], sides_[1]);
  bar_->show_slice(comparison()->layout, comparison()->choice.slice);
  if (!model_.whole())
    show_answer({"Stopped before the values were counted", {"choose a side again to go on"}});
}

std::vector<Export> Inspector::exports() const {
  return model_.comparison() ? exports_of(model_.comparison(), model_.busy() ? std::nullopt : model_.whole())
                             : std::vector<Export>();
}

void Inspector::show_view() {
  if (!model_.comparison()) return;
  const View view = bar_->view();

  if (view < View::AllPairs) {
    pages_->setCurrentIndex(comparison()->layout.elements == 1 ? scalar_page : pictures_page);
    panes_->show_comparison(model_.comparison(), view);
  } else if (view == View::AllPairs) {
    pages_->setCurrentIndex(matrix_page);
    if (offers_.partial || std::exchange(has_matrix_, true)) return;
    matrix_->show_pairs(*subject_, {});
    matrix_job_.replace(
        [subject = subject_](const std::stop_token& stop) { return PairMatrix::measure(*subject, stop); },
        [this](const PairMatrix::Pairs& pairs) { matrix_->show_pairs(*subject_, pairs); });
  } else {
    pages_->setCurrentIndex(growth_page);
    if (offers_.partial || std::exchange(has_growth_, true)) return;
    show_growth({}, qt_format("Running every variant again, at each {}…", offers_.depth));
    emit growth_requested();
  }
}

void Inspector::show_growth(const Run& run, const QString& remark) {
  growth_->show_plot(growth_plot(run, offers_.depth));
  growth_remark_->setText(remark);
}

void Inspector::show_comparison() {
  const Comparison& shown = *comparison();
  source_->setText(shown.subject->caption);
  if (!model_.overtaken()) bar_->show_slice(shown.layout, shown.choice.slice);

  emit compared();  // First, so that the panes have their size.
  show_view();
  show_probe();
  show_pointer();
  measure_region();
  if (std::exchange(going_to_pinned_, false) && panes_->viewport().pinned())
    panes_->go_to(*panes_->viewport().pinned());
}

void Inspector::show_answer(Headline answer) {
  answer_ = std::move(answer);
  emit answered();
}

void Inspector::show_figures() {
  const Comparison& shown = *comparison();
  const auto& whole = model_.whole();
  panes_->show_counts(model_.counts());
  offer_other_side();
  if (!whole) {
    show_answer({"Counting the differences…"});
    details_.whole().show_message({});
    return;
  }
  const QStringList& left_out = shown.subject->left_out;
  const std::string count = count_sentence(whole->errors, left_out.isEmpty());
  const auto [verdict, evidence] = explain(whole->errors, shown.left_source(), shown.right_source());
  if (shown.choice.left == shown.choice.right) {
    show_answer({"The same result is on both sides", {"choose another above either picture"}});
  } else if (whole->errors.differing == 0) {
    show_answer({left_out.isEmpty() ? "The two are identical" : "No difference in what could be compared",
                 {count, left_out_sentence(left_out).toStdString(),
                  offers_.reference && other_side_->isHidden()
                      ? "to see a difference, try float32, random values or a longer input under Settings"
                      : ""}});
  } else if (!verdict.empty() ||
             !offers_.live) {  // While a slider moves, the last verdict stays until there is a new one.
    show_answer({verdict.empty() ? "Reading the differences…" : verdict,
                 {evidence, count, left_out_sentence(left_out).toStdString()}});
  }
  show_statistics(details_.whole(), shown, *whole);
  if (std::exchange(going_to_worst_, false)) go_to_worst();
}

void Inspector::offer_other_side() {
  const Source* nearest = nullptr;
  for (const auto& [key, count] : model_.counts()) {
    if (count > 0 && (nearest == nullptr || count < model_.counts().at(nearest->key)))
      nearest = comparison()->subject->find(key);
  }
  const bool offered = nearest != nullptr && model_.whole() && model_.whole()->errors.differing == 0;
  other_side_->setVisible(offered);
  if (!offered) return;
  other_side_->setText(menu_text(qt_format("See “{}”, which differs ›", nearest->title())));
  other_side_->setProperty("key", qt(nearest->key));
}

void Inspector::measure_region() {
  const QRect region = panes_->viewport().region();
  details_.name_region(region);
  model_.measure_region(region);
}

void Inspector::show_region(const PairModel::Figures& figures) {
  show_statistics(details_.region(), *comparison(), figures);
}

void Inspector::show_pointer() {
  const auto pixel = panes_->viewport().pointer();
  const bool probing = pixel && model_.comparison() && panes_->shows(*comparison());
  pointer_->setText(probing                                   ? probe_text(*comparison(), *pixel)
                    : pages_->currentIndex() == pictures_page ? navigation_hint
                                                              : "");
  source_->setVisible(!probing);
}

void Inspector::show_probe() {
  const Comparison& shown = *comparison();
  const QColor mark = palette().color(error_role);
  if (shown.layout.elements == 1) scalar_->show_html(probe_html(shown, 0, mark));
  if (pinned_ >= shown.layout.elements) pinned_.reset();
  details_.show_probe(pinned_ ? probe_html(shown, *pinned_, mark) : QString());
  const Layout::Place place = shown.layout.place(pinned_.value_or(0));
  panes_->viewport().pin(pinned_ && place.image == shown.choice.slice.image
                             ? std::optional(QPoint(place.x, place.y))
                             : std::nullopt);
}

void Inspector::pick(QPoint pixel) {
  if (!model_.comparison()) return;
  pinned_ = element_at(*comparison(), pixel);
  details_.show_tab(DetailsPanel::Tab::Probe);
  show_probe();
}

void Inspector::go_to_worst() {
  const auto& whole = model_.whole();
  going_to_worst_ = !whole;
  if (whole) go_to(whole->errors.differing > 0 ? std::optional(whole->errors.worst) : std::nullopt);
}

void Inspector::go_to(std::optional<std::int64_t> element) {
  if (!element) {
    emit told(comparison()->choice.map.threshold == Threshold{} ? "No value differs."
                                                                : "No value is over the threshold.");
    return;
  }
  pinned_ = element;
  details_.show_tab(DetailsPanel::Tab::Probe);
  const Comparison& shown = *comparison();
  const Layout::Place place = shown.layout.place(*element);
  const Slice slice{place.image, shown.choice.slice.channel ? std::optional(place.channel) : std::nullopt};
  if (slice == shown.choice.slice) {
    show_probe();
    panes_->go_to({place.x, place.y});
    return;
  }
  going_to_pinned_ = true;
  bar_->show_slice(shown.layout, slice);
  compare(false);
}

Inspector::Inspector() {
  bar_->add_widget(output_);
  pointer_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  pages_->addWidget(panes_);
  pages_->addWidget(new Card(vbox({scalar_})));
  pages_->addWidget(new Card(
      vbox({{matrix_, 1}, muted_label({}, "Each pair's largest difference. Click one to see it.")})));
  pages_->addWidget(new Card(vbox({{growth_, 1}, growth_remark_})));
  setLayout(vbox({bar_, {pages_, 1}, foot_}, no_margins, space / 2));
  connect_parts();
}

void Inspector::set_bare(bool bare) {
  bar_->setVisible(!bare);
  foot_->setVisible(!bare);
  panes_->set_bare(bare);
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
  connect(bar_, &ViewBar::view_changed, this, &Inspector::show_pointer);
  connect(bar_, &ViewBar::choice_changed, this, [this] { compare(false); });
  connect(bar_, &ViewBar::worst_requested, this, &Inspector::go_to_worst);
  connect(bar_, &ViewBar::next_requested, this, [this] { model_.find_next(pinned_); });
  connect(panes_, &PicturePanes::side_chosen, this, &Inspector::choose_side);
  connect(panes_, &PicturePanes::picked, this, &Inspector::pick);
  connect(&panes_->viewport(), &Viewport::changed, this, &Inspector::show_pointer);
  connect(&panes_->viewport(), &Viewport::region_changed, this, [this] {
    if (!panes_->viewport().region().isEmpty()) details_.show_tab(DetailsPanel::Tab::Region);
    measure_region();
  });
  connect(other_side_, &QPushButton::clicked, this,
          [this] { choose_side(false, other_side_->property("key").toString().toStdString()); });
  connect(matrix_, &PairMatrix::chosen, this, [this](const std::string& left, const std::string& right) {
    sides_[0] = left;
    choose_side(false, right);
    bar_->set_view(View::SideBySide);
  });
  connect(output_, &QComboBox::textActivated, this, &Inspector::output_chosen);
}

}  // namespace gpulab
