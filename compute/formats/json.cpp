#include "compute/formats/json.hpp"

#include "compute/core/errors.hpp"
#include "compute/model/limits.hpp"

namespace gpulab {

static std::string to_string(Cache cache) {
  return cache == Cache::Cold ? "cold" : "warm";
}

static std::string to_string(Mode mode) {
  return std::array{"measure", "once", "trace", "grade", "preview", "growth", "ceilings", "compile", "burn"}
      .at(static_cast<std::size_t>(mode));
}

static std::string to_string(Parameter::Kind kind) {
  return std::array{"integer", "real", "choice", "sizes", "text"}.at(static_cast<std::size_t>(kind));
}

static std::string to_string(BurnLog::End end) {
  return std::array{"running", "finished", "stopped", "lost"}.at(static_cast<std::size_t>(end));
}

static std::string to_string(Span::Kind kind) {
  return std::array{"upload", "kernel", "download"}.at(static_cast<std::size_t>(kind));
}

/// An unknown name is an error: it must never fall back to "ok" or "identical".
template <class Enum>
static Enum enum_named(const Json& json, Enum last) {
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    if (json == to_string(static_cast<Enum>(i))) return static_cast<Enum>(i);
  }
  throw std::invalid_argument(fmt::format("the value {} is unknown", dump_json(json)));
}

#define GPULAB_JSON_ENUM(Enum, last)                     \
  static void to_json(Json& json, const Enum& value) {   \
    json = to_string(value);                             \
  }                                                      \
  static void from_json(const Json& json, Enum& value) { \
    value = enum_named(json, Enum::last);                \
  }

GPULAB_JSON_ENUM(DType, Float64)
GPULAB_JSON_ENUM(Cache, Warm)
GPULAB_JSON_ENUM(Mode, Burn)
GPULAB_JSON_ENUM(BurnLog::End, Lost)
GPULAB_JSON_ENUM(Status, Failed)
GPULAB_JSON_ENUM(Verdict, Wrong)
GPULAB_JSON_ENUM(Parameter::Kind, Text)
GPULAB_JSON_ENUM(DeviceKind, UnusableGpu)
GPULAB_JSON_ENUM(Precision, EightBit)
GPULAB_JSON_ENUM(KernelFault::Kind, Trap)
GPULAB_JSON_ENUM(Span::Kind, Download)

void to_json(Json& json, const DeviceId& value) {
  json = to_string(value);
}
void from_json(const Json& json, DeviceId& value) try {
  value = parse_device(json.get<std::string>());
} catch (const InputError& error) {
  throw std::invalid_argument(error.what());
}

void to_json(Json& json, const Parameters& value) {
  json = Json::object();
  for (const auto& entry : value.values) {
    std::visit([&](const auto& held) { json[entry.first] = held; }, entry.second);
  }
}

void from_json(const Json& json, Parameters& value) {
  for (const auto& [key, item] : json.items()) {
    if (item.is_number_integer()) {
      value.values[key] = item.get<std::int64_t>();
    } else if (item.is_number()) {
      value.values[key] = item.get<double>();
    } else if (item.is_array()) {
      require_fit<Shape>(item, key.c_str());
      value.values[key] = item.get<Shape>();
    } else {
      value.values[key] = item.get<std::string>();
    }
  }
}

GPULAB_JSON_FIELDS(TensorSpec) {
  io.required("dtype", v.dtype);
  io.required("shape", v.shape);
}

GPULAB_JSON_FIELDS(Parameter) {
  io.required("key", v.key);
  io.required("kind", v.kind);
  io.optional("help", v.help);
  io.required("default", v.default_text);
  io.optional("minimum", v.minimum);
  io.optional("maximum", v.maximum);
  io.optional("choices", v.choices);
  io.optional("follows_input", v.follows_input);
  io.optional("live", v.live);
}

GPULAB_JSON_FIELDS(Preset) {
  io.required("name", v.name);
  io.optional("summary", v.summary);
  io.required("settings", v.settings);
  io.optional("variants", v.variants);
  io.optional("series_key", v.series_key);
  io.optional("series_values", v.series_values);

  io.optional("first_look", v.first_look);
  io.optional("in_suite", v.in_suite);
}

