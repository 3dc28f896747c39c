#include "ui/inspector/differences_page.hpp"

#include <QComboBox>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>
#include <QVBoxLayout>

#include "compute/core/headline.hpp"
#include "ui/inspector/check_summary.hpp"
#include "ui/inspector/map_legend.hpp"
#include "ui/inspector/pane_grid.hpp"
#include "ui/inspector/picture_view.hpp"
#include "ui/models/background.hpp"
#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace gpulab {
namespace {

constexpr const char* navigation_hint = "Scroll to zoom, drag to pan, double-click to fit.";

QLabel* pane_title(const QString& text) {
  QLabel* title = plain_label({}, text);
  title->setWordWrap(false);
  scale_font(title, 1, true);
  return title;
}

const TensorInfo* first_picture(const std::vector<TensorInfo>& tensors) {
  const auto found = std::ranges::find_if(tensors, &TensorInfo::picture);
  return found == tensors.end() ? nullptr : &*found;
}

/// The headline's pair where there is one. Otherwise the last full-precision result of each device, since
/// variants are listed from naive to tuned; and without a GPU, the two ends of that list.
std::pair<std::string, std::string> natural_pair(const Record& record,
                                                 const std::vector<const Measurement*>& held) {
  const Contenders sides = contenders(record.run());
  const auto is_held = [&](const Measurement* m) { return std::ranges::count(held, m) > 0; };
  if (is_held(sides.cpu) && is_held(sides.gpu)) return {sides.cpu->key(), sides.gpu->key()};
  std::array<const Measurement*, 2> last{};
  for (const Measurement* m : held) {
    if (m->precision.empty()) last.at(m->on_gpu() ? 1 : 0) = m;
  }
  if (last[0] != nullptr && last[1] != nullptr) return {last[0]->key(), last[1]->key()};
  const Measurement* best = last[1] != nullptr ? last[1] : last[0];
  return {held.front()->key(), (best != nullptr && best != held.front() ? best : held.back())->key()};
}

std::vector<const Measurement*> held_results(const Record& record) {
  std::vector<const Measurement*> held;
  for (const auto& m : record.run().measurements) {
    if (record.state.tensors.contains(m.key())) held.push_back(&m);
  }
  return held;
}

QString source_text(const Record& record, const WorkloadInfo& workload) {
  QString text = record.is_preview() ? "Live preview, not timed: " : "From the timed run: ";
  text += qt(record.run().summary);
  for (const auto& parameter : workload.parameters) {
    const auto& values = record.run().parameters.values;
    if (parameter.live && values.contains(parameter.key))
      text += qt(", " + parameter.key + " " + to_text(values.at(parameter.key)));
  }
  return text;
}

}  // namespace

DifferencesPage::DifferencesPage()
    : message_(plain_label("differences_message")),
      compute_(new QPushButton("Compute them again")),
      summary_(plain_label("difference_summary")),
      source_(plain_label("difference_source")),
      image_(new QSpinBox),
      strip_(new VariantStrip),
      panes_(new PaneGrid),
      left_(new QComboBox),
      right_(new QComboBox),
      views_{new PictureView("before_view", viewport_), new PictureView("left_view", viewport_),
             new PictureView("right_view", viewport_), new PictureView("map_view", viewport_)},
      legend_(new MapLegend),
      probe_(plain_label("probe", navigation_hint)),
      words_(rich_label("difference_words")) {
  setAutoFillBackground(true);
  setBackgroundRole(QPalette::Base);
  addWidget(make_message_page());
  addWidget(make_inspector());
  addWidget(make_words_page());
  show_message(
      "The picture before and after, and a map of where two results differ, will appear here.\nPress Run.");
  connect(&viewport_, &Viewport::changed, this, &DifferencesPage::show_pointer);
}

DifferencesPage::~DifferencesPage() {
  if (abandon_) *abandon_ = true;
}

QWidget* DifferencesPage::make_message_page() {
  auto* page = new QWidget;
  message_->setAlignment(Qt::AlignCenter);
  message_->setForegroundRole(muted_role);
  scale_font(message_, 1.15, false);
  compute_->setObjectName("compute_again");
  connect(compute_, &QPushButton::clicked, this, &DifferencesPage::compute_requested);
  auto* layout = new QVBoxLayout(page);
  layout->addStretch();
  layout->addWidget(message_);
  layout->addWidget(compute_, 0, Qt::AlignCenter);
  layout->addStretch();
  return page;
}

