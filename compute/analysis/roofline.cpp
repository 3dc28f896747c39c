#include "compute/analysis/roofline.hpp"

#include <fmt/format.h>

#include "compute/analysis/table.hpp"
#include "compute/core/text.hpp"
#include "compute/model/cards.hpp"

namespace gpulab {
namespace {

// A ceiling is itself a measurement, so a kernel at the limit can pass it by a little.
constexpr double noise = 1.05;
// Under this share of its nearest ceiling, a kernel is held back by something that the roofline does not
// show.
constexpr double near_enough = 0.4;
// Below this, something that has no ceiling here may be the limit, such as bank conflicts.
constexpr double surely_bound = 0.7;

bool is_time(const std::string& kind) {
  return kind == "launch" || kind == "round_trip";
}

bool has_setting(const Run& run, const std::string& key, const std::string& value) {
  return run.parameters.values.contains(key) && to_text(run.parameters.values.at(key)) == value;
}

bool is_split(const Measurement& m) {
  return m.precision == Precision::Split || m.precision == Precision::SplitBf16;
}

/// The arithmetic units that a variant's operations can use at best.
std::string arithmetic_of(const Run& run, const Measurement& m, const GpuInfo* gpu) {
  const bool tf32_parts = m.precision == Precision::Split && run.request.workload == "conv2d";
  if (m.on_gpu() && (m.precision == Precision::Tf32 || tf32_parts)) return "tf32";
  if (m.on_gpu() && (m.precision == Precision::Fp16 || m.precision == Precision::Bf16 || is_split(m) ||
                     has_setting(run, "dtype", "bfloat16")))
    return gpu != nullptr ? sixteen_bit_kind(*gpu) : "bf16";  // Tensor cores take fp16 at the same rate.
  return m.precision == Precision::Full && has_setting(run, "dtype", "float64") ? "float64" : "float32";
}

/// Split precision makes three products for each one that counts.
int products_of(const Measurement& m) {
  return is_split(m) ? 3 : 1;
}

double operations_of(const Measurement& m) {
  return products_of(m) * m.flops;
}

double cache_bytes(const Environment& environment, DeviceId device) {
  if (const GpuInfo* gpu = find_by(environment.gpus, &GpuInfo::device, device))
    return static_cast<double>(gpu->l2_bytes);
  const auto& caches = environment.cpu.cache_bytes;
  return caches.empty() ? 0 : static_cast<double>(caches.rbegin()->second);
}

/// What must reach memory even if a cache of this size keeps all it can, from one step to the next as well.
double bytes_past_cache(const Measurement& m, const Run& run, double cache) {
  return run.working_set > cache ? m.bytes * (1 - cache / run.working_set) : 0;
}

std::string explain(const RooflinePoint& point, const Ceiling& ceiling, const Run& run, const Measurement& m,
                    const Environment& environment) {
  const std::string name = ceiling_name(point.bound);
  const std::string measured = "the measured " + rate_text(ceiling.kind, ceiling.value);
  if (point.bound == "launch") {
    return fmt::format(
        " is bound by the cost of a launch: a kernel that does nothing takes {}, and this one {}.",
        format_seconds(ceiling.value), format_seconds(m.kernel->median));
  }
  if (point.above) {
    const bool cached =
        point.bound == "memory" && bytes_past_cache(m, run, cache_bytes(environment, m.device)) <=
                                       noise * ceiling.value * m.kernel->median;
    return fmt::format(
        " is above its ceiling, at {} {} of {}{}", format_ratio(point.share), measured, name,
        cached ? ": the cache holds enough of its data to explain that."
               : ". Either it does less than the work that is counted, or one of the two times is wrong: "
                 "measure both again on an idle machine.");
  }
  if (point.share >= near_enough)
    return fmt::format(" is {} {}, and reaches {} of {}.",
                       point.share >= surely_bound ? "bound by" : "nearest to the ceiling of", name,
                       format_percent(point.share), measured);
  return fmt::format(" reaches only {} of its nearest ceiling, {} at {}{}", format_percent(point.share), name,
                     rate_text(ceiling.kind, ceiling.value),
                     m.serial ? ": it runs on one plain thread." : ": something else holds it back.");
}

}  // namespace

const Ceiling* find_ceiling(const Environment& environment, DeviceId device, const std::string& kind) {
  const auto found = std::ranges::find_if(environment.ceilings, [&](const Ceiling& ceiling) {
    return ceiling.device == device && ceiling.kind == kind && ceiling.value > 0;
  });
  return found == environment.ceilings.end() ? nullptr : &*found;
}

std::string ceiling_name(const std::string& kind) {
  if (kind == "memory") return "memory bandwidth";
  if (is_bandwidth(kind)) return "PCIe " + kind;
  if (kind == "launch") return "empty kernel";
  if (kind == "round_trip") return "launch and wait";
  return (kind == "tf32" ? "TF32" : kind) + " arithmetic";
}

std::string rate_text(const std::string& kind, double value) {
  if (is_time(kind)) return format_seconds(value);
  const bool tera = value >= 0.9995e12;
  return format_significant(value / (tera ? 1e12 : 1e9)) + (tera ? " T" : " G") +
         (is_bandwidth(kind) ? "B/s" : "FLOP/s");
}

double share_of_peak(const Ceiling& ceiling, const Environment& environment) {
  const GpuInfo* gpu = find_by(environment.gpus, &GpuInfo::device, ceiling.device);
  const double peak = gpu != nullptr ? peak_under_load(ceiling, *gpu) : 0;
  if (peak <= 0) return 0;
  // The readings are few, and the fastest sample can have had a higher clock than they saw.
  return ceiling.value / (ceiling.value > peak ? gpu->peaks.at(ceiling.kind) : peak);
}

Sheet ceilings_sheet(const Environment& environment) {
  Sheet sheet{
      {{"device"}, {"ceiling"}, {"measured", true}, {"of the peak", true}, {"method"}, {"meanwhile"}}};
  for (const Ceiling& ceiling : environment.ceilings) {
    const double share = share_of_peak(ceiling, environment);
    sheet.rows.push_back({to_string(ceiling.device), ceiling_name(ceiling.kind),
                          ceiling.value > 0 ? rate_text(ceiling.kind, ceiling.value) : "–",
                          share > 0 ? (share > 1 ? "(!) " : "") + format_percent(share) : "–", ceiling.method,
                          ceiling.conditions ? conditions_text(*ceiling.conditions) : ""});
  }
  return sheet;
}

std::vector<RooflinePoint> roofline(const Run& run, const Environment& environment) {
  std::vector<RooflinePoint> points;
  for (const Measurement& m : run.measurements) {
    if (!earns_speedup(run, m) || m.bytes <= 0) continue;
    const double seconds = m.kernel->median;
    RooflinePoint point{run.label(m),
                        m.device,
                        m.flops / m.bytes,
                        m.flops / seconds,
                        arithmetic_of(run, m, find_by(environment.gpus, &GpuInfo::device, m.device)),
                        {},
                        0,
                        false,
                        {},
                        products_of(m)};
    const std::string path = !run.is_transfer                            ? "memory"
                             : has_setting(run, "direction", "download") ? "download"
                                                                         : "upload";
    const Ceiling* nearest = nullptr;
    for (const auto& [kind, amount] :
         {std::pair{path, m.bytes}, {point.arithmetic, operations_of(m)}, {"launch", 0.0}}) {
      const Ceiling* ceiling = find_ceiling(environment, m.device, kind);
      if (ceiling == nullptr) continue;
      const double share = (is_time(kind) ? ceiling->value : amount / ceiling->value) / seconds;
      if (share <= point.share || (is_time(kind) && share < near_enough)) continue;
      nearest = ceiling;
      point.bound = kind;
      point.share = share;
    }
    if (nearest == nullptr) continue;
    point.above = point.share > noise && !is_time(point.bound);
    point.sentence = point.label + explain(point, *nearest, run, m, environment);
    if (point.products > 1 && point.bound == point.arithmetic)
      point.sentence +=
          fmt::format(" That counts its three products for each useful one, so its own roof is {}.",
                      rate_text(point.bound, nearest->value / point.products));
    points.push_back(std::move(point));
  }
  return points;
}

void flag_beyond_peak(Measurement& measurement, const Run& run, const GpuInfo& gpu) {
  if (!measurement.timed() || run.is_transfer) return;
  const double seconds = measurement.kernel->median;
  const auto passes = [&](const std::string& kind, double amount) {
    return gpu.peaks.contains(kind) && amount > gpu.peaks.at(kind) * seconds;
  };
  const auto claim = [&](const std::string& kind, double amount) {
    return fmt::format("its {} is above the card's peak {} of {}", rate_text(kind, amount / seconds),
                       ceiling_name(kind), rate_text(kind, gpu.peaks.at(kind)));
  };
  const std::string doubt = ", so it does less than the work that is counted, or its time is wrong";
  const std::string arithmetic = arithmetic_of(run, measurement, &gpu);
  if (passes(arithmetic, operations_of(measurement))) {
    measurement.beyond_peak = claim(arithmetic, operations_of(measurement)) + doubt;
  } else if (passes("memory", bytes_past_cache(measurement, run, static_cast<double>(gpu.l2_bytes)))) {
    measurement.beyond_peak = claim("memory", measurement.bytes) + doubt;
  } else if (passes("memory", measurement.bytes)) {
    measurement.notes.push_back(claim("memory", measurement.bytes) +
                                ", because its data stays in the L2 cache");
  }
}

}  // namespace gpulab