GPULAB_JSON_FIELDS(TensorInfo) {
  io.required("name", v.name);
  io.optional("picture", v.picture);
  io.optional("numbered", v.numbered);
  io.optional("bins", v.bins);
  io.optional("flat", v.flat);
}

GPULAB_JSON_FIELDS(VariantInfo) {
  io.required("id", v.id);
  io.optional("precision", v.precision);
  io.optional("lesson", v.lesson);
  io.optional("source_file", v.source_file);
  io.optional("serial", v.serial);
  io.optional("unavailable", v.unavailable);
  io.optional("library", v.library);
  io.required("device_kind", v.device_kind);
  io.optional("step", v.step);
  io.optional("simulated", v.simulated);
}

GPULAB_JSON_FIELDS(FormRow) {
  io.required("label", v.label);
  io.required("keys", v.keys);
  io.unless_empty("parts", v.parts);
  io.unless_empty("input", v.input);
  io.optional("rare", v.rare);
}

GPULAB_JSON_FIELDS(WorkloadInfo) {
  io.required("id", v.id);
  io.required("title", v.title);
  io.optional("summary", v.summary);
  io.required("parameters", v.parameters);
  io.required("presets", v.presets);
  io.required("inputs", v.inputs);
  io.required("outputs", v.outputs);
  io.required("variants", v.variants);
  io.optional("depth", v.depth);
  io.optional("teaches", v.teaches);
  io.optional("form", v.form);
  io.optional("per_pixel", v.per_pixel);
  io.optional("sweep", v.sweep);
}

GPULAB_JSON_FIELDS(CpuInfo) {
  io.required("name", v.name);
  io.optional("threads", v.threads);
  io.optional("vector_instructions", v.vector_instructions);
  io.optional("cache_bytes", v.cache_bytes);
  io.optional("memory_bytes", v.memory_bytes);
}

GPULAB_JSON_FIELDS(GpuInfo) {
  io.optional("index", v.index);
  io.required("name", v.name);
  io.optional("compute_capability", v.compute_capability);
  io.optional("multiprocessors", v.multiprocessors);
  io.optional("l2_bytes", v.l2_bytes);
  io.optional("uuid", v.uuid);
  io.optional("bus_id", v.bus_id);
  io.optional("memory_used_bytes", v.memory_used_bytes);
  io.optional("memory_free_bytes", v.memory_free_bytes);
  io.optional("pcie_link", v.pcie_link);
  io.optional("pcie_lanes", v.pcie_lanes);
  io.optional("pcie_most_lanes", v.pcie_most_lanes);
  io.optional("peaks", v.peaks);
  io.unless_empty("shared_bytes", v.shared_bytes);
  io.optional("memory_bytes", v.memory_bytes);
}

GPULAB_JSON_FIELDS(Conditions) {
  io.optional("clock_mhz", v.clock_mhz);
  io.optional("power_watts", v.power_watts);
  io.optional("temperature_c", v.temperature_c);
  io.optional("throttled_by", v.throttled_by);
  io.optional("other_processes", v.other_processes);
  io.optional("joules_per_step", v.joules_per_step);
  io.optional("other_cpu_load", v.other_cpu_load);
  io.unless_empty("pcie_lanes", v.pcie_lanes);
}

GPULAB_JSON_FIELDS(Ceiling) {
  io.required("device", v.device);
  io.required("kind", v.kind);
  io.required("value", v.value);
  io.optional("method", v.method);
  io.optional("conditions", v.conditions);
}

GPULAB_JSON_FIELDS(BurnReading) {
  io.required("seconds", v.seconds);
  io.required("flops", v.flops);
  io.required("conditions", v.conditions);
}

GPULAB_JSON_FIELDS(BurnError) {
  io.required("seconds", v.seconds);
  io.required("cause", v.cause);
}

