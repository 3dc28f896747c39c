#include "compute/client/grading.hpp"

#include <QCollator>
#include <QDirIterator>
#include <QPointer>
#include <QRandomGenerator>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/diff/local_files.hpp"
#include "compute/diff/qt_text.hpp"
#include "compute/model/command_line.hpp"
#include "compute/model/limits.hpp"
#include "compute/model/problem_file.hpp"

namespace gpulab {
namespace {

constexpr double timing_budget = 0.2;
constexpr int largest_seed = 1'000'000;

/// Whether the run was refused for something that is no student's doing.
bool is_refused_to_all(const RunState& state, const KernelFile& submission) {
  if (!state.refusal) return false;
  const std::string& field = state.refusal->field;
  if (field == "block" || field == "grid") return !submission.has_launch;
  if (field == "shared") return !submission.has_launch && submission.kernel.shared.empty();
  // Before the jobs are known, nothing of the submission but its launch has been looked at.
  return field == ProblemError::field_name || state.jobs.empty();
}

bool has_solution(const UserKernel& problem) {
  return replace_all(problem.source, parse_problem(problem).starting_code, "").find("__global__") !=
         std::string::npos;
}

/// A kernel that writes nothing only shows the arguments, and is no solution.
bool is_placeholder(const Measurement& m) {
  return m.trace && m.trace->faults.empty() &&
         m.trace->totals.global_store_requests + m.trace->totals.global_atomics == 0;
}

}  // namespace

std::string why_it_fails(const RunState& state) {
  for (const auto& [variant, compilation] : state.compilations) {
    if (!compilation.ok()) return "it does not compile: " + compilation.first_error();
  }
  if (state.refusal) return state.refusal->reason;
  const Measurement& m = state.run.measurements.at(0);
  if (m.status != Status::Ok || !m.check) return m.reason;
  const CaseResult* failed = find_by(m.cases, &CaseResult::verdict, Verdict::Wrong);
  if (failed == nullptr) return m.exact() ? "" : m.check->detail;

  // The trace is that of the first case that failed.
  const std::string launch = m.trace ? fmt::format("; a grid of {}, blocks of {}", sides_text(m.trace->grid),
                                                   sides_text(m.trace->block))
                                     : "";
  return fmt::format("{} (at {}{})", failed->reason, settings_text(failed->settings), launch);
}

Request grading_request(Request base, KernelFile submission) {
  if (!submission.workload.empty() && submission.workload != base.workload)
    throw InputError(fmt::format("it is a kernel for {}, not for {}", submission.workload, base.workload));
  if (base.problem) launch_as(*base.problem, submission);
  UserKernel& kernel = submission.kernel;
  kernel.name = "submission";
  kernel.sealed = kernel.trusted = true;
  base.kernels = {kernel};
  base.variants = {kernel.variant()};
  base.devices = {simulator};
  base.sampling.mode = Mode::Grade;
  return base;
}

std::string fresh_seed() {
  return std::to_string(QRandomGenerator::system()->bounded(largest_seed));
}

std::vector<std::string> find_submissions(const QStringList& paths, const QString& problem_file) {
  QStringList found;
  for (const QString& path : paths) {
    if (!QFileInfo::exists(path)) throw InputError(fmt::format("{}: there is no such file or folder", path));
    if (!QFileInfo(path).isDir()) found << path;
    for (QDirIterator walk(path, {"*.cu"}, QDir::Files, QDirIterator::Subdirectories); walk.hasNext();) {
      if (walk.nextFileInfo() != QFileInfo(problem_file)) found << QDir::cleanPath(walk.filePath());
    }
  }
  // A student who handed in something else needs a row too.
  for (const QString& path : found.isEmpty() ? QStringList() : paths) {
    const QFileInfoList folders = QDir(path).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot);
    const auto place_of = [](const QFileInfo& folder) { return QDir::cleanPath(folder.filePath()) + '/'; };
    const auto has_kernel = [&](const QFileInfo& folder) {
      return QDirIterator(folder.filePath(), {"*.cu"}, QDir::Files, QDirIterator::Subdirectories).hasNext();
    };
    if (std::ranges::none_of(folders, has_kernel)) continue;
    for (const QFileInfo& folder : folders) {
      if (!has_kernel(folder)) found << place_of(folder);
    }
  }
  if (found.isEmpty()) throw InputError(fmt::format("there is no .cu file in {}", paths.join(", ")));
  QCollator natural{QLocale(QLocale::English)};
  natural.setNumericMode(true);
  std::sort(found.begin(), found.end(), natural);
  found.removeDuplicates();
  return map_to(found, [](const QString& path) { return local_name(path); });
}

KernelFile ClassLaunch::applied_to(KernelFile submission) const {
  if (submission.has_launch) return submission;
  if (!block.empty()) submission.kernel.block = block;
  if (!grid.empty()) submission.kernel.grid = grid;
  return submission;
}

