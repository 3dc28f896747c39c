#include "ui/pages/code/trace_pane.hpp"

#include "compute/analysis/trace_text.hpp"
#include "compute/core/text.hpp"
#include "ui/widgets/dialogs.hpp"

namespace gpulab {

TracePane::TracePane(const QString& name, bool editable)
    : code_(new CodeView(name + "_source", "The kernel, with each line's counts", editable)),
      faults_(error_label(name + "_faults")),
      title_(unwrapped(heading(name + "_warp_title"))),
      samples_(tab_bar(name + "_warp_samples", "The line's accesses")),
      reading_(plain_label(name + "_warp_reading")),
      picture_(new WarpPicture(name + "_warp_picture")) {
  faults_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  code_->setTextInteractionFlags(code_->textInteractionFlags() | Qt::TextSelectableByKeyboard);
  // The counts take much of the width, and the end of a line is often what they are about.
  code_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
  setLayout(vbox({{new Card(vbox({code_}), {space, space, space / 2, space / 2}), 1}, faults_, warp_},
                 no_margins, space));
  connect(code_, &QPlainTextEdit::cursorPositionChanged, this,
          [this] { draw_warp_of(code_->textCursor().blockNumber() + 1); });
  connect(samples_, &QTabBar::currentChanged, this, &TracePane::show_sample);
}

void TracePane::show_trace(const Trace& trace) {
  trace_ = trace;
  std::map<int, CodeView::Note> notes;
  for (const LineTrace& line : trace.lines)
    notes[line.line] = {qt(line_summary(line.counts)), is_wasteful(line) ? Ink::Cpu : Ink::Gpu};
  code_->annotate(notes);
  code_->mark(fault_marks(trace));
  warp_->hide();
}

void TracePane::enlarge_warp() {
  dynamic_cast<QBoxLayout&>(*layout()).setStretchFactor(warp_, 2);
  picture_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
  warp_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  code_->parentWidget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
}

void TracePane::clear() {
  show_trace({});
  faults_->hide();
}

void TracePane::draw_warp_of(int line) {
  const LineTrace* traced = find_by(trace_.lines, &LineTrace::line, line);
  if (traced == nullptr || traced->samples.empty()) return;
  shown_ = *traced;
  std::vector<Diagnostic> marks = fault_marks(trace_);
  if (find_by(marks, &Diagnostic::line, line) == nullptr) marks.push_back({line, false, {}});
  code_->mark(marks);
  {
    const QSignalBlocker quiet(samples_);
    while (samples_->count() > 0) samples_->removeTab(0);
    for (const WarpAccess& access : shown_.samples)
      samples_->addTab(menu_text(qt_format("{} {}", access.store ? "store to" : "load", access.buffer)));
    samples_->setCurrentIndex(static_cast<int>(&worst_access(shown_) - shown_.samples.data()));
  }
  warp_->show();
  samples_->updateGeometry();  // It does not when its tabs change while it is hidden.
  show_sample();
}

void TracePane::show_sample() {
  const WarpAccess& access = shown_.samples.at(samples_->currentIndex());
  title_->setText(qt_format("Line {}: {}", shown_.line, access_title(access)));
  reading_->setText(qt(access_reading(access)));
  picture_->show_access(access);
}

}  // namespace gpulab