GPULAB_JSON_FIELDS(BurnedDevice) {
  io.required("device", v.device);
  io.required("name", v.name);
  io.required("method", v.method);
  io.optional("power_cap_watts", v.power_cap_watts);
  io.required("seconds", v.seconds);
  io.required("checks", v.checks);
  io.required("failed_checks", v.failed_checks);
  io.required("memory_bytes", v.memory_bytes);
  io.required("memory_wanted_bytes", v.memory_wanted_bytes);
  io.optional("ecc_corrected", v.ecc_corrected);
  io.optional("ecc_uncorrected", v.ecc_uncorrected);
  io.optional("too_hot_c", v.too_hot_c);
  io.required("errors", v.errors);
  io.required("readings", v.readings);
}

GPULAB_JSON_FIELDS(BurnLog) {
  io.required("date", v.date);
  io.required("wanted_seconds", v.wanted_seconds);
  io.required("planted", v.planted);
  io.required("end", v.end);
  io.unless_empty("lost", v.lost);
  io.required("devices", v.devices);
}

GPULAB_JSON_FIELDS(Environment) {
  io.required("cpu", v.cpu);
  io.required("gpus", v.gpus);
  io.optional("no_gpu_reason", v.no_gpu_reason);
  io.optional("versions", v.versions);
  io.optional("date", v.date);
  io.unless_empty("host", v.host);
  io.unless_empty("ceilings", v.ceilings);
  io.unless_empty("recorded_with", v.recorded_with);
  io.optional("remote", v.remote);
}

GPULAB_JSON_FIELDS(Sweep) {
  io.required("key", v.key);
  io.required("values", v.values);
}

GPULAB_JSON_FIELDS(UserKernel) {
  io.required("name", v.name);
  io.unless_empty("source", v.source);
  io.optional("block", v.block);
  io.optional("grid", v.grid);
  io.optional("fma", v.fma);
  io.optional("fast_math", v.fast_math);
  io.unless_empty("headers", v.headers);
  io.unless_empty("shared", v.shared);
  io.unless_empty("entry", v.entry);
  io.unless_empty("target", v.target);
  io.unless_false("sealed", v.sealed);
}

GPULAB_JSON_FIELDS(Diagnostic) {
  io.required("line", v.line);
  io.required("is_error", v.is_error);
  io.required("text", v.text);
}

GPULAB_JSON_FIELDS(Compilation) {
  io.required("diagnostics", v.diagnostics);
  io.required("ptx", v.ptx);
  io.required("target", v.target);
}

GPULAB_JSON_FIELDS(Request) {
  io.required("workload", v.workload);
  io.optional("preset", v.preset);
  io.optional("settings", v.settings);
  io.optional("variants", v.variants);
  io.optional("devices", v.devices);
  io.optional("threads", v.sampling.threads);
  io.optional("budget", v.sampling.budget);
  io.optional("cache", v.sampling.cache);
  io.optional("mode", v.sampling.mode);
  io.optional("run_slow", v.sampling.run_slow);
  io.unless_false("plant_errors", v.sampling.plant_errors);
  io.optional("send_tensors", v.delivery.send_tensors);
  io.optional("send_baselines", v.delivery.send_baselines);
  io.optional("whole_reference", v.delivery.whole_reference);
  io.optional("input_files", v.input_files);
  io.unless_empty("input_hashes", v.input_hashes);
  io.optional("series_key", v.group.series_key);
  io.unless_empty("sweep", v.group.sweep);
  io.unless_empty("skips", v.group.skips);
  io.optional("in_suite", v.group.in_suite);
  io.unless_empty("kernels", v.kernels);
  io.optional("problem", v.problem);
  io.optional("unsynchronised", v.sampling.unsynchronised);
}

GPULAB_JSON_FIELDS(GpuProcess) {
  io.required("pid", v.pid);
  io.required("name", v.name);
  io.optional("memory_bytes", v.memory_bytes);
}

GPULAB_JSON_FIELDS(GpuStatus) {
  io.required("device", v.device);
  io.required("name", v.name);
  io.required("numbers", v.numbers);
  io.required("words", v.words);
  io.optional("processes", v.processes);
}