void ClassLaunch::check() const {
  const UserKernel kernel = applied_to({}).kernel;
  block_of(kernel);
  grid_of(kernel);
}

void Grading::start(Request base, std::vector<std::string> files, ClassLaunch launch) {
  launch_ = std::move(launch);
  base_ = std::move(base);
  base_.settings.try_emplace("seed", fresh_seed());
  files_ = std::move(files);
  submissions_.clear();
  notes_.clear();
  refusal_.reset();
  running_ = true;
  simulated_ = base_;
  base_.problem&& has_solution(*base_.problem) ? try_solution() : take_next();
}

void Grading::try_solution() {
  emit advanced();
  Request request = grading_request(simulated_, {.kernel = base_.problem.value(), .has_launch = true});
  request.kernels[0].sealed = false;
  queue_.run(Order{request}, [self = QPointer(this)](const RunState& state) {
    if (self && !self->ends_with(state, {})) self->on_solution_checked(state);
  });
}

void Grading::on_solution_checked(const RunState& state) {
  const Measurement& m = state.run.measurements.at(0);
  const std::string fault = why_it_fails(state);
  if (fault.empty() || is_placeholder(m)) {
    take_next();
  } else if (m.too_slow && simulated_.settings.size() > 1) {
    notes_.insert(too_large_to_grade(state.run.summary));
    simulated_.settings = {{"seed", base_.settings.at("seed")}};
    try_solution();
  } else {
    refusal_ = {
        message::Refused::Cause::BadInput,
        m.too_slow
            ? too_large_a_case("one of the problem's test cases")
            : fmt::format("the problem's own kernel fails, so right submissions might too: {}. Mend the "
                          "problem, or delete its kernel to grade by the reference alone",
                          fault)};
    finish();
  }
}

std::vector<std::string> Grading::remarks() const {
  std::vector<std::string> all(notes_.begin(), notes_.end());
  const auto failing = std::ranges::count_if(submissions_, std::not_fn(&Submission::passes));
  if (!base_.problem && launch_.block.empty() && failing > 1 && 2 * failing > std::ssize(submissions_))
    all.emplace_back(
        "if the class wrote for a certain block, name it: the default is 256 threads in one dimension");
  return all;
}

void Grading::take_next() {
  emit advanced();
  if (submissions_.size() == files_.size()) {
    finish();
    return;
  }
  try {
    if (files_[submissions_.size()].ends_with('/')) throw InputError("there is no .cu file in this folder");
    const KernelFile file =
        parse_kernel_file(read_text_file(files_[submissions_.size()], largest_kernel_bytes), "the file");
    const Request request = grading_request(simulated_, launch_.applied_to(file));
    queue_.run(Order{request}, [self = QPointer(this), request, file](const RunState& state) {
      if (self) self->on_checked(request, state, file);
    });
  } catch (const InputError& error) {
    conclude({files_[submissions_.size()], error.what()});
  }
}

bool Grading::ends_with(const RunState& state, const KernelFile& file) {
  if (is_refused_to_all(state, file)) refusal_ = state.refusal;
  if (!state.run.stopped && !refusal_) return false;
  finish();
  return true;
}

void Grading::on_checked(const Request& request, const RunState& state, const KernelFile& file) {
  if (ends_with(state, file)) return;
  Submission submission{files_[submissions_.size()], why_it_fails(state)};
  for (const Measurement& m : state.run.measurements) {
    submission.cases = m.cases;
    notes_.insert(m.notes.begin(), m.notes.end());
  }
  Request timed = request;
  timed.settings = base_.settings;
  timed.devices =
      base_.devices.empty() && !client_.environment().gpus.empty() ? std::vector{first_gpu} : base_.devices;
  std::erase_if(timed.devices, [](DeviceId device) { return !device.is_gpu(); });
  if (!submission.passes() || timed.devices.empty()) {
    conclude(submission);
    return;
  }
  timed.sampling = {.budget = timing_budget};
  queue_.run(Order{timed}, [self = QPointer(this), submission, file](const RunState& on_gpu) mutable {
    if (!self || self->ends_with(on_gpu, file)) return;
    if (const std::string reason = why_it_fails(on_gpu); !reason.empty()) {
      submission.reason = "on the GPU, " + reason;
    } else if (const Measurement& m = on_gpu.run.measurements[0]; m.timed() && m.beyond_peak.empty()) {
      submission.seconds = m.kernel->median;
    }
    self->conclude(submission);
  });
}

void Grading::conclude(Submission submission) {
  submissions_.push_back(std::move(submission));
  take_next();
}

void Grading::finish() {
  running_ = false;
  emit finished();
}

}  // namespace gpulab
