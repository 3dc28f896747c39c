#include "compute/client/lessons/lesson.hpp"

#include <fmt/format.h>
#include <zlib.h>
#include <QDir>
#include <QFile>
#include <QRegularExpression>

#include <set>
#include "compute/client/lessons/figures.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/core/typed_values.hpp"
#include "compute/diff/qt_text.hpp"
#include "compute/formats/json.hpp"
#include "compute/formats/results_file.hpp"
#include "compute/model/anonymous.hpp"
#include "compute/model/sweep.hpp"

namespace gpulab {
namespace {

/// 1024 as "1024", and [2, 3] as "2x3".
Json as_text(const Json& value) {
  if (value.is_number() || value.is_boolean()) return value.dump();
  if (!value.is_array() || !std::ranges::all_of(value, &Json::is_number)) return value;
  return join(names_of(value, [](const Json& size) { return size.dump(); }), "x");
}

void each_as_text(Json& object, const char* key) {
  if (!object.is_object() || !object.contains(key) || !object[key].is_structured()) return;
  for (Json& value : object[key]) value = as_text(value);
}

void read_run_as_typed(Json& run) {
  const auto is_text = [&](const char* key) { return run.contains(key) && run[key].is_string(); };
  each_as_text(run, "settings");
  if (is_text("sweep")) {
    const Sweep sweep = parse_sweep(run["sweep"]);
    run["sweep"] = {{"key", sweep.key}, {"values", sweep.values}};
  } else if (run.contains("sweep")) {
    each_as_text(run["sweep"], "values");
    Sweep sweep{run["sweep"].at("key"), run["sweep"].at("values")};
    for (std::string& value : sweep.values) value = plain_sweep_value(value, sweep.key);
    run["sweep"]["values"] = sweep.values;
  }
  if (is_text("budget")) run["budget"] = std::get<double>(budget_parameter().parse(run["budget"]));
  if (is_text("threads")) run["threads"] = std::get<std::int64_t>(threads_parameter().parse(run["threads"]));
  for (const char* key : {"cache", "mode"}) {
    if (is_text(key)) run[key] = plain_name(run[key]);
  }
  for (const char* key : {"variants", "devices"}) {
    if (is_text(key)) run[key] = split(run[key].get<std::string>(), ",");
  }
  if (run.contains("devices")) {
    for (Json& device : run["devices"]) device = plain_name(device);
  }
  if (!run.contains("kernels")) return;
  for (Json& kernel : run["kernels"]) {
    for (const char* key : {"block", "grid"}) {
      if (kernel.is_object() && kernel.contains(key)) kernel[key] = as_text(kernel[key]);
    }
  }
}

/// `shown` are the keys to suggest, and `others` those that only the lab writes.
void note_unused(const Json& object, const std::string& where, const char* shown, const char* others,
                 std::vector<std::string>& sentences) {
  if (!object.is_object()) return;
  const std::vector<std::string> known = split(fmt::format("{}, {}", shown, others), ",");
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(known, key) > 0) continue;
    const bool means_settings =
        std::ranges::count(known, "settings") > 0 && (key.starts_with("param") || key.starts_with("set"));
    sentences.push_back(fmt::format(
        "{}: the key '{}' was not used; {}", where, key,
        means_settings ? "parameters go under 'settings'" : fmt::format("the keys there are {}", shown)));
  }
}

/// People write lessons by hand, so this rewrites a step's runs as a Request reads them: 1024 as "1024",
/// "0,25" as 0.25, and one name as a list of one. Throws InputError.
void read_values_as_typed(Json& step) {
  if (!step.is_object()) return;
  for (const char* key : {"lines", "highlight"}) {
    if (step.contains(key) && !step[key].is_string())
      step[key] = replace_all(replace_all(replace_all(step[key].dump(), "[", ""), "]", ""), "\"", "");
  }
  if (!step.contains("runs")) return;
  for (Json& run : step["runs"]) {
    if (run.is_object()) read_run_as_typed(run);
  }
}

/// A sentence for each key of the lesson that nothing reads, with the key that was probably meant.
std::vector<std::string> unused_keys(const Json& lesson) {
  std::vector<std::string> sentences;
  note_unused(lesson, "the lesson", "format, version, title, summary, steps", "", sentences);
  for (int number = 0; const Json& step : lesson.at("steps")) {
    const std::string where = fmt::format("step {}", ++number);
    note_unused(step, where,
                "text, question, answer, runs, view, variant, against, bars, lines, highlight, view_first",
                "recorded", sentences);
    for (const Json& bar : step.value("bars", Json::array()))
      note_unused(bar, "a bar of " + where, "label, figure", "", sentences);
    for (const Json& run : step.value("runs", Json::array())) {
      note_unused(run, "a run of " + where,
                  "workload, preset, settings, variants, devices, threads, budget, cache, mode, sweep, "
                  "kernels, input_files",
                  "run_slow, unsynchronised, send_tensors, send_baselines, whole_reference, input_hashes, "
                  "series_key, skips, in_suite",
                  sentences);
      for (const Json& kernel : run.value("kernels", Json::array()))
        note_unused(kernel, "a kernel of " + where, "name, source, block, grid, shared, fma, fast_math",
                    "headers, entry, target", sentences);
    }
  }
  return sentences;
}