GPULAB_JSON_FIELDS(MachineStatus) {
  io.required("gpus", v.gpus);
  io.required("no_gpu_reason", v.no_gpu_reason);
  io.optional("cpu_percent", v.cpu_percent);
}

GPULAB_JSON_FIELDS(Job) {
  io.required("variant", v.variant);
  io.required("device", v.device);
  io.optional("unsupported", v.unsupported);
}

GPULAB_JSON_FIELDS(Plan) {
  io.required("parameters", v.parameters);
  io.required("derived", v.derived);
  io.required("jobs", v.jobs);
  io.required("host_bytes", v.host_bytes);
  io.required("gpu_bytes", v.gpu_bytes);
  io.unless_empty("skipped", v.skipped);
  io.unless_empty("warning", v.warning);
  io.optional("input_bytes", v.input_bytes);
}

GPULAB_JSON_FIELDS(Interval) {
  io.required("median", v.median);
  io.required("low", v.low);
  io.required("high", v.high);
}

GPULAB_JSON_FIELDS(Timing) {
  fields_of_Interval(io, v);
  io.required("samples", v.samples);
  io.unless_empty("rounds", v.rounds);
  io.unless_empty("samples_left_out", v.left_out);
}

GPULAB_JSON_FIELDS(Check) {
  io.required("verdict", v.verdict);
  io.required("compared", v.compared);
  io.required("differing", v.differing);
  io.unbounded("max_abs", v.max_abs);
  io.unbounded("relative_l2", v.relative_l2);
  io.optional("elements", v.elements);
  io.optional("detail", v.detail);
}

GPULAB_JSON_FIELDS(KernelResources) {
  io.required("name", v.name);
  io.required("block_threads", v.block_threads);
  io.required("registers", v.registers);
  io.required("local_bytes", v.local_bytes);
  io.required("shared_bytes", v.shared_bytes);
  io.required("occupancy", v.occupancy);
}

GPULAB_JSON_FIELDS(Launches) {
  io.required("kernels", v.kernels);
  io.required("largest_grid", v.largest_grid);
  io.required("empty_kernel", v.empty_kernel);
}

GPULAB_JSON_FIELDS(Span) {
  io.required("stream", v.stream);
  io.required("kind", v.kind);
  io.required("begin", v.begin);
  io.required("end", v.end);
}

GPULAB_JSON_FIELDS(StageTime) {
  io.required("name", v.name);
  io.required("seconds", v.seconds);
}

GPULAB_JSON_FIELDS(GrowthPoint) {
  io.required("at", v.at);
  io.unbounded("relative_l2", v.relative_l2);
  io.unbounded("max_abs", v.max_abs);
}

GPULAB_JSON_FIELDS(Breakdown) {
  io.required("upload", v.upload);
  io.required("kernel", v.kernel);
  io.required("download", v.download);
}

GPULAB_JSON_FIELDS(AccessCounts) {
  io.required("global_load_requests", v.global_load_requests);
  io.required("global_load_sectors", v.global_load_sectors);
  io.required("global_store_requests", v.global_store_requests);
  io.required("global_store_sectors", v.global_store_sectors);
  io.required("shared_wavefronts", v.shared_wavefronts);
  io.required("shared_wavefronts_ideal", v.shared_wavefronts_ideal);
  io.required("global_atomics", v.global_atomics);
  io.optional("shared_atomics", v.shared_atomics);
}

GPULAB_JSON_FIELDS(WarpAccess) {
  io.required("buffer", v.buffer);
  io.required("shared", v.shared);
  io.required("store", v.store);
  io.required("bytes", v.bytes);
  io.required("offsets", v.offsets);
  io.required("cost", v.cost);
  io.required("least_cost", v.least_cost);
  io.required("warp", v.warp);
}

GPULAB_JSON_FIELDS(LineTrace) {
  io.required("line", v.line);
  fields_of_AccessCounts(io, v.counts);
  io.required("samples", v.samples);
}

GPULAB_JSON_FIELDS(KernelFault) {
  io.required("kind", v.kind);
  io.required("line", v.line);
  io.required("text", v.text);
}

