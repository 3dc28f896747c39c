#include <QEventLoop>
#include <filesystem>

#include "app/list.hpp"
#include "app/options.hpp"
#include "app/run_text.hpp"
#include "app/terminal.hpp"
#include "app/verbs.hpp"
#include "compute/client/outputs.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/files.hpp"
#include "compute/core/headline.hpp"
#include "compute/core/npy.hpp"
#include "compute/core/results_file.hpp"
#include "compute/core/selection.hpp"
#include "compute/core/series.hpp"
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
      {"input",
       "Take an input from a .npy file, a picture or a folder of them. Several pictures for one name are a "
       "batch.",
       "NAME=FILE"},
      {"outputs", "Write each variant's outputs to DIR as .npy files.", "DIR"},
      {"budget", "Sampling time for each variant. Default: 1.", "SECONDS"},
      {"cache", "cold flushes the GPU's L2 before each sample, and warm does not. Default: cold.", "STATE"},
      {"once", "Run and check once, without sampling."},
      {"growth", "Check at several depths (iterations, layers or lengths), and show how the errors grow."},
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
                  .mode = options.has("growth") ? Mode::Growth
                          : options.has("once") ? Mode::Once
                                                : Mode::Measure,
                  .run_slow = options.has("variant") || options.has("run-slow"),
                  .send_tensors = options.has("outputs"),
                  .input_files = options.pairs("input", path_separator)};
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

void make_output_folder(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError("--outputs: " + folder + " cannot be made: " + error.message());
  require_writable(folder + "/outputs.npy");
}

/// Before the run, so that its results are not lost to a mistyped path.
void prepare_destinations(const Options& options) {
  if (options.has("json") && options.text("json") == options.text("csv")) {
    throw InputError("--json and --csv both go to '" + options.text("json") + "'; give each its own file");
  }
  if (options.has("outputs")) make_output_folder(options.text("outputs"));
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
  client.start(request, inputs);
  loop.exec();
  show_progress({});
  return result;
}

void write_outputs(std::filesystem::path folder, const RunState& state) {
  const Run& run = state.run;
  if (!run.request.series_key.empty())
    folder /= file_name_part(run.request.series_key + "-" + series_value(run));
  make_output_folder(folder);
  for (const auto& measurement : run.measurements) {
    if (!state.tensors.contains(measurement.key())) continue;
    for (const auto& [name, tensor] : state.tensors.at(measurement.key()))
      write_npy(folder / output_file_name(run, measurement, name), tensor);
  }
}

/// A preset none of whose variants can run asks for them by name, so that the engine refuses and says why.
Request naming_stranded_variants(Request request, const std::vector<WorkloadInfo>& workloads) {
  const WorkloadInfo* workload = find_by(workloads, &WorkloadInfo::id, request.workload);
  const Preset* preset =
      workload != nullptr ? find_by(workload->presets, &Preset::name, request.preset) : nullptr;
  if (preset != nullptr && request.variants.empty() && is_stranded(*preset, *workload, request))
    request.variants = preset->variants;
  return request;
}

struct Outcome {
  Series runs;
  std::optional<message::Refused> refusal;
  bool stopped = false;
};

bool prints_text(const Options& options) {
  return options.text("json") != "-" && options.text("csv") != "-";
}

/// Each run's text and outputs are written as it ends. A refusal or Ctrl-C ends the whole series.
Outcome run_series(Client& client, const Request& request, const Tensors& inputs, const Options& options) {
  Outcome outcome;
  const InterruptHandler interrupt([&] {
    outcome.stopped = true;
    client.stop();
  });
  for (const Request& part : expand_series(request, client.workloads())) {
    if (outcome.stopped || outcome.refusal) break;
    const RunState state = run_to_the_end(client, part, inputs);
    outcome.refusal = state.refusal;
    if (state.refusal) complain(state.refusal->reason);
    if (state.jobs.empty()) continue;
    if (prints_text(options))
      print((outcome.runs.empty() ? "" : "\n\n") + run_text(state.run, client.environment()));
    outcome.runs.push_back(state.run);
    try {
      if (options.has("outputs")) write_outputs(options.text("outputs"), state);
    } catch (const InputError& error) {
      complain(error.what());  // The times are still worth writing.
      outcome.refusal = {message::Refused::Cause::BadInput, error.what()};
    }
  }
  return outcome;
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

  const Outcome outcome =
      run_series(client, naming_stranded_variants(request, client.workloads()), inputs, options);
  if (outcome.runs.size() > 1 && prints_text(options)) print("\n\n" + series_text(outcome.runs));
  if (!outcome.runs.empty()) {
    const Results results{client.environment(), outcome.runs};
    if (options.has("json")) write_output(options.text("json"), results_json(results));
    if (options.has("csv")) write_output(options.text("csv"), results_csv(results));
  }
  if (outcome.refusal) return exit_code_of(*outcome.refusal);
  for (const Run& run : outcome.runs) {
    if (std::ranges::none_of(run.measurements, &Measurement::faulty)) continue;
    complain(headline(run).warning);
    return exit_failed;
  }
  return outcome.stopped ? exit_interrupted : exit_ok;
}

}  // namespace gpulab
