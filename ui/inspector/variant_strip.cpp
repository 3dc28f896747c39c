#include "ui/inspector/variant_strip.hpp"

#include <QGridLayout>
#include <QPushButton>

#include "compute/core/text.hpp"
#include "ui/text.hpp"

namespace gpulab {
namespace {

constexpr int buttons_in_a_row = 7;

/// Short enough for a button, whose tooltip has the exact number.
QString brief_count(std::int64_t count) {
  return qt(count < 1'000'000 ? format_count(count)
                              : format_significant(static_cast<double>(count) / 1e6) + " M");
}

}  // namespace

VariantStrip::VariantStrip() {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(3);
}

void VariantStrip::set_results(const std::vector<Result>& results) {
  if (results == results_) return;
  results_ = results;
  qDeleteAll(buttons_);
  buttons_.clear();
  for (const auto& result : results) {
    const auto place = static_cast<int>(buttons_.size());
    auto* button = buttons_.emplace_back(new QPushButton(result.label + "\n…"));
    button->setObjectName("strip_" + result.label);
    button->setCheckable(true);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(button, &QPushButton::clicked, this, [this, key = result.key] { emit chosen(key); });
    qobject_cast<QGridLayout*>(layout())->addWidget(button, place / buttons_in_a_row,
                                                    place % buttons_in_a_row);
  }
}

void VariantStrip::show_counts(const std::map<std::string, Difference>& against_left, const std::string& left,
                               const std::string& right) {
  for (std::size_t i = 0; i < results_.size(); ++i) {
    const auto found = against_left.find(results_[i].key);
    const std::int64_t count = found == against_left.end() ? 0 : found->second.differing;
    QString text = count == 0 ? "identical" : brief_count(count) + " differ";
    if (found == against_left.end()) text = "…";
    if (results_[i].key == left) text = "baseline";
    buttons_[i]->setText(results_[i].label + "\n" + text);
    buttons_[i]->setToolTip(tooltip(qt(format_count(count, "value")) + " of " + results_[i].label +
                                    " differ from the left result. Click to compare the two."));
    buttons_[i]->setChecked(results_[i].key == right);
  }
}

}  // namespace gpulab
