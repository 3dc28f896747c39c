#pragma once

#include "compute/client/record.hpp"

namespace gpulab {

inline constexpr int lesson_version = 1;

inline constexpr std::size_t most_lesson_steps = 200;

/// What can reveal an answer.
struct LessonView {
  const char* key;
  const char* title;
  /// The key of the window's page that shows it. Empty if the lesson draws it itself.
  std::string_view page;
};
inline constexpr std::array<LessonView, 11> lesson_views{{{"timings", "Times", "timings"},
                                                          {"bars", "Bars of your choice", ""},
                                                          {"differences", "Differences", "differences"},
                                                          {"map", "Difference map alone", "differences"},
                                                          {"scaling", "Scaling", "scaling"},
                                                          {"roofline", "Roofline", "roofline"},
                                                          {"breakdown", "Breakdown", "breakdown"},
                                                          {"timeline", "Timeline of streams", ""},
                                                          {"code", "Code", ""},
                                                          {"warp", "Code, with one warp drawn", ""},
                                                          {"text", "Text alone", ""}}};

struct LessonBar {
  std::string label;
  /// A time or a count, as in "cuda/tuned.first_call".
  std::string figure;
};

/// A few sentences, a question, a run, and the view that answers it. Text may hold figures: see figures.hpp.
struct LessonStep {
  std::string text;
  std::string question{};
  std::string answer{};
  /// Empty to go on with the results of the step before.
  std::vector<Request> runs{};
  std::string view = "timings";
  /// The one that the view is about. Empty for the view's own choice.
  std::string variant{};
  std::vector<LessonBar> bars{};
  /// The view is there from the start, and only the answer is hidden.
  bool view_first = false;
  /// Of those runs, for a machine without a GPU. May be null.
  RecordPtr recorded{};
  /// Of the code: those to show, and those that the answer points at. Both are like "4, 9-12".
  std::string lines{};
  std::string highlight{};
  /// The variant that a view of differences sets against `variant`. Empty for the reference.
  std::string against{};

  std::string_view page() const;
  bool shows_code() const { return view == "code" || view == "warp"; }
  /// The one whose code it shows: its own, or else the first that did not run on the CPU.
  std::string variant_in(const Run& run) const;
  bool shows_bars() const { return view == "bars" || view == "timeline"; }
  bool has_reveal() const { return view != "text" || !answer.empty(); }
  bool needs_results() const;
};

/// From 1. Throws InputError.
std::vector<int> line_numbers(const std::string& ranges);
/// `has_results` if it or a step before it has runs. Throws InputError.
void check_step(const LessonStep& step, bool has_results);

struct Lesson {
  std::string title;
  std::vector<LessonStep> steps;
  /// The file that it was read from. Its inputs are also looked for beside that.
  QString path{};
  /// Keys in the file that mean nothing to this gpulab, each in a sentence.
  std::vector<std::string> unused_keys{};
  /// What it covers, for the list of the course.
  std::string summary{};
};

/// Throws InputError, saying whether the file is damaged, foreign or newer than this program.
Lesson parse_lesson(std::string_view text, const QString& path);
/// Also one of the program's own, with its recordings. Slow, and throws InputError.
Lesson read_lesson(const QString& path);
/// Whether a JSON file says that it is a lesson. Slow, and throws InputError.
bool is_lesson(const QString& path);
std::string lesson_json(const Lesson& lesson);

/// The paths of the lessons that come with gpulab, in their order.
QStringList shipped_lessons();
/// Its title, its summary and as many empty steps. Quick, since it leaves the recordings alone.
Lesson shipped_outline(const QString& path);

/// What a lesson keeps of a record: no folder, host name or serial number, and tensors only if they are few.
RecordPtr recording_of(const Record& record, bool with_tensors, const std::string& made_with);

}  // namespace gpulab
