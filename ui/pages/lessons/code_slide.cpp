#include "ui/pages/lessons/code_slide.hpp"

#include <QScrollBar>
#include <QTextBlock>

#include "compute/analysis/table.hpp"
#include "compute/analysis/trace_text.hpp"
#include "compute/client/variant_source.hpp"
#include "compute/core/text.hpp"
#include "ui/pages/code/source_pane.hpp"

namespace gpulab {

CodeSlide::CodeSlide(const Client& client) : client_(client) {
  setObjectName("code_slide");
  setLayout(vbox({caption_, {pane_, 1}}, no_margins, space / 2));
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  pane_->code()->setFocusPolicy(Qt::NoFocus);
  pane_->enlarge_warp();
  pane_->code()->installEventFilter(this);
}

void CodeSlide::show_step(const LessonStep& step, const Run& run, bool answered) {
  const std::string variant = step.variant_in(run);
  const Measurement* m = find_by(run.measurements, &Measurement::variant, variant);
  std::vector<std::string> caption{fmt::format("{} of {}", variant, run.request.workload)};
  if (answered && is_timed(m)) {
    caption.push_back("kernel only: " + outcome_text(*m, nullptr));
    if (m->resources.size() == 1) caption.push_back(resources_text(*m)[0]);
  }
  caption_->setText(qt(join(caption, "  ·  ")));
  // The name of a kernel file could give the answer away.
  caption_->setVisible(step.view != "warp" &&
                       (caption.size() > 1 || !variant.starts_with(user_variant_prefix)));

  CodeView& code = *pane_->code();
  pane_->clear();
  code.show_text(
      source_of(variant, run.request, client_).value_or("// This engine has no source for " + variant));
  code.show_only(line_numbers(step.lines));
  const std::vector<int> marked = answered ? line_numbers(step.highlight) : std::vector<int>();
  focus_ = marked.empty() ? 0 : marked[0];
  if (answered && step.view == "warp") {
    const bool traced = m != nullptr && m->trace && !m->trace->lines.empty();
    if (traced) {
      pane_->show_trace(*m->trace);
      code.annotate({});
      if (focus_ == 0) focus_ = costliest_line(*m->trace)->line;
      pane_->draw_warp_of(focus_);
    }
    set_or_hide(pane_->faults(),
                traced ? "" : "There is no warp to draw: this variant did not run in the simulator.");
  }
  if (!marked.empty()) code.mark(map_to(marked, [](int line) { return Diagnostic{line, false, {}}; }));
  fit_type();
}

bool CodeSlide::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize)
    QMetaObject::invokeMethod(this, &CodeSlide::fit_type, Qt::QueuedConnection);
  return QWidget::eventFilter(watched, event);
}

void CodeSlide::fit_type() {
  constexpr int smallest = 10;
  constexpr int gutter_columns = 5;
  CodeView& code = *pane_->code();
  int rows = 0;
  qsizetype columns = 0;
  for (QTextBlock block = code.document()->begin(); block.isValid(); block = block.next()) {
    if (!block.isVisible()) continue;
    ++rows;
    columns = std::max(columns, block.text().size());
  }
  const double width = code.width() - 3 * space;
  QFont type = code.font();
  for (int size = scaled(static_cast<int>(Type::Title)); size >= scaled(smallest); --size) {
    type.setPixelSize(size);
    const QFontMetricsF metrics(type);
    if (rows * std::ceil(metrics.lineSpacing()) + 2 * space <= code.height() &&
        static_cast<double>(columns + gutter_columns) * metrics.horizontalAdvance('x') <= width)
      break;
  }
  code.setFont(type);
  if (focus_ == 0) {
    code.scroll_to(R"(__global__|__device__ .*\{$)");
    return;
  }
  const QSignalBlocker quiet(code);  // Or the pane would draw that line's warp anew.
  code.go_to_line(focus_);
  code.centerCursor();
}

}  // namespace gpulab
