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

void Lab::run(const Request& request, const InputFiles& files) {
  const std::vector<Request> parts = expand_series(request, client_.workloads());
  queue_run({.request = parts.front(), .files = files, .later = {parts.begin() + 1, parts.end()}});
}

void Lab::run_aside(Request request, const InputFiles& files, std::function<void(const RunState&)> done) {
  queue_run({.request = std::move(request), .files = files, .done = std::move(done)});
}

void Lab::queue_run(Order order) {
  if (running()) return;
  next_run_ = std::move(order);
  next_preview_ = full_preview_ = std::nullopt;
  client_.stop();
  start_next();
}

void Lab::preview(Request request, const InputFiles& files, const std::vector<std::string>& urgent) {
  request.mode = Mode::Preview;
  request.budget = preview_budget;
  request.send_tensors = true;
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
    const Order& order = current_.emplace(std::move(**queued));
    queued->reset();
    announced_ = !order.earlier.empty();
    client_.start(order.request, tensors_of(order.files));
  }
  emit busy_changed();
}

RecordPtr Lab::record_of(const Order& order, const RunState& state, bool running) const {
  return std::make_shared<Record>(
      Record{state, client_.environment(), order.files, running, {}, order.earlier});
}

void Lab::on_updated() {
  if (current_->request.mode == Mode::Preview || current_->done) return;
  const int row = history_.put_live(record_of(*current_, client_.state(), true));
  if (!std::exchange(announced_, true)) emit run_started(row);
}

void Lab::record_run(Order order, RunState state) {
  if (state.jobs.empty()) {  // It never began, so a series ends with the run before.
    if (order.earlier.empty()) return;
    state.run = std::move(order.earlier.back());
    order.earlier.pop_back();
    state.stopped = true;
  }
  const bool goes_on = !order.later.empty() && !state.stopped && !state.refusal;
  history_.put_live(record_of(order, state, goes_on));
  if (!goes_on) return;
  order.earlier.push_back(state.run);
  order.request = std::move(order.later.front());
  order.later.pop_front();
  next_run_ = std::move(order);
}

void Lab::on_finished(const RunState& state) {
  const Order order = *std::exchange(current_, std::nullopt);
  if (order.done) {
    order.done(state);
  } else if (order.request.mode != Mode::Preview) {
    record_run(order, state);
  } else if (!state.stopped && !state.refusal) {
    emit previewed(record_of(order, state, false), order.partial);
  }
  // A partial preview can name a variant that has just been unticked. The full one then tells the truth.
  if (state.refusal && !order.partial && !order.done) emit failed(qt(state.refusal->reason));
  start_next();
}

}  // namespace gpulab