QWidget* DifferencesPage::make_words_page() {
  words_->setAlignment(Qt::AlignTop);
  words_->setMargin(12);
  auto* scroll = new QScrollArea;
  scroll->setFrameShape(QFrame::NoFrame);
  scroll->setWidgetResizable(true);
  scroll->setWidget(words_);
  words_->setBackgroundRole(QPalette::Base);
  return scroll;
}

QWidget* DifferencesPage::make_side_title(QComboBox* side, const QString& name) {
  side->setObjectName(name + "_side");
  side->setAccessibleName("The " + name + " result");
  side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  side->setMaximumWidth(fontMetrics().averageCharWidth() * 28);
  connect(side, &QComboBox::activated, this, [this] {
    user_chose_sides_ = true;
    compare(true);
  });
  auto* title = new QWidget;
  auto* layout = new QHBoxLayout(title);
  layout->setContentsMargins(0, 0, 0, 2);
  layout->addWidget(pane_title("After"));
  layout->addWidget(side, 1);
  layout->addStretch();
  return title;
}

QWidget* DifferencesPage::make_inspector() {
  scale_font(summary_, 1.15, true);
  source_->setForegroundRole(muted_role);
  probe_->setForegroundRole(muted_role);
  probe_->setWordWrap(false);
  probe_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  image_->setObjectName("image");
  image_->setAccessibleName("Image of the batch");
  image_->setPrefix("Image ");
  image_->setMinimum(1);
  connect(image_, &QSpinBox::valueChanged, this, [this] { compare(false); });
  auto* save = new QPushButton("Save picture…");
  save->setObjectName("save_picture");
  save->setToolTip(tooltip("Save the second of the two results, at full size."));
  connect(save, &QPushButton::clicked, this, &DifferencesPage::save_requested);
  connect(strip_, &VariantStrip::chosen, this, [this](const std::string& key) {
    user_chose_sides_ = true;
    right_->setCurrentIndex(right_->findData(qt(key)));
    compare(true);
  });

  panes_->add_pane(pane_title("Before"), views_[0]);
  panes_->add_pane(make_side_title(left_, "left"), views_[1]);
  panes_->add_pane(make_side_title(right_, "right"), views_[2]);
  panes_->add_pane(pane_title("Difference"), views_[3]);

  auto* top = new QGridLayout;
  top->setVerticalSpacing(0);
  top->addWidget(summary_, 0, 0);
  top->addWidget(source_, 1, 0);
  top->addWidget(image_, 0, 1, 2, 1);
  top->addWidget(save, 0, 2, 2, 1);
  top->setColumnStretch(0, 1);
  auto* bottom = new QHBoxLayout;
  bottom->addWidget(probe_, 1);
  bottom->addWidget(legend_);
  auto* page = new QWidget;
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins(8, 6, 8, 6);
  layout->addLayout(top);
  layout->addWidget(strip_);
  layout->addWidget(panes_, 1);
  layout->addLayout(bottom);
  return page;
}

void DifferencesPage::show_message(const QString& text, bool offer_compute) {
  record_.reset();
  comparison_.reset();
  if (abandon_) *abandon_ = true;
  message_->setText(text);
  compute_->setVisible(offer_compute);
  setCurrentIndex(0);
  emit compared();
}

void DifferencesPage::show_record(const RecordPtr& record, const WorkloadInfo& workload, bool partial) {
  const TensorInfo* input = first_picture(workload.inputs);
  const TensorInfo* output = first_picture(workload.outputs);
  if (input == nullptr || output == nullptr) {
    show_message({});
    words_->setText(check_summary_html(record->run()));
    setCurrentIndex(2);
  } else if (held_results(*record).empty() || !record->state.tensors.contains(input_source)) {
    if (record->is_preview()) {
      show_message("At this size the results take too long for a live preview.\nPress Run.");
    } else {
      show_message("This run's pictures are not in memory.", true);
    }
  } else {
    record_ = record;
    choice_.input = input->name;
    choice_.output = output->name;
    source_->setText(source_text(*record, workload));
    if (!partial) offer_results(*record);
    compare(!record->is_preview());
  }
}

