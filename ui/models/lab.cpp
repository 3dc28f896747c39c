#include "ui/models/lab.hpp"

#include "ui/text.hpp"

namespace gpulab {
namespace {

constexpr int pause_ms = 350;
// With so small a budget, a variant is left out of a preview if it would take over 2 s.
constexpr double preview_budget = 0.1;

}  // namespace

Lab::Lab(const QStringList& engine_command) : client_(engine_command) {
  connect(&client_, &Client::updated, this, &Lab::on_updated);
  connect(&client_, &Client::finished, this, &Lab::on_finished);
  pause_timer_.setSingleShot(true);
  pause_timer_.setInterval(pause_ms);
  connect(&pause_timer_, &QTimer::timeout, this, &Lab::start_next);
}

bool Lab::running() const {
  return next_run_ || (current_ && current_->request.mode != Mode::Preview);
}

void Lab::run(Request request, const InputFiles& files) {
  if (running()) return;
  next_run_ = Order{std::move(request), files};
  next_preview_ = full_preview_ = std::nullopt;
  client_.stop();
  start_next();
}

void Lab::preview(Request request, const InputFiles& files, const std::vector<std::string>& urgent) {
  request.mode = Mode::Preview;
  request.budget = preview_budget;
  next_preview_ = Order{request, files};
  full_preview_.reset();
  if (!urgent.empty()) {
    full_preview_ = next_preview_;
    next_preview_->request.variants = urgent;
    next_preview_->partial = true;
    pause_timer_.start();
  }
  // A partial preview is left to finish, or a steady drag would never show anything.
  if (current_ && !running() && !current_->partial) client_.stop();
  start_next();
}

void Lab::stop() {
  next_run_ = next_preview_ = full_preview_ = std::nullopt;
  client_.stop();
  emit busy_changed();
}

void Lab::start_next() {
  for (auto* queued : {&next_run_, &next_preview_, &full_preview_}) {
    if (busy() || !*queued || (queued == &full_preview_ && pause_timer_.isActive())) continue;
    Order& order = current_.emplace(std::move(**queued));
    queued->reset();
    announced_ = false;
    order.request.send_tensors = true;
    client_.start(order.request, tensors_of(order.files));
  }
  emit busy_changed();
}

RecordPtr Lab::record_of(const RunState& state, bool running) const {
  return std::make_shared<Record>(
      Record{state, client_.environment(), current_ ? current_->files : InputFiles(), running});
}

void Lab::on_updated() {
  if (client_.state().run.request.mode == Mode::Preview) return;
  const int row = history_.put_live(record_of(client_.state(), true));
  if (!std::exchange(announced_, true)) emit run_started(row);
}

void Lab::on_finished(const RunState& state) {
  const RecordPtr record = record_of(state, false);
  const bool partial = current_ && current_->partial;
  current_.reset();
  if (!record->is_preview() && !state.jobs.empty()) history_.put_live(record);
  if (record->is_preview() && !state.stopped && !state.refusal) emit previewed(record, partial);
  // A partial preview can name a variant that has just been unticked. The full one then tells the truth.
  if (state.refusal && !partial) emit failed(qt(state.refusal->reason));
  start_next();
}

}  // namespace gpulab
