#include <QEventLoop>
#include <QFileInfo>

#include <QRegularExpression>
#include "app/options.hpp"
#include "app/terminal.hpp"
#include "app/verbs.hpp"
#include "compute/client/lessons/figures.hpp"
#include "compute/client/lessons/lesson.hpp"
#include "compute/client/lessons/lesson_player.hpp"
#include "compute/client/record_text.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/diff/qt_text.hpp"

namespace gpulab {
namespace {

QString lesson_path(const QString& word) {
  if (QFileInfo::exists(word)) return word;
  for (const QString& path : shipped_lessons()) {
    const QString name = QFileInfo(path).completeBaseName();
    // A name holds when the course is put in another order, and a number may not.
    if (word == name.section('-', 0, 0) ||
        QString(word).remove(QRegularExpression(R"(^\d+-)")) == name.section('-', 1))
      return path;
  }
  throw InputError(fmt::format("'{}' is neither a file nor a lesson; 'gpulab lesson' lists them", word));
}

/// Whether there were any. A wrong result is not one: a lesson may be about it.
bool complain_of_failures(const Record& record) {
  bool failed = false;
  for (const Run& run : record.runs()) {
    for (const Measurement& m : run.measurements) {
      if (m.status == Status::Failed) complain(fmt::format("{} failed: {}", m.variant, m.reason));
      failed = failed || m.status == Status::Failed;
    }
  }
  return failed;
}

std::string step_text(const LessonPlayer& player) {
  const LessonStep& step = player.step();
  const Record* results = player.results().get();
  std::vector<std::string> lines{fmt::format("Step {}", player.index() + 1)};
  if (step.needs_results()) lines[0] += fmt::format(" ({})", machine_of(*results));
  for (const std::string* text : {&step.text, &step.question, &step.answer}) {
    if (!text->empty()) lines.push_back(with_figures(*text, results));
  }
  for (const LessonBar& bar : step.bars) lines.push_back("  " + bar_text(bar, results));
  std::ranges::transform(lines, lines.begin(), one_line);
  return fmt::format("\n{}\n", join(lines, "\n"));
}

}  // namespace

int lesson_verb(const QStringList& arguments) {
  Options options(
      "Usage: gpulab lesson [NUMBER, NAME or FILE] [OPTIONS]\n\nPlays a lesson as text, to try it before a "
      "lecture. Without one, lists those that come with gpulab.",
      {{"recorded", "Play from its recorded results, also where there is a GPU."},
       {"record", "Write the lesson with these results in it, so that it plays without a GPU.", "FILE"},
       {"trust", "Run the kernels whose code is inside the file."}});
  options.parse(arguments, 1);
  if (options.answer_help()) return exit_ok;
  if (options.words().isEmpty()) {
    for (const QString& path : shipped_lessons())
      print(fmt::format("{}{}\n", padded(QFileInfo(path).completeBaseName().toStdString(), 30),
                        shipped_outline(path).title));
    return exit_ok;
  }
  Lesson lesson = read_lesson(lesson_path(options.words()[0]));
  for (const std::string& sentence : lesson.unused_keys) complain(sentence);
  options.require_destinations({"record"}, {lesson.path});
  if (options.has("record") && !options.has("recorded")) {
    for (LessonStep& step : lesson.steps) step.recorded = nullptr;
  }
  Client client(options.engine_command());
  RunQueue queue(client);
  bool withheld = false;
  queue.set_consent([&](const UserKernel& kernel) {
    withheld = !options.has("trust");
    if (withheld) complain(kernel.name + " is code inside the file, and is not run without --trust");
    return !withheld;
  });
  wait_for_engine(client);
  LessonPlayer player(client, queue);
  QEventLoop loop;
  QObject::connect(&player, &LessonPlayer::changed, &loop, &QEventLoop::quit);
  player.set_prefer_recorded(options.has("recorded"));
  player.open(lesson);

  print(one_line(lesson.title) + "\n");
  bool whole = true;
  QObject::connect(&client, &Client::restarted, &loop, [&](const QString& why) {
    complain(why.toStdString());
    whole = false;
  });
  std::vector<InputFiles> inputs;  // Holding them guards their files.
  for (LessonStep& step : lesson.steps) {
    player.turn_to(static_cast<int>(&step - lesson.steps.data()));
    if (!step.needs_results()) {
      print(step_text(player));
      continue;
    }
    while (!player.results() && player.problem().isEmpty()) loop.exec();
    if (!player.problem().isEmpty()) complain(player.problem().toStdString());
    if (!player.results())
      return player.cause() == message::Refused::Cause::NoDevice ? exit_no_gpu : exit_failed;
    print(step_text(player));
    if (const std::string disturbance = player.disturbance(); !disturbance.empty() && !step.runs.empty())
      complain(disturbance + " while this step was timed");
    // A recording that stands in for a failed run is no measurement, unless the run was refused on purpose.
    const bool stood_in = !std::exchange(withheld, false) && !player.problem().isEmpty();
    whole = whole && !stood_in && !lacks_figures(step, *player.results());
    if (player.results() != step.recorded && !step.runs.empty())
      whole = !complain_of_failures(*player.results()) && whole;
    inputs.push_back(player.results()->files);
    if (!step.runs.empty())
      step.recorded = recording_of(*player.results(), player.needs_tensors(), "gpulab lesson --record");
  }
  if (!whole) {
    complain("some of the lesson's runs or figures could not be measured" +
             (options.has("record") ? fmt::format(", so {} was not written", options.text("record")) : ""));
    return exit_failed;
  }
  if (options.has("record")) write_output(options.text("record"), lesson_json(lesson));
  return exit_ok;
}

}  // namespace gpulab
