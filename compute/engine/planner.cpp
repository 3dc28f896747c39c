#include "compute/engine/planner.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/engine/user_variants.hpp"
#include "compute/harness/launcher.hpp"
#include "compute/model/limits.hpp"
#include "compute/model/presets.hpp"

namespace gpulab {
namespace {

using Names = std::vector<std::string>;

template <class Items, class Field>
const auto& require(const Items& items, Field field, const std::string& name, const std::string& workload,
                    const std::string& kind) {
  if (const auto* item = find_by(items, field, name)) return *item;
  throw InputError(fmt::format("{} has no {} '{}'; use one of {}", workload, kind, name,
                               join(names_of(items, field), ", ")));
}

void require_device(DeviceId device, const Environment& environment) {
  if (device.is_cpu() || device.is_simulator() ||
      find_by(environment.gpus, &GpuInfo::device, device) != nullptr)
    return;
  if (environment.gpus.empty()) throw NoDeviceError(environment.no_gpu_reason);
  throw NoDeviceError(fmt::format(
      "there is no {}; this machine has {}", to_string(device),
      join(names_of(environment.gpus, [](const GpuInfo& gpu) { return to_string(gpu.device()); }), ", ")));
}

void require_runnable(const VariantInfo& variant, const std::vector<Job>& jobs,
                      const Environment& environment, bool only_simulator) {
  const bool simulated =
      (only_simulator && variant.on_gpu()) || std::ranges::any_of(jobs, [&](const Job& job) {
        return job.variant == variant.id && job.device.is_simulator();
      });
  if (!simulated && variant.on_gpu() && environment.gpus.empty())
    throw NoDeviceError(environment.no_gpu_reason +
                        (variant.simulated ? ". With --device sim, it runs in the simulator" : ""));
  if (const auto why = why_unavailable(variant, environment, simulated ? simulator : DeviceId());
      !why.empty())
    throw InputError(fmt::format("{} cannot run: {}", variant.id, why), "variants");
  if (find_by(jobs, &Job::variant, variant.id) == nullptr) {
    throw InputError(fmt::format("{} runs on none of the chosen devices; add {}", variant.id,
                                 variant.on_gpu() ? "a GPU" : "the CPU"),
                     "variants");
  }
}

std::vector<Job> list_jobs(const WorkloadInfo& info, const Preset& preset, const Request& request,
                           const Environment& environment) {
  if (request.sampling.mode == Mode::Compile) return {};
  const Names& chosen = request.variants.empty() ? preset.variants : request.variants;
  const bool only_simulator = request.devices == std::vector{simulator};
  std::vector<Job> jobs;
  for (const auto& device : choose_devices(request, environment)) {
    for (const auto& variant : info.variants) {
      const bool replaced = find_by(request.kernels, &UserKernel::variant, variant.id) != nullptr;
      const bool wanted = !replaced && (chosen.empty() || std::ranges::count(chosen, variant.id) > 0);
      if (wanted && variant.is_for(device)) {
        jobs.push_back({variant.id, device, why_unavailable(variant, environment, device)});
      }
    }
  }
  for (const auto& id : request.variants) {
    if (find_by(request.kernels, &UserKernel::variant, id) != nullptr) continue;
    require_runnable(require(info.variants, &VariantInfo::id, id, info.id, "variant"), jobs, environment,
                     only_simulator);
  }
  // Last, so that a kernel which takes the engine down finds the others done.
  for (const UserKernel& kernel : request.kernels) {
    const VariantInfo variant = info_of(kernel);
    for (const auto& device : choose_devices(request, environment)) {
      if (variant.is_for(device))
        jobs.push_back({variant.id, device, why_unavailable(variant, environment, device)});
    }
    require_runnable(variant, jobs, environment, only_simulator);
  }
  if (request.problem && std::ranges::none_of(jobs, &Job::will_run))
    require_runnable(info.variants[0], jobs, environment, only_simulator);
  if (jobs.empty() && only_simulator)
    throw InputError(info.id + " has no kernel that the simulator can run", "device");
  return jobs;
}

void count_memory(Plan& plan, const Problem& problem, const Request& request) {
  const double inputs = estimated_bytes(problem.inputs);
  const double outputs = estimated_bytes(problem.outputs);
  const auto jobs = static_cast<double>(std::ranges::count_if(plan.jobs, &Job::will_run));
  const auto runs_on = [&](DeviceKind kind) {
    return std::ranges::any_of(plan.jobs,
                               [&](const Job& job) { return job.will_run() && job.device.kind == kind; });
  };
  // Copies of the outputs: the reference, its weights, two being checked, and those of the three contenders.
  plan.host_bytes = inputs + outputs * (4 + std::min(jobs - 1, 3.0)) + problem.host_scratch_bytes;
  if (runs_on(DeviceKind::Cpu)) plan.host_bytes += outputs;
  // It notes who last wrote and read each element, in up to 36 bytes.
  const bool has_bytes =
      std::ranges::any_of(problem.outputs, [](const auto& out) { return size_of(out.second.dtype) < 4; });
  if (runs_on(DeviceKind::Simulator))
    plan.host_bytes += inputs + (outputs + problem.gpu_scratch_bytes) * (has_bytes ? 37 : 10);
  if (request.delivery.send_tensors) plan.host_bytes += outputs * (jobs + 1);
  if (request.delivery.send_tensors && request.delivery.send_baselines) plan.host_bytes += 2 * outputs;
  if (request.sampling.mode == Mode::Growth)
    plan.host_bytes += 16 * outputs;  // The references at every depth.
  for (const auto& [name, spec] : problem.inputs) plan.input_bytes[name] = spec.estimated_bytes();
  if (runs_on(DeviceKind::Cuda)) plan.gpu_bytes = inputs + outputs + problem.gpu_scratch_bytes;
}

void fit_to_host(PlannedRun& planned) {
  try {
    require_host_memory(planned.plan.host_bytes,
                        fmt::format("{} at {}", planned.entry->id(), planned.problem.summary));
  } catch (const InputError& error) {
    if (planned.request.group.sweep.empty()) throw;
    planned.plan.skipped = error.what();
    for (const Job& job : planned.plan.jobs) planned.request.group.skips[key_of(job)] = error.what();
  }
}

/// Empty unless a file has more digits than the workload keeps.
std::string rounded_files(const Problem& problem, const TensorSpecs& files) {
  std::vector<std::string> notes;
  for (const auto& [name, file] : files) {
    const auto used = problem.inputs.find(name);
    if (used != problem.inputs.end() && info_of(file.dtype).kind == NumberKind::Float &&
        size_of(used->second.dtype) < size_of(file.dtype))
      notes.push_back(fmt::format("{} is rounded from {} to {}", name, to_string(file.dtype),
                                  to_string(used->second.dtype)));
  }
  return join(notes, "; ");
}

}  // namespace

Parameters parse_parameters(const WorkloadInfo& info, const Preset& preset, const Request& request) {
  Settings settings = request.settings;
  settings.insert(preset.settings.begin(), preset.settings.end());
  for (const auto& [key, text] : settings)
    require(info.parameters, &Parameter::key, key, info.id, "parameter");
  Parameters parameters;
  for (const auto& parameter : info.parameters) {
    const auto given = settings.find(parameter.key);
    parameters.values[parameter.key] =
        parameter.parse(given == settings.end() ? parameter.default_text : given->second);
  }
  return parameters;
}

std::vector<DeviceId> choose_devices(const Request& request, const Environment& environment) {
  // Without a GPU, its variants are still listed by default, with the reason that they did not run.
  if (request.devices.empty()) return {cpu_device, first_gpu};
  std::vector<DeviceId> devices;
  for (const auto& device : request.devices) {
    require_device(device, environment);
    if (std::ranges::count(devices, device) == 0) devices.push_back(device);
  }
  std::ranges::sort(devices);
  return devices;
}

int choose_threads(const Request& request, const Environment& environment) {
  if (request.sampling.threads < 0 || request.sampling.threads > most_threads) {
    throw InputError("threads: use a number from 1 to " + std::to_string(most_threads), "threads");
  }
  return request.sampling.threads > 0 ? request.sampling.threads : environment.cpu.threads;
}

PlannedRun plan_run(const Catalog& catalog, const Environment& environment, const Request& request,
                    const TensorSpecs& files) {
  const std::shared_ptr<const Catalog::Entry> found = catalog.entry_for(request);
  const Catalog::Entry& entry = *found;
  const WorkloadInfo& info = entry.info;
  const int threads = choose_threads(request, environment);
  if (request.sampling.mode == Mode::Growth && info.depth.empty()) {
    throw InputError(info.id + " takes one step, so its error has nothing to grow with; leave --growth out");
  }
  if (request.sampling.budget <= 0) throw InputError("budget: use a number of seconds above 0", "budget");
  for (const auto& [name, spec] : files) {
    if (covering(info.inputs, name) != nullptr) continue;
    const auto example = [](const TensorInfo& input) {
      return input.numbered ? input.name + "1" : input.name;
    };
    throw InputError(fmt::format("{} has no input '{}'; use one like {}", info.id, name,
                                 join(names_of(info.inputs, example), ", ")));
  }
  const Preset& preset = request.preset.empty()
                             ? info.presets.front()
                             : require(info.presets, &Preset::name, request.preset, info.id, "preset");

  Problem problem = entry.workload->resolve(parse_parameters(info, preset, request), request.settings, files);
  problem.whole_reference = request.delivery.whole_reference;
  std::vector<UserKernel> kernels = resolve_kernels(entry, request.kernels);
  for (const UserKernel& kernel : kernels) check_launch(kernel, problem.parameters);
  Plan plan{.parameters = problem.parameters,
            .derived = problem.derived,
            .jobs = list_jobs(info, preset, request, environment),
            .warning = problem.warning.empty() ? rounded_files(problem, files) : problem.warning};
  count_memory(plan, problem, request);
  PlannedRun planned{found, request, std::move(problem), std::move(plan), threads};
  planned.request.sampling.run_slow = request.sampling.run_slow || !preset.variants.empty();
  planned.request.kernels = std::move(kernels);
  if (request.sampling.mode == Mode::Compile || request.sampling.mode == Mode::Grade) return planned;
  fit_to_host(planned);
  for (const auto& gpu : environment.gpus)
    fit_to_gpu(planned, gpu.device(), static_cast<double>(gpu.memory_bytes));
  return planned;
}

void fit_to_gpu(PlannedRun& planned, DeviceId device, double available) {
  Plan& plan = planned.plan;
  Request& request = planned.request;
  if (plan.gpu_bytes <= available || find_by(plan.jobs, &Job::device, device) == nullptr) return;
  const std::string reason =
      describe_shortfall("this size", plan.gpu_bytes, available, "memory on " + to_string(device));
  for (auto& job : plan.jobs) {
    if (job.device != device) continue;
    if (request.group.sweep.empty()) {
      job.unsupported = reason;
    } else {
      request.group.skips.emplace(key_of(job), reason);
    }
  }
  if (!request.group.sweep.empty()) return;
  if (!request.devices.empty() || !request.variants.empty() ||
      std::ranges::none_of(plan.jobs, &Job::will_run)) {
    throw InputError(reason);
  }
}

}  // namespace gpulab
