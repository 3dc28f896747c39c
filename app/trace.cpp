#include <fmt/format.h>

#include "app/campaign.hpp"
#include "app/verbs.hpp"
#include "compute/analysis/table.hpp"
#include "compute/analysis/trace_text.hpp"
#include "compute/client/variant_source.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/formats/results_file.hpp"

namespace gpulab {
namespace {

std::string report_of(const Run& run, const Measurement& m, const std::string& source) {
  std::string text = fmt::format(
      "{} on {} {}, in the simulator. Its last launch has a grid of {} and blocks of {}\n\n{}{}\n\n",
      m.variant, run.request.workload, run.summary, sides_text(m.trace->grid), sides_text(m.trace->block),
      sheet_text(trace_sheet(*m.trace, source)), counts_caveat);
  for (const LineTrace& line : m.trace->lines) {
    if (!is_wasteful(line)) continue;
    const WarpAccess& worst = worst_access(line);
    text += fmt::format("Line {}: {}. {}\n", line.line, access_title(worst), access_reading(worst));
  }
  if (!m.printed.empty()) text += fmt::format("It printed:\n{}\n\n", printable(m.printed));
  for (const KernelFault& fault : m.trace->faults)
    text += fmt::format("Fault, {}.\n", one_line(describe(fault)));
  if (!m.trace->faults.empty()) return text;
  return text + fmt::format("No race or other fault was found. The result is {}{}.\n",
                            m.exact() ? "right" : outcome_word(m),
                            m.check->detail.empty() ? "" : ": " + m.check->detail);
}

std::string sass_report(const Trace& trace, const std::string& source) {
  if (trace.sass.empty()) throw std::runtime_error(sass_missing);
  std::string text = fmt::format("\nThe SASS of each line, {}:\n", sass_target);
  for (int number = 0; const std::string& line : split(source, "\n")) {
    const auto sass = trace.sass.find(std::to_string(++number));
    if (sass != trace.sass.end())
      text += fmt::format("\n{}: {}\n    {}\n", number, one_line(line),
                          join(split(trim(sass->second), "\n"), "\n    "));
  }
  return text;
}

}  // namespace

int trace_verb(const QStringList& arguments) {
  QList<QCommandLineOption> offered = workload_options();
  const QStringList kept{"preset", "set",  "variant", "input",     "expect",  "kernel",
                         "block",  "grid", "no-fma",  "fast-math", "run-slow"};
  offered.removeIf([&](const QCommandLineOption& option) { return !kept.contains(option.names().at(0)); });
  Options options(
      "Usage: gpulab trace WORKLOAD --kernel FILE.cu [OPTIONS]\n\nRuns one kernel in the simulator, or a "
      "teaching step with "
      "--variant. It counts each line's\nsectors and bank conflicts, and looks for races and other faults. A "
      "fault or a wrong "
      "result gives exit 1.",
      offered + QList<QCommandLineOption>{{"device", "sim, which is the default.", "DEVICE"},
                                          {"sass", "Also print each line's machine code. It needs nvdisasm."},
                                          json_option()});
  options.parse(arguments, 1);
  Request request = workload_request(options);
  if (options.has("help")) return print_workload_help(options, request.workload);
  if (request.problem && request.kernels.empty() && request.variants.empty())
    request.variants = {request.problem->variant()};
  if (request.kernels.size() == 1 && request.variants.empty())
    request.variants = {request.kernels[0].variant()};
  if (request.workload.empty() || request.variants.size() != 1 || request.kernels.size() > 1 ||
      (!request.kernels.empty() && request.kernels[0].variant() != request.variants[0]))
    throw InputError(
        "trace: name a workload and one kernel, as in 'gpulab trace axpy --kernel k.cu' or '--variant "
        "cuda/naive'");
  if (!request.devices.empty() && request.devices != std::vector{simulator})
    throw InputError("trace: only the simulator counts; leave --device out");
  request.devices = {simulator};
  request.sampling = {.mode = Mode::Trace, .run_slow = options.has("run-slow")};

  const InputFiles files = read_inputs(request);
  Campaign campaign(options, request);
  if (request.kernels.empty() || campaign.compile({request, files}))
    campaign.run({{expand_series(request, campaign.client().workloads()).front(), files}});
  if (const int code = campaign.exit_code(); campaign.refused() || code == exit_interrupted) return code;
  const Run& run = campaign.runs().at(0);
  const Measurement& m = run.measurements.at(0);
  if (!m.trace) throw std::runtime_error(fmt::format("{}: {}", m.variant, m.reason));
  if (options.has("json")) write_output(options.text("json"), trace_json(m));
  const std::string source = source_of(m.variant, request, campaign.client()).value();
  campaign.say(report_of(run, m, source));
  if (options.has("sass")) campaign.say(sass_report(*m.trace, source));
  return m.faulty() ? exit_failed : exit_ok;
}

}  // namespace gpulab