GPULAB_JSON_FIELDS(Trace) {
  io.required("totals", v.totals);
  io.required("lines", v.lines);
  io.required("faults", v.faults);
  io.required("instructions", v.instructions);
  io.required("inexact", v.inexact);
  io.unless_empty("sass", v.sass);
  io.required("grid", v.grid);
  io.required("block", v.block);
}

GPULAB_JSON_FIELDS(CaseResult) {
  io.required("settings", v.settings);
  io.required("verdict", v.verdict);
  io.required("reason", v.reason);
}

GPULAB_JSON_FIELDS(Measurement) {
  io.required("variant", v.variant);
  io.required("device", v.device);
  io.required("status", v.status);
  if (v.status != Status::Ok) io.optional("reason", v.reason);
  if constexpr (!std::is_const_v<Self>)
    v.too_slow = v.reason.starts_with(too_slow_opening);  // As 0.1.0 stored it.
  if (v.status == Status::Skipped) io.optional("too_slow", v.too_slow);
  io.optional("precision", v.precision);
  io.optional("serial", v.serial);
  io.optional("first_call", v.first_call);
  io.optional("kernel", v.kernel);
  io.optional("end_to_end", v.end_to_end);
  io.optional("bytes", v.bytes);
  io.optional("flops", v.flops);
  io.optional("check", v.check);
  io.optional("notes", v.notes);
  io.optional("plain_copy", v.plain_copy);
  io.optional("build_time", v.build_time);
  io.optional("bytes_held", v.bytes_held);
  io.optional("stages", v.stages);
  io.optional("launches", v.launches);
  io.optional("conditions", v.conditions);
  io.optional("growth", v.growth);
  io.optional("breakdown", v.breakdown);
  io.unless_empty("beyond_peak", v.beyond_peak);
  io.unless_empty("resources", v.resources);
  io.optional("unsynchronised", v.unsynchronised);
  io.unless_empty("printed", v.printed);
  io.optional("trace", v.trace);
  io.unless_empty("cases", v.cases);
  io.unless_empty("timeline", v.timeline);
}

GPULAB_JSON_FIELDS(ReportLine) {
  io.required("key", v.key);
  io.required("label", v.label);
  io.required("text", v.text);
  io.optional("value", v.value);
}

GPULAB_JSON_FIELDS(PairDifference) {
  io.required("left", v.left);
  io.required("right", v.right);
  io.required("compared", v.difference.compared);
  io.required("differing", v.difference.differing);
  io.required("non_finite", v.difference.non_finite);
  io.unless_empty("same_non_finite", v.difference.same_non_finite);
  io.unbounded("max_abs", v.difference.max_abs);
  io.unbounded("sum", v.difference.sum);
  io.unbounded("sum_abs", v.difference.sum_abs);
}

static void fields_of_run(auto io, auto& v) {
  io.unless_empty("name", v.name);
  io.unless_empty("date", v.date);
  io.optional("request", v.request);
  io.required("workload", v.request.workload);
  io.required("parameters", v.parameters);
  io.optional("summary", v.summary);
  io.optional("threads", v.threads);
  io.optional("working_set", v.working_set);
  io.optional("is_transfer", v.is_transfer);
  io.required("measurements", v.measurements);
  io.optional("difference", v.pair);
  io.optional("report", v.report);
  io.optional("stopped", v.stopped);
}

void to_json(Json& json, const Run& value) {
  json = {{"workload", value.request.workload}};  // First, for whoever reads the file.
  fields_of_run(FieldWriter(json), value);
  // Derived, so written for scripts and never read back.
  const Contenders sides = contenders(value);
  if (!is_timed(sides.cpu) || !is_timed(sides.gpu)) return;
  json["speedup"] = {{"cpu", sides.cpu->variant},
                     {"gpu", sides.gpu->variant},
                     {"device", sides.gpu->device},
                     {"kernel", speedup(*sides.cpu->kernel, *sides.gpu->kernel)},
                     {"end_to_end", speedup(*sides.cpu->end_to_end, *sides.gpu->end_to_end)}};
}

void from_json(const Json& json, Run& value) {
  fields_of_run(FieldReader(json), value);
}

}  // namespace gpulab
