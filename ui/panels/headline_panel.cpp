#include "ui/panels/headline_panel.hpp"

#include <QFileInfo>
#include <QVBoxLayout>

#include "compute/core/headline.hpp"
#include "compute/core/machine_report.hpp"
#include "compute/core/text.hpp"
#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace gpulab {

HeadlinePanel::HeadlinePanel()
    : sentence_(plain_label("headline", "How much faster is it, really?")),
      qualifiers_(plain_label("qualifiers", "Press Run to find out.")),
      details_(plain_label("details")),
      warning_(plain_label("warning")) {
  scale_font(sentence_, 1.85, true);
  scale_font(qualifiers_, 1.3, false);
  scale_font(warning_, 1.1, true);
  details_->setForegroundRole(muted_role);
  warning_->setForegroundRole(error_role);
  warning_->hide();
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(4, 2, 4, 2);
  layout->setSpacing(2);
  for (QLabel* label : {sentence_, qualifiers_, details_, warning_}) {
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    layout->addWidget(label);
  }
}

void HeadlinePanel::show_record(const Record& record, const Series& series) {
  const Run& run = record.run();
  Headline answer = headline(run);
  if (record.running) {
    // Until the last variant is in, any speedup would be against a baseline that may yet be beaten.
    answer.sentence = "Measuring…";
    answer.qualifiers = {"workload " + run.request.workload + ", " + run.summary};
    answer.details.clear();
  } else if (record.state.stopped) {
    answer.qualifiers.emplace_back("stopped early");
  }
  std::string where = devices_of(run, record.environment);
  if (!record.origin.isEmpty()) {
    where = "Recorded, from " + QFileInfo(record.origin).fileName().toStdString() + ": " + where;
  }
  sentence_->setText(qt(answer.sentence));
  qualifiers_->setText(capitalized(qt(join(answer.qualifiers, "  ·  "))));
  details_->setText(qt((answer.details.empty() ? "" : answer.details.front() + "\n") + where));
  details_->setToolTip(tooltip(qt(join(answer.details, "\n") + "\nIn brackets: 95% intervals.")));
  std::vector<std::string> warnings;
  for (const Run& part : series) {
    const std::string warning = headline(part).warning;
    if (!warning.empty())
      warnings.push_back(warning + (series.size() > 1 ? " on " + series_value(part) : ""));
  }
  set_or_hide(warning_, qt(join(warnings, "; ")));
}

}  // namespace gpulab
