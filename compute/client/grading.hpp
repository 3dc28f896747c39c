#pragma once

#include <set>

#include "compute/client/run_queue.hpp"

namespace gpulab {

/// The .cu files among `paths` and anywhere in the folders among them, in natural order. A folder without
/// one, beside others with one, is listed with a slash at its end. Throws InputError if there are none.
std::vector<std::string> find_submissions(const QStringList& paths, const QString& problem_file = {});

/// Tries one kernel on all of the test cases, in the simulator. Throws InputError.
Request grading_request(Request base, KernelFile submission);
/// Of such a run. Empty if the kernel is right.
std::string why_it_fails(const RunState& state);
std::string fresh_seed();

/// For submissions that name no launch themselves. What is empty keeps its default.
struct ClassLaunch {
  std::string block{};
  std::string grid{};

  /// Throws InputError for a typo, which must not fail the whole class.
  void check() const;
  KernelFile applied_to(KernelFile submission) const;
};

/// Grades one submission after another. Each is a run of its own, so one that hangs or kills the engine costs
/// only itself. The simulator judges it, and a GPU then times it if it has passed.
class Grading : public QObject {
  Q_OBJECT

 public:
  Grading(Client& client, RunQueue& queue) : client_(client), queue_(queue) {}

  /// `base` has the workload and any settings. Without a seed, one is drawn, so that nobody can know the
  /// cases.
  void start(Request base, std::vector<std::string> files, ClassLaunch launch = {});

  bool running() const { return running_; }
  const Request& base() const { return base_; }
  std::size_t count() const { return files_.size(); }
  /// Those that are done.
  const std::vector<Submission>& submissions() const { return submissions_; }
  /// It is about the problem or the machine, and so ended the grading.
  const std::optional<message::Refused>& refusal() const { return refusal_; }
  /// For the teacher: what was left out, or may have failed the class.
  std::vector<std::string> remarks() const;

 signals:
  void advanced();
  void finished();

 private:
  /// A problem's own kernel goes first, since what fails it would fail right submissions too.
  void try_solution();
  void on_solution_checked(const RunState& state);
  void take_next();
  /// Finishes the grading if that run was stopped, or if every submission's would be refused.
  bool ends_with(const RunState& state, const KernelFile& file);
  void on_checked(const Request& request, const RunState& state, const KernelFile& file);
  void conclude(Submission submission);
  void finish();

  Client& client_;
  RunQueue& queue_;
  Request base_;
  /// The same, but without sizes that are too slow to simulate.
  Request simulated_;
  std::vector<std::string> files_;
  ClassLaunch launch_;
  std::set<std::string> notes_;
  std::vector<Submission> submissions_;
  std::optional<message::Refused> refusal_;
  bool running_ = false;
};

}  // namespace gpulab