constexpr const char* lesson_format = "gpulab-lesson";
constexpr int last_line = 9999;
constexpr std::size_t most_lesson_runs = 16;
constexpr double most_tensor_bytes = 16 << 20;

Json tensor_json(const Tensor& tensor) {
  Json json = tensor.spec();
  const auto bytes = tensor.bytes();
  // Qt puts four bytes of length before the zlib stream.
  json["zlib"] = qCompress(reinterpret_cast<const uchar*>(bytes.data()), std::ssize(bytes))
                     .mid(4)
                     .toBase64()
                     .toStdString();
  return json;
}

/// `room` is how many bytes the recording may still unpack.
Tensor tensor_from(const Json& json, double& room) {
  const auto spec = json.get<TensorSpec>();
  const bool packed = json.contains("zlib");  // Version 0.1 stored them plain.
  const QByteArray bytes = QByteArray::fromBase64(
      QByteArray::fromStdString(json.at(packed ? "zlib" : "base64").get<std::string>()));
  const auto require = [](bool fits) {
    if (!fits) throw std::invalid_argument("a tensor's bytes do not fit its shape");
  };
  require(std::ranges::all_of(spec.shape, [](auto extent) { return extent > 0; }));
  require(packed ? spec.estimated_bytes() <= room
                 : spec.estimated_bytes() == static_cast<double>(bytes.size()));
  room -= spec.estimated_bytes();
  Tensor tensor(spec);
  auto* target = reinterpret_cast<Bytef*>(tensor.bytes().data());
  uLongf size = tensor.bytes().size();
  if (!packed) std::ranges::copy(bytes, target);
  require(!packed ||
          (uncompress(target, &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) == Z_OK &&
           size == tensor.bytes().size()));
  return tensor;
}

RecordPtr recording_from(const Json& json, const QString& path) {
  auto record = std::make_shared<Record>(record_of(parse_results(dump_json(json), "its recording"), path));
  double room = most_tensor_bytes;
  const Json sources = json.value("tensors", Json::object());
  std::map<std::string, Shape> shapes;
  for (const auto& [source, tensors] : sources.items()) {
    for (const auto& [name, held] : tensors.items()) {
      const Tensor& tensor = record->state.tensors[source][name] = tensor_from(held, room);
      if (source != input_source && shapes.emplace(name, tensor.shape()).first->second != tensor.shape())
        throw std::invalid_argument(fmt::format("the recorded '{}' has two shapes", name));
    }
  }
  return record;
}

void step_fields(auto io, auto& step) {
  io.required("text", step.text);
  io.unless_empty("question", step.question);
  io.unless_empty("runs", step.runs);
  io.optional("view", step.view);
  io.unless_empty("variant", step.variant);
  io.unless_empty("against", step.against);
  io.unless_empty("lines", step.lines);
  io.unless_empty("highlight", step.highlight);
  io.optional("view_first", step.view_first);
  io.unless_empty("answer", step.answer);
}

LessonStep step_from(Json& json, const QString& path, bool follows_a_run) {
  LessonStep step;
  read_values_as_typed(json);
  step_fields(FieldReader(json), step);
  step.view = plain_name(step.view);
  std::ranges::transform(step.runs, step.runs.begin(), with_plain_names);
  for (const Json& bar : json.value("bars", Json::array()))
    step.bars.push_back({bar.at("label"), bar.at("figure")});
  check_step(step, follows_a_run || !step.runs.empty());
  if (json.contains("recorded")) step.recorded = recording_from(json.at("recorded"), path);
  return step;
}

}  // namespace

std::string_view LessonStep::page() const {
  return find_by(lesson_views, &LessonView::key, view)->page;
}

bool LessonStep::needs_results() const {
  return view != "text" || !runs.empty() || uses_figures(*this);
}

std::string LessonStep::variant_in(const Run& run) const {
  const Measurement* usual =
      find_by(run.measurements, [](const Measurement& m) { return m.device.is_cpu(); }, false);
  return variant.empty() && usual != nullptr ? usual->variant : variant;
}

std::vector<int> line_numbers(const std::string& ranges) {
  std::set<int> numbers;
  for (const std::string& range : split(replace_all(replace_all(ranges, "–", "-"), "..", "-"), ",;")) {
    if (range.empty()) continue;
    const std::vector<std::string> ends = split(range, "-");
    const double first = parse_number(ends.front()).value_or(0);
    const double last = parse_number(ends.back()).value_or(0);
    if (ends.size() > 2 || first < 1 || first > last || last > last_line || first != std::floor(first) ||
        last != std::floor(last))
      throw InputError(fmt::format("'{}' names no lines; write them like 4, 9-12", range));
    for (int line = static_cast<int>(first); line <= last; ++line) numbers.insert(line);
  }
  return {numbers.begin(), numbers.end()};
}

