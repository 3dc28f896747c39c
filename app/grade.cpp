#include <fmt/format.h>
#include <QEventLoop>
#include <QFile>

#include "app/campaign.hpp"
#include "app/verbs.hpp"
#include "compute/analysis/grades.hpp"
#include "compute/client/grading.hpp"
#include "compute/core/errors.hpp"
#include "compute/formats/results_file.hpp"

namespace gpulab {

int grade_verb(const QStringList& arguments) {
  constexpr std::chrono::seconds patience{30};
  Options options(
      "Usage: gpulab grade WORKLOAD FILE-OR-FOLDER... [OPTIONS]\n\nChecks each .cu file on several random "
      "cases in the "
      "simulator, and times those that pass\nif there is a GPU. WORKLOAD may be a problem file. Exit 1 if "
      "any fails.",
      {{"preset", "Check at this preset too, and time at it.", "NAME"},
       {"set", "Set a parameter, such as dtype=float32, or seed to repeat a grading; repeatable.",
        "KEY=VALUE"},
       {"device", "cuda:N to time on, or sim for no times. Default: the first GPU, if there is one.",
        "DEVICE"},
       {"block", "Threads in each block, as 256 or 16x16, for submissions that name no launch.", "SIZE"},
       {"grid", "Their blocks. Default: as many as cover the work.", "SIZE"},
       {"timeout", "Fail a submission that shows no sign of life for this long. Default: 30.", "SECONDS"},
       json_option(),
       {"csv", "Write a row for each submission to FILE, or to standard output with '-'.", "FILE"}});
  options.parse(arguments, std::numeric_limits<int>::max());
  if (options.answer_help()) return exit_ok;
  if (options.words().size() < 2)
    throw InputError("grade: name a workload and the submissions, as in 'gpulab grade axpy homework/'");
  Request base{.workload = {},
               .preset = options.text("preset"),
               .settings = options.pairs("set"),
               .devices = devices_option(options)};
  name_workload(options, base);
  if (std::ranges::any_of(base.devices, &DeviceId::is_cpu))
    throw InputError("grade: kernels do not run on cpu; use sim or cuda:N");
  const ClassLaunch launch{options.text("block"), options.text("grid")};
  if (base.problem && (options.has("block") || options.has("grid")))
    throw InputError("grade: a problem file names the launch itself; leave --block and --grid out");
  launch.check();
  const std::vector<std::string> files = find_submissions(options.words().mid(1), options.words()[0]);
  InputGuard guard;
  for (const std::string& file : files) guard.add(file);
  options.require_destinations({"json", "csv"}, {});

  Client client(options.engine_command());
  client.set_silence_limit(options.has("timeout") ? std::chrono::milliseconds(qRound(
                                                        1e3 * options.number("timeout", 0.5, 3600, "s")))
                                                  : patience);
  wait_for_engine(client);
  if (client.environment().gpus.empty() && std::ranges::any_of(base.devices, &DeviceId::is_gpu)) {
    complain(NoDeviceError(client.environment().no_gpu_reason).what());
    return exit_no_gpu;
  }
  RunQueue queue(client);
  Grading grading(client, queue);
  QEventLoop loop;
  QObject::connect(&grading, &Grading::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
  QObject::connect(&grading, &Grading::advanced, [&] {
    show_progress(QString("%1 of %2 are graded").arg(grading.submissions().size()).arg(files.size()));
  });
  const InterruptHandler interrupt([&] { queue.stop(); });
  grading.start(with_plain_names(base), files, launch);
  loop.exec();
  show_progress({});
  if (const auto& refusal = grading.refusal()) {
    complain(refusal->reason);
    return exit_code_of(*refusal);
  }

  const std::vector<Submission>& graded = grading.submissions();
  const bool stopped = graded.size() < files.size();
  for (const std::string& remark : grading.remarks()) complain(remark);
  Sheet sheet = grades_sheet(graded);
  for (const auto& [option, text] :
       {std::pair{"json", grades_json(grading.base(), graded, stopped)}, {"csv", sheet_csv(sheet)}}) {
    if (!options.has(option)) continue;
    if (stopped && QFile::exists(QString::fromStdString(options.text(option)))) {
      complain(options.text(option) + " is left as it was, since the grading was stopped");
    } else {
      write_output(options.text(option), text);
    }
  }
  sheet.headings.erase(sheet.headings.begin());
  for (auto& row : sheet.rows) row.erase(row.begin());
  if (options.text("json") != "-" && options.text("csv") != "-") {
    print(fmt::format(
        "{}\n{}{}. To grade on the same cases again: --set seed={}\n", sheet_text(sheet),
        grades_sentence(graded),
        stopped ? fmt::format(", and it was stopped before the other {}", files.size() - graded.size()) : "",
        grading.base().settings.at("seed")));
  }
  return stopped                                            ? exit_interrupted
         : std::ranges::all_of(graded, &Submission::passes) ? exit_ok
                                                            : exit_failed;
}

}  // namespace gpulab
