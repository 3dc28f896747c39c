#include "compute/client/lessons/lesson_player.hpp"

#include <QPointer>

#include "compute/client/background.hpp"
#include "compute/client/input_matching.hpp"
#include "compute/client/lessons/figures.hpp"
#include "compute/diff/qt_text.hpp"

namespace gpulab {
namespace {

/// Empty if every variant ran that ran for the recording.
QString why_less_than(const Record& recorded, const Record& record) {
  for (int i = 0; i < record.size(); ++i) {
    if (!std::ranges::all_of(record.at(i).request.kernels, &UserKernel::may_run))
      return "its code was not run";
    for (const Measurement& m : record.at(i).measurements) {
      const Measurement* then = find_by(recorded.at(i).measurements, &Measurement::variant, m.variant);
      if (m.status == Status::Failed && then != nullptr && then->status == Status::Ok)
        return qt_format("the run of {} failed: {}", m.variant, m.reason);
    }
  }
  return {};
}

bool lacks_device(const Record& recorded, const Environment& here) {
  if (recorded.is_simulated()) return !here.versions.contains("nvrtc");
  return !recorded.environment.gpus.empty() && here.gpus.empty();
}

QString why_figures_lack(const Record& record) {
  for (const Run& run : record.runs()) {
    for (const Measurement& m : run.measurements) {
      if (m.status != Status::Ok) return qt_format("there is no result of {}: {}", m.variant, m.reason);
    }
  }
  return "the run lacks a figure that this step needs";
}

}  // namespace

LessonPlayer::LessonPlayer(Client& client, RunQueue& queue) : client_(client), queue_(queue) {
  connect(&client, &Client::ready, this, &LessonPlayer::fetch, Qt::QueuedConnection);
  connect(&client, &Client::unavailable, this, [this](const QString& why) {
    if (is_open() && !ready()) give_up(source(), why);
  });
  connect(&queue, &RunQueue::busy_changed, this, &LessonPlayer::fetch, Qt::QueuedConnection);
}

void LessonPlayer::open(Lesson lesson) {
  fetching_.reset();
  if (std::exchange(has_queue_, false)) queue_.stop();
  lesson_ = std::move(lesson);
  results_.assign(lesson_.steps.size(), nullptr);
  go_to(0, false);
}

void LessonPlayer::set_prefer_recorded(bool prefer) {
  prefer_recorded_ = prefer;
  if (is_open()) open(Lesson(lesson_));
}

void LessonPlayer::next() {
  if (!is_open()) return;
  if (aside_) {
    go_to(index_, revealed_);
  } else if (!revealed_ || (at_end() && !ready())) {
    go_to(index_, true);
  } else if (!at_end()) {
    go_to(index_ + 1, false);
  }
}

void LessonPlayer::step_aside() {
  if (is_open() && !std::exchange(aside_, true)) emit changed();
}

void LessonPlayer::back() {
  if (aside_) {
    next();
  } else if (is_open() && revealed_ && step().has_reveal()) {
    go_to(index_, false);
  } else if (is_open() && index_ > 0) {
    go_to(index_ - 1, true);
  }
}

void LessonPlayer::go_to(int index, bool revealed) {
  if (std::exchange(index_, index) != index || !is_open() || !results()) problem_.clear();
  revealed_ = revealed || (is_open() && !step().has_reveal());
  aside_ = false;
  fetch();
  emit changed();
}

int LessonPlayer::source() const {
  int index = index_;
  while (index > 0 && lesson_.steps.at(index).runs.empty()) --index;
  return index;
}

std::span<const LessonStep> LessonPlayer::steps_sharing(int source) const {
  const auto first = lesson_.steps.begin() + source;
  return {first, std::find_if(first + 1, lesson_.steps.end(),
                              [](const LessonStep& step) { return !step.runs.empty(); })};
}

bool LessonPlayer::needs_tensors() const {
  return std::ranges::count(steps_sharing(source()), "differences", &LessonStep::page) > 0;
}

std::string LessonPlayer::disturbance() const {
  const RecordPtr record = results();
  std::string found;
  for (int i = 0; record && i < record->size(); ++i) {
    for (const Measurement& m : record->at(i).measurements) {
      if (m.shared_the_gpu()) return "another process used the GPU";
      if (m.timed() && m.shared_the_cpu(record->at(i).threads)) found = "other programs used the CPU";
    }
  }
  return found;
}

void LessonPlayer::fetch() {
  if (!is_open() || aside_ || results() || !problem_.isEmpty()) return;
  const LessonStep& step = lesson_.steps.at(source());

  if (step.runs.empty() || (client_.starting() && !prefer_recorded_)) return;
  if (step.recorded &&
      (prefer_recorded_ || lacks_device(*step.recorded, client_.environment()) || !client_.connected())) {
    results_.at(source()) = step.recorded;
    emit changed();
    return;
  }
  if (fetching_ || queue_.running()) return;
  fetching_ = std::make_unique<QObject>();
  const auto read = [runs = step.runs, path = lesson_.path, tensors = needs_tensors()] {
    return map_to(runs, [&](const Request& run) {
      Order order{run, read_lesson_inputs(run, path)};
      record_inputs(order.request, order.files);
      order.request.delivery.send_tensors = order.request.delivery.send_baselines = tensors;
      return order;
    });
  };
  const int index = source();
  const QPointer wanted(fetching_.get());
  const auto start = [=, this](const std::vector<Order>& orders) {
    if (!wanted) return;
    has_queue_ = true;
    queue_.run({orders, client_.workloads(), fmt::format("{}, step {}", lesson_.title, index + 1)},
               {.done = [=, this](const RunSequence& sequence) {
                 if (wanted) on_measured(index, sequence);
               }});
  };
  in_background(this, read, start, [=, this](const QString& why) {
    if (wanted) give_up(index, why);
  });
}

void LessonPlayer::on_measured(int step, const RunSequence& sequence) {
  has_queue_ = false;
  const RunState& last = sequence.last();
  if (last.refusal) {
    give_up(step, qt(last.refusal->reason), last.refusal->cause);
    return;
  }
  const std::optional<Record> record = sequence.record(client_.environment());
  const RecordPtr recorded = lesson_.steps.at(step).recorded;
  QString why = last.run.stopped || !record ? "the run was stopped"
                : recorded                  ? why_less_than(*recorded, *record)
                                            : "";
  if (why.isEmpty() && recorded && std::ranges::any_of(steps_sharing(step), [&](const LessonStep& shown) {
        return lacks_figures(shown, *record) && !lacks_figures(shown, *recorded);
      })) {
    why = why_figures_lack(*record);
  }
  if (!why.isEmpty()) {
    give_up(step, why);
    return;
  }
  results_.at(step) = std::make_shared<Record>(*record);
  fetching_.reset();
  emit changed();
}

void LessonPlayer::give_up(int step, const QString& why, message::Refused::Cause cause) {
  fetching_.reset();
  cause_ = cause;
  if (step != source()) return;
  results_.at(step) = lesson_.steps.at(step).recorded;
  problem_ = capitalized(why) + (results() ? ". These are recorded results." : ".");
  emit changed();
}

}  // namespace gpulab