void check_step(const LessonStep& step, bool has_results) {
  if (find_by(lesson_views, &LessonView::key, step.view) == nullptr)
    throw InputError(fmt::format("'{}' is not a view; use one of {}", step.view,
                                 join(names_of(lesson_views, &LessonView::key), ", ")));
  if (step.runs.size() > most_lesson_runs) throw InputError("it has more than 16 runs");
  if (step.view == "bars" && step.bars.empty()) throw InputError("the view 'bars' needs a list of bars");
  for (const Request& run : step.runs) {
    if (run.sampling.mode > Mode::Once) throw InputError("a run's mode must be measure or once");
  }
  line_numbers(step.lines);
  line_numbers(step.highlight);
  check_figures(step);
  if (step.needs_results() && !has_results)
    throw InputError(
        "its view or its figures need a run, and none comes before it; add one under the key 'runs'");
}

Lesson parse_lesson(std::string_view text, const QString& path) {
  std::string where = path.toStdString() + ": ";
  try {
    Json json = parse_json(text);
    if (!json.is_object() || !json.contains("format") || json.at("format") != lesson_format)
      throw InputError("it is not a gpulab lesson");
    if (json.at("version").get<double>() > lesson_version)
      throw InputError(fmt::format("a newer gpulab wrote it (format version {}); update gpulab to open it",
                                   dump_json(json.at("version"))));
    Lesson lesson{json.at("title"), {}, path};
    lesson.summary = json.value("summary", "");
    Json& steps = json.at("steps");
    if (!steps.is_array() || steps.empty() || steps.size() > most_lesson_steps)
      throw InputError("a lesson has a list of 1 to 200 steps");
    for (Json& step : steps) {
      where = fmt::format("{}: step {}: ", path, lesson.steps.size() + 1);
      lesson.steps.push_back(
          step_from(step, path, std::ranges::any_of(lesson.steps, &LessonStep::needs_results)));
    }
    lesson.unused_keys = unused_keys(json);
    return lesson;
  } catch (const InputError& error) {
    throw InputError(where + error.what());
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}the lesson is damaged: {}", where, json_fault(error)));
  }
}

Lesson read_lesson(const QString& path) {
  Lesson lesson = parse_lesson(text_at(path), path);
  // Ours keep their recordings apart, so that their text stays easy to edit.
  const QString recordings = ":/lessons/recorded/" + path.section('/', -1);
  if (!is_resource(path) || !QFile::exists(recordings)) return lesson;
  const Lesson recorded = parse_lesson(text_at(recordings), path);
  for (LessonStep& step : lesson.steps) {
    const auto same = std::ranges::find(recorded.steps, step.runs, &LessonStep::runs);
    if (same != recorded.steps.end()) step.recorded = same->recorded;
  }
  return lesson;
}

bool is_lesson(const QString& path) {
  static const QRegularExpression format(QString(R"("format"\s*:\s*"%1")").arg(lesson_format));
  const std::string text = text_at(path);
  return text.find(lesson_format) != std::string::npos &&
         format.match(QString::fromStdString(text)).hasMatch();
}

std::string lesson_json(const Lesson& lesson) {
  Json json{{"format", lesson_format},
            {"version", lesson_version},
            {"title", lesson.title},
            {"steps", Json::array()}};
  if (!lesson.summary.empty()) json["summary"] = lesson.summary;
  for (LessonStep step : lesson.steps) {
    for (Request& run : step.runs) run = anonymous(std::move(run));
    Json& entry = json["steps"].emplace_back();
    step_fields(FieldWriter(entry), step);
    for (const auto& [label, figure] : step.bars)
      entry["bars"].push_back({{"label", label}, {"figure", figure}});
    if (!step.recorded) continue;
    Json& recorded = entry["recorded"] = parse_json(results_json(step.recorded->results()));
    for (const auto& [source, tensors] : step.recorded->state.tensors) {
      for (const auto& [name, tensor] : tensors) recorded["tensors"][source][name] = tensor_json(tensor);
    }
  }
  return json_document(json, 3);  // A step's recording is then one line, after its text.
}

QStringList shipped_lessons() {
  QStringList paths;
  for (const QFileInfo& file : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name))
    paths.push_back(file.filePath());
  std::ranges::sort(paths, {},
                    [](const QString& path) { return path.section('/', -1).section('-', 0, 0).toInt(); });
  return paths;
}

Lesson shipped_outline(const QString& path) {
  const Json json = parse_json(text_at(path));
  return {.title = json.at("title"),
          .steps = std::vector<LessonStep>(json.at("steps").size()),
          .path = path,
          .summary = json.at("summary")};
}

RecordPtr recording_of(const Record& record, bool with_tensors, const std::string& made_with) {
  auto kept = std::make_shared<Record>(with_results(record, as_recording(record.results(), made_with)));
  kept->files.clear();
  double bytes = 0;
  for (const auto& [source, tensors] : record.state.tensors) bytes += estimated_bytes(specs_of(tensors));
  if (!with_tensors || bytes > most_tensor_bytes) kept->state.tensors.clear();
  return kept;
}

}  // namespace gpulab
