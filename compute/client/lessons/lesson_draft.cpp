#include "compute/client/lessons/lesson_draft.hpp"

#include <fmt/format.h>

#include <set>
#include "compute/client/lessons/figures.hpp"
#include "compute/client/variant_source.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

void check_lines(const LessonDraft::Step& step, const Client& client) {
  if (!step.content.shows_code() || !step.source || !step.source->results) return;
  const Run& run = step.source->results->run();
  const std::string variant = step.content.variant_in(run);
  const std::optional<std::string> code = source_of(variant, run.request, client);
  if (!code) return;
  const auto count = std::ranges::count(*code, '\n') + (code->ends_with('\n') ? 0 : 1);
  const std::vector<int> shown = line_numbers(step.content.lines);
  if (!shown.empty() && shown.front() > count)
    throw InputError(fmt::format("{} has only {} lines", variant, count));
  for (const int line : line_numbers(step.content.highlight)) {
    if (line > count)
      throw InputError(
          fmt::format("{} has only {} lines, so line {} cannot be highlighted", variant, count, line));
    if (!shown.empty() && !std::ranges::binary_search(shown, line))
      throw InputError(fmt::format("line {} is highlighted, but is not among those shown", line));
  }
}

/// The saved lesson must play from its results alone.
void check_view(const LessonDraft::Step& step) {
  if (!step.source || !step.source->results) return;
  const Record& results = *step.source->results;
  const Measurement* m =
      find_by(results.run().measurements, &Measurement::variant, step.content.variant_in(results.run()));
  if (step.content.view == "warp" && (m == nullptr || !m->trace))
    throw InputError("only a run in the simulator has a warp to draw; choose another view or run");
  if (step.content.page() == "differences" && results.state.tensors.empty() &&
      !results.environment.recorded_with.empty())
    throw InputError("this recording has no outputs to compare; choose another view or run");
}

}  // namespace

LessonDraft::LessonDraft(const Lesson& lesson) : title(lesson.title), summary(lesson.summary) {
  std::shared_ptr<const Source> source;
  for (LessonStep step : lesson.steps) {
    if (!step.runs.empty()) source = std::make_shared<Source>(Source{step.runs, step.recorded});
    step.runs.clear();
    step.recorded = nullptr;
    steps.push_back({std::move(step), source});
  }
}

LessonDraft::Step LessonDraft::step_about(const RecordPtr& record) {
  // The lesson may be played on any machine.
  Request request = whole_series(record->at(0).request);
  if (!record->is_simulated()) request.devices.clear();
  request.sampling.threads = 0;
  request.group.in_suite = false;
  LessonStep step{.text = fmt::format("This is {}: {{run.size}}.", request.workload),
                  .question = "Which is faster, and by how much?",
                  .answer = "{headline}."};
  if (!request.group.sweep.empty()) {
    step.text =
        fmt::format("This is {}, at several values of {}.", request.workload, request.group.sweep.key);
    step.question = "Where does the GPU begin to pay?";
    step.view = "scaling";
  }
  if (record->is_simulated()) {
    step.variant = find_by(record->run().measurements, &Measurement::device, simulator)->variant;
    step.question = "How many sectors does a request touch?";
    step.answer = fmt::format(
        "On average, a load touches {{{0}.sectors_per_load}} and a store {{{0}.sectors_per_store}}.",
        step.variant);
    step.view = "warp";
  }
  return {step, std::make_shared<Source>(Source{{request}, record, true})};
}

std::vector<RecordPtr> LessonDraft::parts_of(const RecordPtr& record) {
  std::vector<RecordPtr> parts;
  if (record->running || record->compared) return parts;
  const std::vector<Series> all = group_series(record->runs());
  for (const Series& series : all) {
    if (series[0].request.sampling.mode > Mode::Once) continue;
    parts.push_back(all.size() == 1
                        ? record
                        : std::make_shared<Record>(record_of({record->environment, series}, record->origin)));
  }
  return parts;
}

std::string LessonDraft::problem(const Client& client) const {
  if (trim(title).empty()) return "Give it a title";
  if (steps.empty() || steps.size() > most_lesson_steps) return "A lesson has 1 to 200 steps";
  for (int number = 1; const Step& step : steps) {
    try {
      if (step.content.view == "bars" && step.content.bars.empty()) throw InputError("tick at least one bar");
      check_step(step.content, true);
      check_lines(step, client);
      check_view(step);
      std::set<std::string> measures;
      for (const LessonBar& bar : step.content.bars)
        measures.insert(look_up(bar.figure, step.source ? step.source->results.get() : nullptr).measure);
      measures.erase("");
      if (step.content.view == "bars" && measures.size() > 1)
        throw InputError("its bars measure different things, which cannot share an axis");
      if (step.content.needs_results() && !step.source)
        throw InputError("it has no run to take figures from; write a brace as {{");
    } catch (const InputError& error) {
      return fmt::format("Step {}: {}", number, error.what());
    }
    ++number;
  }
  return {};
}

Lesson LessonDraft::lesson() const {
  Lesson lesson{.title = title, .steps = {}, .summary = summary};
  const Source* current = nullptr;
  for (const Step& step : steps) {
    LessonStep& saved = lesson.steps.emplace_back(step.content);
    if (!saved.needs_results() || std::exchange(current, step.source.get()) == step.source.get()) continue;
    const bool with_tensors = std::ranges::any_of(steps, [&](const Step& other) {
      return other.source == step.source && other.content.page() == "differences";
    });
    saved.runs = current->runs;
    saved.recorded = current->is_private ? recording_of(*current->results, with_tensors, "gpulab's window")
                                         : current->results;
  }
  return lesson;
}

}  // namespace gpulab
