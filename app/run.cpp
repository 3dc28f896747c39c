#include "app/campaign.hpp"
#include "app/run_text.hpp"
#include "app/verbs.hpp"
#include "compute/analysis/table.hpp"
#include "compute/core/errors.hpp"
#include "compute/model/presets.hpp"

namespace gpulab {
namespace {

/// A preset none of whose variants can run asks for them by name, so that the engine refuses and says why.
Request naming_stranded_variants(Request request, const std::vector<WorkloadInfo>& workloads) {
  const WorkloadInfo* workload = find_by(workloads, &WorkloadInfo::id, request.workload);
  if (workload == nullptr) return request;
  const Preset* preset = preset_of(request, *workload);
  if (preset != nullptr && request.variants.empty() && is_stranded(*preset, *workload, request))
    request.variants = preset->variants;
  return request;
}

}  // namespace

int run_verb(const QStringList& arguments) {
  Options options(
      "Usage: gpulab run WORKLOAD [OPTIONS]\n\nChecks and times each variant. "
      "'gpulab run WORKLOAD --help' adds that workload's parameters.",
      workload_options() +
          QList<QCommandLineOption>{
              {"compile-only", "Only compile the kernels, which needs no GPU."},
              {"ptx", "Write the kernels' PTX to FILE, or to standard output with '-'.", "FILE"}});
  options.parse(arguments, 1);
  Request request = workload_request(options);
  if (options.has("help")) return print_workload_help(options, request.workload);
  if (request.workload.empty())
    throw InputError("run: name a workload, as in 'gpulab run hue'; 'gpulab list' shows them");
  const InputFiles files = read_inputs(request);
  Campaign campaign(options, request);
  if (!request.kernels.empty() && (!campaign.compile({request, files}) || options.has("compile-only")))
    return campaign.finish(request);
  const Request named = naming_stranded_variants(request, campaign.client().workloads());
  // The plan says if a file's values must be rounded, and spares the ceilings' time if the run is refused.
  const bool planned = (options.has("ceilings") || !files.empty()) && campaign.is_possible({named, files});
  if (planned && options.has("ceilings")) campaign.measure_ceilings(request);
  if (campaign.refused()) return campaign.finish(request);
  campaign.run({{named, files}}, [&](const Run& run) {
    campaign.say((campaign.runs().size() > 1 ? "\n\n" : "") + run_text(run, campaign.client().environment()));
  });
  if (campaign.runs().size() > 1) campaign.say("\n\n" + series_text(campaign.runs()));
  return campaign.finish(request);
}

}  // namespace gpulab
