#include "compute/client/run_queue.hpp"

#include "compute/client/input_matching.hpp"
#include "compute/diff/qt_text.hpp"

namespace gpulab {
namespace {

constexpr int pause_ms = 350;
constexpr int rest_ms = 50;
// With so small a budget, a variant is left out of a preview if it would take over 2 s.
constexpr double preview_budget = 0.1;

}  // namespace

RunQueue::RunQueue(Client& client) : client_(client) {
  connect(&client, &Client::progressed, this, [this](const QString& text, double fraction) {
    const auto [place, share] =
        previewing_ ? std::pair{std::string(), fraction} : task_->sequence.progress(fraction);
    emit progressed(qt(place) + text, share);
  });
  connect(&client, &Client::updated, this, &RunQueue::on_updated);
  connect(&client, &Client::finished, this, &RunQueue::on_finished);
  for (QTimer* timer : {&pause_timer_, &rest_timer_}) timer->setSingleShot(true);
  connect(&pause_timer_, &QTimer::timeout, this, &RunQueue::start_next);
  connect(&rest_timer_, &QTimer::timeout, this, [this] {
    if (update_waits_) on_updated();
  });
}

bool RunQueue::timing() const {
  const Mode mode =
      task_ && !task_->sequence.over() ? task_->sequence.current().request.sampling.mode : Mode::Preview;
  return mode == Mode::Measure || mode == Mode::Ceilings;
}

void RunQueue::when_quiet(QObject* owner, const std::function<void()>& work) const {
  if (!timing()) {
    work();
    return;
  }
  connect(
      this, &RunQueue::busy_changed, owner, [=, this] { when_quiet(owner, work); },
      static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
}

void RunQueue::seek_consent(Request& request) {
  const auto ask = [this](UserKernel& kernel) {
    const bool known = std::ranges::count(agreed_code_, whole_code(kernel)) > 0;
    kernel.trusted = kernel.may_run() || known || (ask_consent_ && !running() && ask_consent_(kernel));
    if (kernel.trusted && !known) agreed_code_.push_back(whole_code(kernel));
  };
  if (request.problem) ask(*request.problem);
  std::ranges::for_each(request.kernels, ask);
}

void RunQueue::run(RunSequence sequence, Listener listener) {
  std::vector<UserKernel> refused_code;
  for (Order& order : sequence.waiting()) {
    // A "no" holds for the rest of the series.
    if (order.request.problem || order.request.kernels != refused_code) seek_consent(order.request);
    refused_code = order.request.kernels;
  }
  while (running() && !sequence.over()) {
    RunState refused;
    refused.refusal = {message::Refused::Cause::Failure, "another run is under way; try again after it"};
    sequence.advance(refused);
  }
  if (sequence.over()) {
    if (listener.done) listener.done(sequence);
    return;
  }
  task_ = {std::move(sequence), std::move(listener)};
  next_preview_ = full_preview_ = std::nullopt;
  if (timing()) emit timing_began();
  client_.stop();
  start_next();
}

void RunQueue::run(Order order, const std::function<void(const RunState&)>& done) {
  run(RunSequence(std::move(order)), {.done = [done](const RunSequence& ended) { done(ended.last()); }});
}

void RunQueue::preview(Order whole, std::optional<Order> quick) {
  const auto preview_of = [](Order order, bool partial) {
    order.request.sampling.mode = Mode::Preview;
    order.request.sampling.budget = preview_budget;
    order.request.delivery.send_tensors = true;
    return Preview{std::move(order), partial};
  };
  next_preview_ = preview_of(std::move(whole), false);
  full_preview_.reset();
  if (quick) {
    full_preview_ = std::exchange(next_preview_, preview_of(std::move(*quick), true));
    pause_timer_.start(pause_ms);
  }
  // A partial preview is left to finish, or a steady drag would never show anything.
  if (previewing_ && !previewing_->partial) client_.stop();
  start_next();
}

void RunQueue::stop() {
  next_preview_ = full_preview_ = std::nullopt;
  client_.stop();
  if (task_ && !task_->sequence.over() && (previewing_ || !busy())) {
    task_->sequence.stop();
    report();
  }
  emit busy_changed();
}

void RunQueue::start_next() {
  if (!busy() && !task_) {
    previewing_ =
        std::exchange(next_preview_ || pause_timer_.isActive() ? next_preview_ : full_preview_, std::nullopt);
  }
  if (!busy() && (task_ || previewing_)) {
    const Order& order = task_ ? task_->sequence.current() : previewing_->order;
    client_.start(order.request, tensors_for(client_.workloads(), order.request.workload, order.files));
  }
  emit busy_changed();
}

void RunQueue::on_updated() {
  update_waits_ = rest_timer_.isActive();
  if (update_waits_ || previewing_ || !task_->listener.updated || client_.state().jobs.empty()) return;
  task_->listener.updated(task_->sequence.record(client_.environment(), &client_.state()).value());
  rest_timer_.start(rest_ms);
}

void RunQueue::report() {
  const Listener listener = task_->listener;
  const auto record = listener.updated ? task_->sequence.record(client_.environment()) : std::nullopt;
  // First, since a listener may start the next task.
  const std::optional<Task> ended =
      task_->sequence.over() ? std::exchange(task_, std::nullopt) : std::nullopt;
  if (record) listener.updated(*record);
  if (ended && listener.done) listener.done(ended->sequence);
}

void RunQueue::on_finished(const RunState& state) {
  update_waits_ = false;
  if (const std::optional<Preview> preview = std::exchange(previewing_, std::nullopt)) {
    if (!state.run.stopped && !state.refusal)
      emit previewed(std::make_shared<Record>(Record{state, client_.environment(), preview->order.files}),
                     preview->partial);
    // A partial preview can name a variant that has just been unticked. The full one then tells the truth.
    if (state.refusal && !preview->partial) emit preview_failed(qt(state.refusal->reason));
  } else {
    task_->sequence.advance(state);
    if (const auto each = task_->listener.each) each(RunState(task_->sequence.last()));
    if (task_) report();
  }
  start_next();
}

}  // namespace gpulab
