#include "app/campaign.hpp"
#include "app/verbs.hpp"

#include <QEventLoop>
#include <filesystem>

#include "compute/analysis/headline.hpp"
#include "compute/client/input_matching.hpp"
#include "compute/client/outputs.hpp"
#include "compute/core/errors.hpp"
#include "compute/diff/qt_text.hpp"
#include "compute/formats/npy.hpp"
#include "compute/formats/results_csv.hpp"
#include "compute/formats/results_file.hpp"
#include "compute/model/anonymous.hpp"
#include "compute/model/command_line.hpp"
#include "compute/model/presets.hpp"

namespace gpulab {
namespace {

void make_output_folder(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(fmt::format("--outputs: {} cannot be made: {}", folder, error.message()));
  require_writable(folder + "/outputs.npy");
}

std::filesystem::path output_folder(const Options& options, const Run& run) {
  const std::filesystem::path folder = options.text("outputs");
  return run.request.group.series_key.empty()
             ? folder
             : folder / file_name_part(fmt::format("{}-{}", run.request.group.series_key, series_value(run)));
}

}  // namespace

int exit_code_of(const message::Refused& refusal) {
  using Cause = message::Refused::Cause;
  if (refusal.cause == Cause::BadInput) return exit_bad_input;
  return refusal.cause == Cause::NoDevice ? exit_no_gpu : exit_failed;
}

Campaign::Campaign(Options& options, const Request& request)
    : options_(options), client_(options.engine_command()) {
  constexpr double seconds_in_a_day = 86400;
  if (options.has("timeout")) {
    const double seconds = options.number("timeout", 0.5, seconds_in_a_day, "s");
    client_.set_silence_limit(std::chrono::milliseconds(qRound(1e3 * seconds)));
  }
  if (options.has("outputs")) make_output_folder(options.text("outputs"));
  options.require_destinations({"json", "csv", "ptx"}, {});
  wait_for_engine(client_);
  if (request.problem) client_.add_problem(parse_problem(*request.problem));
  check_request(request);
  interrupt_.emplace([this] {
    interrupted_ = true;
    queue_.stop();
  });
  QObject::connect(&queue_, &RunQueue::progressed, [](const QString& text, double fraction) {
    show_progress(QString("%1%  ").arg(qRound(100 * fraction), 3) + text);
  });
  QObject::connect(&client_, &Client::restarted, [](const QString& why) { complain(why.toStdString()); });
}

void Campaign::check_request(const Request& request) const {
  const WorkloadInfo* workload = find_by(client_.workloads(), &WorkloadInfo::id, request.workload);
  if (workload == nullptr) return;
  for (const Parameter& parameter : workload->parameters) {
    const std::string echo =
        request.settings.contains(parameter.key) ? parameter.echo(request.settings.at(parameter.key)) : "";
    if (!echo.empty()) complain(fmt::format("{}: {}", parameter.key, echo));
  }
  if (!options_.has("outputs")) return;
  for (const VariantInfo& variant : workload->variants) {
    const bool named = request.variants.empty() || std::ranges::count(request.variants, variant.id) > 0;
    for (const TensorInfo& output : workload->outputs) {
      if (named && can_run(variant, request))
        require_writable(output_folder(options_, {}) / output_file_name({}, {variant.id, {}}, output.name));
    }
  }
}

void Campaign::say(const std::string& text) {
  for (const char* name : {"json", "csv", "ptx"}) {
    if (options_.has(name) && options_.text(name) == "-") return;
  }
  if (!output_lost_) output_lost_ = !try_to_write("-", text);
}

bool Campaign::try_to_write(const std::string& path, const std::string& text) try {
  write_output(path, text);
  return true;
} catch (const InputError& error) {
  refuse({message::Refused::Cause::BadInput, error.what()});
  return false;
}

bool Campaign::is_possible(const Order& order) {
  QEventLoop loop;
  std::string warned;
  QObject::connect(&client_, &Client::planned, &loop, [&](const Plan& plan) {
    if (!plan.warning.empty() && std::exchange(warned, plan.warning) != plan.warning) complain(plan.warning);
    loop.quit();
  });
  QObject::connect(&client_, &Client::plan_refused, &loop, [&](const message::Refused& refusal) {
    refuse(refusal);
    loop.quit();
  });
  QObject::connect(&client_, &Client::unavailable, &loop, [&](const QString& why) {
    refuse({message::Refused::Cause::Failure, why.toStdString()});
    loop.quit();
  });
  for (const Request& part : expand_series(order.request, client_.workloads())) {
    client_.ask_plan(part, specs_for(client_.workloads(), part.workload, order.files));
    loop.exec();
    if (refusal_) return false;
  }
  return true;
}

void Campaign::refuse(const message::Refused& refusal) {
  complain(refusal.reason);
  refusal_ = refusal;
}

bool Campaign::compile(Order order) {
  Request& request = order.request = expand_series(order.request, client_.workloads()).front();
  request.sampling.mode = Mode::Compile;
  const RunState state = run_to_the_end(RunSequence(order)).last();
  if (state.refusal || state.run.stopped) return false;
  const std::vector<std::string> paths = options_.texts("kernel");
  std::string ptx;
  bool compiled = true;
  for (std::size_t i = 0; i < request.kernels.size(); ++i) {
    const Compilation& compilation = state.compilations.at(request.kernels[i].variant());
    for (const auto& [line, is_error, text] : compilation.diagnostics)
      complain(fmt::format("{}{}: {}: {}", paths[i], line > 0 ? ":" + std::to_string(line) : "",
                           is_error ? "error" : "warning", text));
    ptx += compilation.ptx;
    compiled = compiled && compilation.ok();
  }
  if (compiled && options_.has("ptx")) write_output(options_.text("ptx"), ptx);
  if (!compiled) refusal_ = {message::Refused::Cause::Failure, "a kernel does not compile"};
  return compiled;
}

void Campaign::measure_ceilings(const Request& request) {
  run_to_the_end(RunSequence({{.workload = {},
                               .devices = request.devices,
                               .sampling = {.threads = request.sampling.threads, .mode = Mode::Ceilings}}}));
}

void Campaign::run(const std::vector<Order>& orders, const std::function<void(const Run&)>& each) {
  const auto take = [&](const RunState& state) {
    if (state.jobs.empty()) return;
    runs_.push_back(state.run);
    if (each) each(state.run);
    if (options_.has("outputs") && !state.refusal && !write_outputs(state)) queue_.stop();
  };
  runs_ =
      run_to_the_end({orders, client_.workloads(), options_.has("name") ? options_.text("name") : ""}, take)
          .runs();
}

RunSequence Campaign::run_to_the_end(RunSequence sequence, const std::function<void(const RunState&)>& each) {
  if (interrupted_) sequence.stop();
  if (sequence.over()) return sequence;
  QEventLoop loop;
  const auto after_each = [&](const RunState& state) {
    show_progress({});
    if (state.refusal) refuse(*state.refusal);
    if (each) each(state);
  };
  queue_.run(sequence, {.each = after_each, .done = [&](const RunSequence& ended) {
                          sequence = ended;
                          loop.quit();
                        }});
  loop.exec();
  return sequence;
}

bool Campaign::write_outputs(const RunState& state) try {
  const Run& run = state.run;
  const std::filesystem::path folder = output_folder(options_, run);
  make_output_folder(folder);
  for (const auto& measurement : run.measurements) {
    if (!state.tensors.contains(measurement.key())) continue;
    for (const auto& [name, tensor] : state.tensors.at(measurement.key()))
      write_npy(folder / output_file_name(run, measurement, name), tensor);
  }
  return true;
} catch (const InputError& error) {
  refuse({message::Refused::Cause::BadInput, error.what()});  // The times are still worth writing.
  return false;
}

void Campaign::write_results_to(const QString& option, const Results& results, const std::string& text) {
  if (!options_.has(option)) return;
  const std::string path = options_.text(option);
  if (path != "-" && would_lose_results(path, results)) {
    complain(path + " is left as it was, since no variant has a result to put in its place");
  } else {
    try_to_write(path, text);
  }
}

int Campaign::exit_code() const {
  return refusal_ ? exit_code_of(*refusal_) : interrupted_ ? exit_interrupted : exit_ok;
}

int Campaign::finish(const Request& whole) {
  Results all = results();
  if (options_.has("record")) {
    const char* flags = options_.has("ceilings") ? " --ceilings --record" : " --record";
    all = as_recording(std::move(all), command_line(anonymous(whole)) + flags);
  }
  if (!runs_.empty()) {
    write_results_to("json", all, results_json(all));
    write_results_to("csv", all, results_csv(all));
  }
  if (refusal_) return exit_code();
  for (const Run& run : runs_) {
    if (std::ranges::none_of(run.measurements, &Measurement::faulty)) continue;
    complain(faults_warning(run));
    return exit_failed;
  }
  return exit_code();
}

}  // namespace gpulab
