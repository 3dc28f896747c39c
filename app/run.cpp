#include <QEventLoop>
#include <filesystem>

#include "app/list.hpp"
#include "app/options.hpp"
#include "app/terminal.hpp"
#include "app/verbs.hpp"
#include "compute/core/advice.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/files.hpp"
#include "compute/core/headline.hpp"
#include "compute/core/machine_report.hpp"
#include "compute/core/npy.hpp"
#include "compute/core/results_file.hpp"
#include "compute/core/table.hpp"
#include "compute/core/text.hpp"
#include "ui/imaging/picture_file.hpp"

namespace gpulab {
namespace {

constexpr double seconds_in_a_day = 86400;

QList<QCommandLineOption> run_options() {
  return {
      {"preset", "Start from this preset. Default: quick.", "NAME"},
      {"set", "Set a parameter; repeatable. Sizes take 1000000, 1e6 or 2^20.", "KEY=VALUE"},
      {"variant", "Run only these, however slow they are. Default: all that can run.", "ID,ID"},
      {"device", "cpu or cuda:N; repeatable. Default: the CPU and the first GPU.", "DEVICE"},
      {"threads", "CPU threads. Default: all that the process may use.", "N"},
      {"input", "Take an input from a .npy file or a picture; repeatable.", "NAME=FILE"},
      {"outputs", "Write each variant's outputs to DIR as .npy files.", "DIR"},
      {"budget", "Sampling time for each variant. Default: 1.", "SECONDS"},
      {"cache", "cold flushes the GPU's L2 before each sample, and warm does not. Default: cold.", "STATE"},
      {"once", "Run and check once, without sampling."},
      {"run-slow", "Do not skip variants that take many times the budget."},
      {"timeout", "Give up a variant that shows no sign of life for this long. Default: 120.", "SECONDS"},
      json_option(),
      {"csv", "Write a row for each variant to FILE, or to standard output with '-'.", "FILE"}};
}

Request request_from(const Options& options) {
  Request request{.workload = options.words().value(0).toStdString(),
                  .preset = options.text("preset"),
                  .settings = options.pairs("set"),
                  .devices = options.texts("device"),
                  .mode = options.has("once") ? Mode::Once : Mode::Measure,
                  .run_slow = options.has("variant") || options.has("run-slow"),
                  .send_tensors = options.has("outputs"),
                  .input_files = options.pairs("input")};
  if (options.has("variant")) request.variants = split(join(options.texts("variant"), ","), ",");
  if (options.has("threads")) request.threads = static_cast<int>(options.number("threads", 1, 1024, true));
  if (options.has("budget")) request.budget = options.number("budget", 1e-6, seconds_in_a_day);
  if (const std::string cache = options.text("cache"); cache == "warm") {
    request.cache = Cache::Warm;
  } else if (!cache.empty() && cache != "cold") {
    throw InputError("--cache: '" + cache + "' is not a choice; use cold or warm");
  }
  return request;
}

/// Before the run, so that its results are not lost to a mistyped path.
void prepare_destinations(const Options& options) {
  if (options.has("json") && options.text("json") == options.text("csv")) {
    throw InputError("--json and --csv both go to '" + options.text("json") + "'; give each its own file");
  }
  if (options.has("outputs")) {
    std::error_code error;
    std::filesystem::create_directories(options.text("outputs"), error);
    if (error)
      throw InputError("--outputs: " + options.text("outputs") + " cannot be made: " + error.message());
    require_writable(options.text("outputs") + "/outputs.npy");
  }
  for (const char* name : {"json", "csv"}) {
    if (options.has(name) && options.text(name) != "-") require_writable(options.text(name));
  }
}

Tensors read_inputs(const Request& request) {
  Tensors inputs;
  for (const auto& [name, path] : request.input_files) {
    const InputFile file = read_input_file(QString::fromStdString(path));
    if (!file.note.isEmpty()) complain(path + ": " + file.note.toStdString());
    inputs[name] = file.tensor;
  }
  return inputs;
}

RunState run_to_the_end(Client& client, const Request& request, const Tensors& inputs) {
  QEventLoop loop;
  RunState result;
  QObject::connect(&client, &Client::progressed, &loop, [](const QString& text, double fraction) {
    show_progress(QString("%1%  %2").arg(qRound(100 * fraction), 3).arg(text));
  });
  QObject::connect(&client, &Client::restarted, &loop,
                   [](const QString& why) { complain(why.toStdString()); });
  QObject::connect(&client, &Client::finished, &loop, [&](const RunState& state) {
    result = state;
    loop.quit();
  });
  const InterruptHandler interrupt([&] { client.stop(); });
  client.start(request, inputs);
  loop.exec();
  show_progress({});
  return result;
}

void write_outputs(const std::string& folder, const RunState& state) {
  for (const auto& measurement : state.run.measurements) {
    if (!state.tensors.contains(measurement.key())) continue;
    std::string stem = state.run.label(measurement);
    std::ranges::replace_if(stem, [](char c) { return c == '/' || c == ':' || c == '@'; }, '-');
    for (const auto& [name, tensor] : state.tensors.at(measurement.key())) {
      write_npy(std::filesystem::path(folder) / join({stem, name, "npy"}, "."), tensor);
    }
  }
}

std::string paragraph(const std::vector<std::string>& lines) {
  return lines.empty() ? "" : join(lines, "\n") + "\n\n";
}

std::string run_text(const Run& run, const Environment& environment) {
  const Headline answer = headline(run);
  std::vector<std::string> top{answer.warning, answer.sentence, join(answer.qualifiers, "; ")};
  for (const auto& detail : answer.details) top.push_back("  " + detail);
  std::erase(top, "");
  std::vector<std::string> report;
  report.reserve(run.report.size());
  for (const auto& line : run.report) report.push_back(line.label + ": " + line.text);
  const std::string text =
      paragraph({run.request.workload + " " + run.summary + " on " + devices_of(run, environment)}) +
      paragraph(top) + table_text(run) + "\n" + paragraph(table_footnotes(run)) + paragraph(report) +
      paragraph(advice(run, environment));
  return trim(text) + "\n";
}

int exit_code_of(const message::Refused& refusal) {
  using Cause = message::Refused::Cause;
  if (refusal.cause == Cause::BadInput) return exit_bad_input;
  return refusal.cause == Cause::NoDevice ? exit_no_gpu : exit_failed;
}

}  // namespace

int run_verb(const QStringList& arguments) {
  Options options(
      "Usage: gpulab run WORKLOAD [OPTIONS]\n\nChecks and times each variant. "
      "'gpulab run WORKLOAD --help' adds that workload's parameters.",
      run_options());
  options.parse(arguments, 1);
  const Request request = request_from(options);
  Client client(options.engine_command());
  if (options.has("timeout")) {
    client.set_silence_limit(
        std::chrono::milliseconds(qRound(1e3 * options.number("timeout", 0.5, seconds_in_a_day))));
  }
  if (options.has("help")) {
    print(options.help());
    if (!request.workload.empty()) wait_for_engine(client);
    if (const auto* info = find_by(client.workloads(), &WorkloadInfo::id, request.workload))
      print("\n" + describe_workload(*info));
    return exit_ok;
  }
  if (request.workload.empty())
    throw InputError("run: name a workload, as in 'gpulab run hue'; 'gpulab list' shows them");
  const Tensors inputs = read_inputs(request);
  prepare_destinations(options);
  wait_for_engine(client);

  const RunState state = run_to_the_end(client, request, inputs);
  if (state.refusal) complain(state.refusal->reason);
  if (!state.jobs.empty()) {
    const Results results{client.environment(), {state.run}};
    if (options.text("json") != "-" && options.text("csv") != "-")
      print(run_text(state.run, client.environment()));
    if (options.has("json")) write_output(options.text("json"), results_json(results));
    if (options.has("csv")) write_output(options.text("csv"), results_csv(results));
    if (options.has("outputs")) write_outputs(options.text("outputs"), state);
  }
  if (state.refusal) return exit_code_of(*state.refusal);
  if (std::ranges::any_of(state.run.measurements, &Measurement::faulty)) {
    complain(headline(state.run).warning);
    return exit_failed;
  }
  return state.stopped ? exit_interrupted : exit_ok;
}

}  // namespace gpulab