void DifferencesPage::offer_results(const Record& record) {
  const auto held = held_results(record);
  std::vector<VariantStrip::Result> results;
  results.reserve(held.size());
  for (const Measurement* m : held) results.push_back({m->key(), qt(record.run().label(*m))});
  strip_->set_results(results);
  const auto [left, right] = natural_pair(record, held);
  for (const auto& [side, natural] : {std::pair{left_, left}, {right_, right}}) {
    const QVariant before = user_chose_sides_ || record.is_preview() ? side->currentData() : QVariant();
    side->clear();
    for (const auto& result : results) side->addItem(result.label, qt(result.key));
    side->setCurrentIndex(side->findData(side->findData(before) >= 0 ? before : qt(natural)));
  }
}

std::vector<std::string> DifferencesPage::shown_variants() const {
  if (!record_) return {};
  const auto variant = [](QComboBox* side) {
    return side->currentData().toString().section('@', 0, 0).toStdString();
  };
  return {variant(left_), variant(right_)};
}

void DifferencesPage::compare(bool seek_difference) {
  choice_.left = left_->currentData().toString().toStdString();
  choice_.right = right_->currentData().toString().toStdString();
  choice_.image = image_->value() - 1;
  choice_.seek_difference = seek_difference;
  if (!record_ || !record_->state.tensors.contains(choice_.left) ||
      !record_->state.tensors.contains(choice_.right))
    return;
  compare_again_ = abandon_ != nullptr;
  if (compare_again_) return;
  if (!comparison_) message_->setText("Comparing…");
  compute_->hide();

  abandon_ = std::make_shared<std::atomic<bool>>(false);
  const auto finish = [this](const auto& show) {
    const bool wanted = !*std::exchange(abandon_, nullptr);
    if (wanted) show();
    if (compare_again_) compare(choice_.seek_difference);
  };
  in_background(
      this,
      [record = record_, choice = choice_, abandon = abandon_] {
        return compare_results(record, choice, *abandon);
      },
      [this, finish](Comparison result) { finish([&] { show_comparison(std::move(result)); }); },
      [this, finish](const QString& why) { finish([&] { show_message(capitalized(why)); }); });
}

void DifferencesPage::show_comparison(Comparison comparison) {
  const Comparison& shown = comparison_.emplace(std::move(comparison));
  const QSize size = shown.left.pyramid.levels.front().size();
  viewport_.set_picture_size(size);
  panes_->set_picture_size(size);
  views_[0]->show_picture(shown.before.pyramid);
  views_[1]->show_picture(shown.left.pyramid);
  views_[2]->show_picture(shown.right.pyramid);
  const bool differs_elsewhere = shown.against_left.at(shown.choice.right).differing > 0;
  const QString same = differs_elsewhere ? "identical in\nthis image" : "identical";
  views_[3]->show_picture(shown.map.pyramid, shown.map.differing_pixels == 0 ? same : "");
  legend_->show_map(shown.map, shown.left.values.dtype());
  summary_->setText(summary_of(shown));
  strip_->show_counts(shown.against_left, shown.choice.left, shown.choice.right);

  const QSignalBlocker quiet(image_);
  image_->setMaximum(static_cast<int>(std::min<std::int64_t>(shown.images, std::numeric_limits<int>::max())));
  image_->setSuffix(QString(" of %1").arg(shown.images));
  if (!compare_again_) image_->setValue(static_cast<int>(shown.choice.image + 1));
  image_->setVisible(shown.images > 1);
  show_pointer();
  setCurrentIndex(1);
  emit compared();
}

void DifferencesPage::show_pointer() {
  const auto pixel = viewport_.pointer();
  const bool probing = pixel && comparison_;
  probe_->setText(probing ? probe_text(*comparison_, *pixel) : navigation_hint);
  // Floats take the whole line.
  legend_->setVisible(!probing || probe_->sizeHint().width() + legend_->width() < panes_->width());
}

}  // namespace gpulab
