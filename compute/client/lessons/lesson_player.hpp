#pragma once

#include <span>

#include "compute/client/lessons/lesson.hpp"
#include "compute/client/run_queue.hpp"

namespace gpulab {

/// Steps through a lesson. A step's runs begin as soon as it is reached, while its question is being thought
/// about. The player itself puts nothing in the history.
class LessonPlayer : public QObject {
  Q_OBJECT

 public:
  LessonPlayer(Client& client, RunQueue& queue);

  void open(Lesson lesson);
  void close() { open({}); }
  /// Also where there is a GPU.
  void set_prefer_recorded(bool prefer);
  /// Reveals the answer, or goes on to the next question. After a fault it tries the step again.
  void next();
  void back();
  void turn_to(int index) { go_to(index, false); }
  /// Keeps the place while the user looks at something else. `next` or `back` returns to it.
  void step_aside();

  bool is_open() const { return !lesson_.steps.empty(); }
  const Lesson& lesson() const { return lesson_; }
  bool is_aside() const { return aside_; }
  int index() const { return index_; }
  const LessonStep& step() const { return lesson_.steps.at(index_); }
  bool revealed() const { return revealed_; }
  bool at_end() const { return revealed_ && index_ + 1 == std::ssize(lesson_.steps); }
  /// The step's results. Null until they are there.
  RecordPtr results() const { return results_.at(source()); }
  /// The step has all that it needs.
  bool ready() const { return results() || !step().needs_results(); }
  /// Whether any step shows the differences of this step's results.
  bool needs_tensors() const;
  /// Why there are no results, or only recorded ones where there is a GPU. Empty if all is well.
  const QString& problem() const { return problem_; }
  message::Refused::Cause cause() const { return cause_; }
  /// "another process used the GPU", or the like of the CPU, while the step was timed. Empty if neither.
  std::string disturbance() const;

 signals:
  void changed();

 private:
  /// The step whose runs this one shows.
  int source() const;
  /// The steps that show the results of step `source`.
  std::span<const LessonStep> steps_sharing(int source) const;
  void go_to(int index, bool revealed);
  void fetch();
  void on_measured(int step, const RunSequence& sequence);
  void give_up(int step, const QString& why,
               message::Refused::Cause cause = message::Refused::Cause::Failure);

  Client& client_;
  RunQueue& queue_;
  Lesson lesson_;
  std::vector<RecordPtr> results_;
  int index_ = 0;
  bool revealed_ = false;
  bool aside_ = false;
  bool prefer_recorded_ = false;
  QString problem_;
  message::Refused::Cause cause_ = message::Refused::Cause::Failure;
  /// Lives while runs are under way, so that the results of an abandoned run are ignored.
  std::unique_ptr<QObject> fetching_;
  /// The queue's run is one of this lesson's.
  bool has_queue_ = false;
};

}  // namespace gpulab
