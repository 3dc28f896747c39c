#include "compute/client/draft.hpp"
#include "compute/model/series.hpp"

#include "compute/client/input_matching.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/diff/qt_text.hpp"
#include "compute/model/limits.hpp"
#include "compute/model/presets.hpp"

namespace gpulab {

Draft::Draft(Client& client) : client_(client) {
  connect(&client, &Client::machine_changed, this, &Draft::build);
  connect(&client, &Client::ready, this, [this] { ask(); });
  connect(&client, &Client::unavailable, this, [this] { conclude(false, "There is no engine to run on."); });
  connect(&client, &Client::planned, this, &Draft::on_planned);
  connect(&client, &Client::plan_refused, this, [this](const message::Refused& refusal) {
    emit refused(refusal);
    const bool has_field = find_by(workload_->parameters, &Parameter::key, refusal.field) != nullptr;
    conclude(false, has_field ? qt_format("Mend “{}” to run.", label_of(*workload_, refusal.field))
                              : capitalized(qt(refusal.reason)));
  });
}

void Draft::build() {
  const std::optional<Order> before = workload_ ? std::optional(order()) : std::nullopt;
  start_workload(client_.workloads().at(0));
  request_.devices = device_choices().front().devices;
  if (before) restore(request_for_here(before->request, {}, client_.environment()), before->files);
  emit built();
  replace();
}

void Draft::start_workload(const WorkloadInfo& workload) {
  workload_ = workload;
  request_.workload = workload.id;
  request_.problem = workload.problem;
  // A problem file has only a kernel, so without a GPU nothing else could run.
  if (workload.problem && client_.environment().gpus.empty())
    request_.devices = device_choices().back().devices;
  request_.preset = first_look(workload).name;
  request_.settings.clear();
  files_.clear();
  tick_defaults();
}

void Draft::tick_defaults() {
  ticked_.clear();
  for (const VariantInfo& variant : workload_->variants) {
    if ((variant.unavailable.empty() || variant.simulated) && is_default(variant, preset()))
      ticked_.insert(variant.id);
  }
}

const Preset& Draft::preset() const {
  return *preset_of(request_, *workload_);
}

std::string Draft::text_of(const Parameter& parameter) const {
  for (const Settings* settings : {&request_.settings, &preset().settings}) {
    if (settings->contains(parameter.key)) return settings->at(parameter.key);
  }
  return parameter.default_text;
}

std::vector<std::string> Draft::runnable_ticked() const {
  std::vector<std::string> ids;
  for (const VariantInfo& variant : workload_->variants) {
    if (is_ticked(variant) && can_run(variant, request_)) ids.push_back(variant.id);
  }
  return ids;
}

Request Draft::request() const {
  Request request = request_;
  const auto is_changed = [&](const VariantInfo& variant) {
    return can_run(variant, request) && is_ticked(variant) != is_default(variant, preset());
  };
  if (std::ranges::any_of(workload_->variants, is_changed)) request.variants = runnable_ticked();
  request.delivery.send_tensors = request.delivery.send_baselines =
      has_pictures(*workload_) || find_by(workload_->outputs, &TensorInfo::bins, true) != nullptr ||
      outputs_are_small_;
  record_inputs(request, files_);
  return request;
}

bool Draft::computes(const Request& other) const {
  if (!workload_ || other.workload != workload_->id) return false;
  const Request own = request();
  const auto comparable = [&](Settings settings) {
    if (!other.group.sweep.empty()) settings.erase(other.group.sweep.key);
    // A slider that is back where it began has changed nothing.
    for (const Parameter& p : workload_->parameters) {
      if (p.live)
        settings.try_emplace(
            p.key, preset().settings.contains(p.key) ? preset().settings.at(p.key) : p.default_text);
    }
    return settings;
  };
  return preset_of(other, *workload_) == &preset() && own.input_hashes == other.input_hashes &&
         comparable(own.settings) == comparable(whole_series(other).settings);
}

std::vector<Draft::DeviceChoice> Draft::device_choices() const {
  const std::vector<GpuInfo>& gpus = client_.environment().gpus;
  std::vector<DeviceChoice> choices;
  for (const GpuInfo& gpu : gpus) {
    const QString name = qt(gpu.name).remove("NVIDIA ") +
                         qt(gpus.size() > 1 ? fmt::format(" ({})", to_string(gpu.device())) : "");
    choices.push_back({"CPU + " + name, gpu.device() == first_gpu ? std::vector<DeviceId>()
                                                                  : std::vector{cpu_device, gpu.device()}});
    choices.push_back({name + " only", {gpu.device()}});
  }
  choices.push_back({"CPU only", {cpu_device}});
  if (can_simulate(client_.environment())) choices.push_back({"CPU + simulator", {cpu_device, simulator}});
  return choices;
}

DeviceId Draft::active_gpu() const {
  return request_.devices.empty() ? first_gpu : request_.devices.back();
}

bool Draft::turn_to(const std::string& workload) {
  const WorkloadInfo* info = find_by(client_.workloads(), &WorkloadInfo::id, workload);
  if (info == nullptr || (workload == request_.workload && info->problem == request_.problem))
    return info != nullptr;
  start_workload(*info);
  replace();
  return true;
}

void Draft::choose_preset(const std::string& name) {
  // The user's own ticks outlast a change of preset, unless one of the two names its variants.
  const bool named_variants = !preset().variants.empty();
  request_.preset = name;
  request_.settings.clear();
  if (named_variants || !preset().variants.empty()) tick_defaults();
  replace();
}

void Draft::set(const Parameter& parameter, const std::string& text) {
  request_.settings[parameter.key] = text;
  if (text.empty() && parameter.key == preset().series_key) request_.settings.erase(parameter.key);
  ask(parameter.live);
}

void Draft::tick(const VariantInfo& variant, bool on) {
  ticked_.erase(variant.id);
  if (on) ticked_.insert(variant.id);
  ask();
}

void Draft::set_devices(std::vector<DeviceId> devices) {
  request_.devices = std::move(devices);
  replace();
}

void Draft::read_budget(const std::string& text) try {
  budget_text_ = text;
  request_.sampling.budget = std::get<double>(budget_parameter().parse(text));
  budget_error_.clear();
} catch (const InputError& error) {
  budget_error_ = error.what();
}

void Draft::set_budget(const std::string& text) {
  read_budget(text);
  ask();
}

void Draft::set_sampling(const Sampling& sampling) {
  const int threads = sampling.threads == client_.environment().cpu.threads
                          ? 0
                          : std::clamp(sampling.threads, 0, most_threads);
  request_.sampling = {.threads = threads,
                       .budget = request_.sampling.budget,
                       .cache = sampling.cache,
                       .run_slow = sampling.run_slow};
  ask();
}

void Draft::add_inputs(const InputFiles& files) {
  for (const auto& [name, file] : files) {
    files_[name] = file;
    forget_settings_of(*covering(workload_->inputs, name));
    // A photo's bytes would give identical results, where the first look's type shows rounding.
    constexpr std::int64_t most_converted_values = 3 << 22;
    if (file.picture && preset().first_look && preset().settings.contains("dtype") &&
        file.tensor.elements() <= most_converted_values)
      request_.settings["dtype"] = preset().settings.at("dtype");
  }
  replace(true);
}

void Draft::clear_input(const std::string& name) {
  const TensorInfo& input = *find_by(workload_->inputs, &TensorInfo::name, name);
  std::erase_if(files_, [&](const auto& file) { return input.covers(file.first); });
  forget_settings_of(input);
  replace(true);
}

void Draft::forget_settings_of(const TensorInfo& input) {
  for (const Parameter& parameter : workload_->parameters) {
    if (parameter.follows_input == input.name || input.covers(parameter.follows_input))
      request_.settings.erase(parameter.key);
  }
}

void Draft::restore(const Request& request, const InputFiles& files) {
  const std::vector<DeviceChoice> choices = device_choices();
  request_.devices = find_by(choices, &DeviceChoice::devices, request.devices) != nullptr
                         ? request.devices
                         : choices.front().devices;
  read_budget(format_exact(request.sampling.budget));
  if (!budget_error_.empty()) read_budget(budget_parameter().default_text);
  const WorkloadInfo* workload = find_by(client_.workloads(), &WorkloadInfo::id, request.workload);
  start_workload(workload != nullptr ? *workload : client_.workloads().front());
  if (workload != nullptr) {
    files_ = files;
    if (const Preset* known = preset_of(request, *workload)) request_.preset = known->name;
    request_.settings = request.settings;
    std::erase_if(request_.settings, [&](const auto& entry) {
      return find_by(workload->parameters, &Parameter::key, entry.first) == nullptr;
    });
    tick_defaults();
    for (const VariantInfo& variant : workload->variants) {
      if (request.variants.empty() || !can_run(variant, request)) continue;
      ticked_.erase(variant.id);
      if (std::ranges::count(request.variants, variant.id) > 0) ticked_.insert(variant.id);
    }
  }
  set_sampling(request.sampling);
  emit replaced();
  emit restored(request);
}

void Draft::replace(bool live) {
  emit replaced();
  ask(live);
}

void Draft::ask(bool live) {
  if (!workload_) return;
  live_change_ = live_change_ || live;
  client_.ask_plan(expand_series(request(), client_.workloads()).front(),
                   specs_for(client_.workloads(), workload_->id, files_));
}

std::string Draft::obstacle() const {
  if (!budget_error_.empty()) return "Mend “Time for each variant” to run.";
  if (!runnable_ticked().empty()) return {};
  if (!is_stranded(preset(), *workload_, request_)) return "Tick at least one variant.";
  const VariantInfo& first = *find_by(workload_->variants, &VariantInfo::id, preset().variants.front());
  return fmt::format("{} runs {}, which cannot run here: {}.{}", preset().name, join(preset().variants, ", "),
                     first.unavailable.empty() ? "Device leaves it out" : first.unavailable,
                     workload_->variants.size() > 1 ? " You can tick another variant." : "");
}

void Draft::on_planned(Plan plan, double output_bytes) {
  const Request asked = request();
  const double all_outputs =
      output_bytes * static_cast<double>(std::ranges::count(plan.jobs, "", &Job::unsupported));
  outputs_are_small_ =
      all_outputs <= most_output_bytes && expand_series(asked, client_.workloads()).size() == 1;
  if (outputs_are_small_ && !asked.delivery.send_tensors) plan.host_bytes += all_outputs + output_bytes;
  emit planned(plan);
  const std::string why_not = obstacle();
  const std::string needs = fmt::format(
      "Needs {} {}", format_bytes(plan.host_bytes),
      plan.gpu_bytes > 0 ? fmt::format("+ {} on the GPU", format_bytes(plan.gpu_bytes)) : "of memory");
  conclude(why_not.empty(), qt(why_not.empty() ? needs : why_not));
}

void Draft::conclude(bool valid, const QString& remark) {
  valid_ = valid;
  remark_ = remark;
  emit checked(std::exchange(live_change_, false));
}

}  // namespace gpulab
