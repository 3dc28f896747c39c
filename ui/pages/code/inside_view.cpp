#include "ui/pages/code/inside_view.hpp"

#include <QPointer>

#include "compute/analysis/table.hpp"
#include "compute/analysis/trace_text.hpp"
#include "compute/client/variant_source.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

// Larger inputs would take the simulator gigabytes, and most of a minute.
constexpr double most_input_bytes = 32 << 20;

/// With the sizes of the workload's first preset, and all other choices as they were.
Order at_first_preset(const Order& order, const WorkloadInfo& workload) {
  Request request = order.request;
  request.preset.clear();
  request.input_files.clear();
  request.input_hashes.clear();
  std::erase_if(request.settings, [&](const auto& setting) {
    const Parameter* parameter = find_by(workload.parameters, &Parameter::key, setting.first);
    return parameter == nullptr || parameter->kind != Parameter::Kind::Choice;
  });
  return {request};
}

Headline answer_for(const Run& run, const Measurement& m) {
  const Trace& trace = *m.trace;
  Headline answer{.qualifiers = {fmt::format("{}, in the simulator", run.summary)}};
  const LineTrace* worst = costliest_line(trace);
  if (m.faulty()) {
    answer.sentence = trace.faults.empty() ? "Its result is wrong"
                                           : fmt::format("It has a fault on line {}", trace.faults[0].line);
    return answer;
  }
  const bool wastes = worst != nullptr && is_wasteful(*worst);
  const AccessCounts& totals = trace.totals;
  const bool has_atomics = totals.global_atomics + totals.shared_atomics > 0;
  answer.sentence = wastes
                        ? fmt::format("Line {} costs the most: {}", worst->line, line_summary(worst->counts))
                    : has_atomics ? "It makes " + line_summary({.global_atomics = totals.global_atomics,
                                                                .shared_atomics = totals.shared_atomics})
                                  : "No load or store costs much more than it must";
  if (has_atomics) answer.qualifiers.emplace_back("atomics on one address take turns, which is not counted");
  answer.qualifiers.emplace_back(m.exact() ? "the result is right, and no race was found"
                                           : "the result is " + outcome_word(m));
  answer.qualifiers.emplace_back("counts are those of the source, which an assembler may merge");
  return answer;
}

}  // namespace

InsideView::InsideView(const Models& models) : models_(models) {
  setLayout(hbox({{pane_, 1}, sass_card_}, no_margins, space));
  sass_card_->setFixedWidth(scaled(360));
  set_type(sass_code_, Type::Caption);
  connect(pane_->code(), &QPlainTextEdit::cursorPositionChanged, this, &InsideView::show_sass);
  connect(&models.draft, &Draft::planned, this, [this](const Plan& plan) {
    double bytes = 0;
    for (const auto& [name, size] : plan.input_bytes) bytes += size;
    // What is on show or under way was chosen by an older plan.
    const bool large = bytes > most_input_bytes;
    if (std::exchange(form_is_large_, large) != large) wanted_ = {};
  });
  connect(
      &models.queue, &RunQueue::busy_changed, this,
      [this] {
        if (isVisible()) start();
      },
      Qt::QueuedConnection);
}

void InsideView::look_at(const std::string& variant, const UserKernel* kernel) {
  Order order = models_.draft.order();
  Request& request = order.request = expand_series(order.request, models_.client.workloads()).front();
  request.variants = {variant};
  request.devices = {simulator};
  request.sampling = {.mode = Mode::Trace};
  request.delivery = {};
  if (kernel != nullptr) request.kernels = {*kernel};
  if (request == wanted_.request && traced_) return;

  sass_.clear();
  sass_title_->clear();
  sass_code_->clear();
  pane_->clear();
  pane_->code()->show_text(source_of(variant, request, models_.client).value_or(""));

  // The one under way is no longer wanted.
  const bool outdated = traced_ && waiting_;
  wanted_ = std::move(order);
  smaller_.reset();
  if (form_is_large_) smaller_ = at_first_preset(wanted_, *models_.draft.workload());
  traced_.reset();
  if (variant.empty()) {
    traced_ = wanted_.request;
    say({"There is no kernel to look inside",
         {"the simulator runs teaching steps and your own kernels; choose another workload"}});
  } else {
    say({"Running it in the simulator…", {"Esc stops"}});
  }
  if (outdated) models_.queue.stop();
  start();
}

void InsideView::start() {
  if (traced_ || wanted_.request.workload.empty() || models_.queue.running()) return;
  traced_ = wanted_.request;
  waiting_ = true;
  models_.queue.run(smaller_.value_or(wanted_),
                    [self = QPointer(this), request = *traced_](const RunState& state) {
                      if (!self) return;
                      self->waiting_ = false;
                      if (self->traced_ == request) self->on_traced(state);
                    });
}

void InsideView::on_traced(const RunState& state) {
  const Measurement* m = state.run.measurements.empty() ? nullptr : state.run.measurements.data();
  const WorkloadInfo* workload =
      find_by(models_.client.workloads(), &WorkloadInfo::id, wanted_.request.workload);
  if (m != nullptr && m->too_slow && !state.run.stopped && !smaller_ && workload != nullptr) {
    smaller_ = at_first_preset(wanted_, *workload);
    traced_.reset();
    QTimer::singleShot(0, this, &InsideView::start);
    return;
  }
  if (m == nullptr || !m->trace || !m->check) {
    const std::string why = state.refusal ? state.refusal->reason : m != nullptr ? m->reason : "";
    say(state.run.stopped ? Headline{"It was stopped", {"choose a kernel to start again"}}
        : m != nullptr && m->too_slow
            ? Headline{"This size is too large to simulate", {"choose a smaller one under Settings"}}
            : Headline{"It could not be simulated", {}});
    set_or_hide(pane_->faults(), state.run.stopped || why.empty() ? "" : capitalized(qt(why)) + ".");
    wanted_ = {};
    return;
  }
  const Trace& trace = *m->trace;
  pane_->show_trace(trace);
  std::vector<std::string> faults =
      map_to(trace.faults, [](const KernelFault& fault) { return describe(fault); });
  faults.resize(std::min<std::size_t>(faults.size(), 2));
  if (faults.empty() && m->faulty()) faults = {m->check->detail};
  set_or_hide(
      pane_->faults(),
      qt(join(
          map_to(faults, [](const std::string& text) { return capitalized(qt(text)).toStdString() + "."; }),
          "\n")));
  const LineTrace* worst = costliest_line(trace);
  const int line = !trace.faults.empty() ? trace.faults[0].line : worst != nullptr ? worst->line : 1;
  pane_->code()->go_to_line(line);
  pane_->draw_warp_of(line);
  sass_ = trace.sass;
  sass_title_->setText(capitalized(sass_missing) + ".");
  show_sass();
  // Once the picture has taken its room.
  QTimer::singleShot(0, pane_->code(), &QPlainTextEdit::centerCursor);
  Headline answer = answer_for(state.run, *m);
  if (smaller_) answer.qualifiers[0] += ", since the size under Settings would take too long there";
  say(answer);
}

void InsideView::show_sass() {
  if (sass_.empty()) return;
  const int line = pane_->code()->textCursor().blockNumber() + 1;
  const auto found = sass_.find(std::to_string(line));
  sass_title_->setText(
      qt_format("Line {}: {}SASS, {}", line, found == sass_.end() ? "no " : "", sass_target));
  sass_code_->show_text(found == sass_.end() ? "" : trim(found->second));
}

void InsideView::say(Headline answer) {
  answer_ = std::move(answer);
  emit answered();
}

}  // namespace gpulab
