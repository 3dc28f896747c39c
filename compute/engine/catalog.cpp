#include "compute/engine/catalog.hpp"

#include <fmt/format.h>

#include "compute/backends/nvrtc/library.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/workloads/from_file/from_file.hpp"

namespace gpulab {

static std::vector<std::unique_ptr<Workload> (*)()> makers;

static bool add_maker(std::unique_ptr<Workload> (*make)()) noexcept {
  makers.push_back(make);
  return true;
}

#define GPULAB_WORKLOAD(space, make) \
  namespace space {                  \
  std::unique_ptr<Workload> make();  \
  }                                  \
  [[maybe_unused]] static const bool space##_##make = add_maker(space::make)

GPULAB_WORKLOAD(hue, make_workload);
GPULAB_WORKLOAD(conv2d, make_workload);
GPULAB_WORKLOAD(reduce, make_workload);
GPULAB_WORKLOAD(axpy, make_workload);
GPULAB_WORKLOAD(matmul, make_workload);
GPULAB_WORKLOAD(transpose, make_workload);
GPULAB_WORKLOAD(histogram, make_workload);
GPULAB_WORKLOAD(scan, make_workload);
GPULAB_WORKLOAD(stencil, make_workload);
GPULAB_WORKLOAD(mlp, make_workload);
GPULAB_WORKLOAD(transfer, make_workload);
GPULAB_WORKLOAD(one_liner, make_map);
GPULAB_WORKLOAD(one_liner, make_reduce);

Catalog standard_catalog() {
  Catalog catalog;
  for (const auto make : makers) catalog.add(make());
  return catalog;
}

void Catalog::add(std::shared_ptr<const Workload> workload) {
  Entry entry{.workload = nullptr, .variants = workload->variants(), .info = workload->info()};
  const std::string folder = fmt::format("compute/workloads/{}/", workload->folder());
  entry.workload = std::move(workload);
  for (const auto& variant : entry.variants) {
    entry.info.variants.push_back(
        {.id = variant.id,
         .device_kind = variant.code.device_kind,
         .precision = variant.precision,
         .lesson = variant.lesson,
         .source_file = folder + variant.code.file,
         .serial = variant.serial,
         .unavailable =
             *variant.code.needs == 0 ? "" : std::string("not built: it needs ") + variant.code.needs,
         .library = variant.code.library,
         .step = variant.step,
         .simulated = variant.code.simulated});
  }
  entries_.push_back(std::move(entry));
}

const Catalog::Entry& Catalog::find(const std::string& id) const {
  if (const auto* entry = find_by(entries_, &Entry::id, id)) return *entry;
  throw InputError(fmt::format("there is no workload '{}'; use one of {}", id,
                               join(names_of(entries_, &Entry::id), ", ")));
}

std::shared_ptr<const Catalog::Entry> Catalog::entry_for(const Request& request) const {
  if (!request.problem) return std::make_shared<Entry>(find(request.workload));
  const ProblemFile file = parse_problem(*request.problem);
  if (file.name != request.workload || find_by(entries_, &Entry::id, file.name) != nullptr)
    throw InputError(
        fmt::format("the problem cannot be called '{}'; choose a name that no workload has", file.name));
  return std::make_shared<Entry>(Entry{from_file::make_workload(file), {}, info_of(file)});
}

std::vector<WorkloadInfo> Catalog::describe(const Environment& environment) const {
  std::vector<WorkloadInfo> workloads;
  for (const auto& entry : entries_) {
    workloads.push_back(entry.info);
    for (auto& variant : workloads.back().variants) {
      variant.simulated = why_unavailable(variant, environment, simulator).empty();
      variant.unavailable = why_unavailable(variant, environment);
    }
  }
  return workloads;
}

std::string why_unavailable(const VariantInfo& variant, const Environment& environment, DeviceId device) {
  if (device.is_simulator() && !variant.simulated)
    return "the simulator runs only the plain kernels that the editor can open";
  if (device.is_simulator()) return can_simulate(environment) ? "" : nvrtc::missing_text;
  if (variant.unavailable.empty() && variant.on_gpu() && environment.gpus.empty()) {
    return "no GPU: " + environment.no_gpu_reason;
  }
  if (variant.unavailable.empty() && !variant.library.empty() &&
      !environment.versions.contains(variant.library)) {
    return fmt::format(
        "library missing: lib{} could not be loaded; install it, or add its folder to LD_LIBRARY_PATH",
        variant.library);
  }
  return variant.unavailable;
}

}  // namespace gpulab
