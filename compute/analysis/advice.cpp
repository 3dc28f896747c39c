#include "compute/analysis/advice.hpp"

#include <fmt/format.h>
#include <set>
#include "compute/analysis/table.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

constexpr double noisy_interval = 0.05;
constexpr double slow_first_call = 3;
constexpr double slow_route = 1.5;

using Lines = std::vector<Reason>;

/// The timed variants for which `applies` holds, as "a, b". Empty if there are none.
template <class Applies>
std::string variants_where(const Run& run, Applies applies) {
  std::vector<std::string> labels;
  for (const auto& m : run.measurements) {
    if (m.timed() && applies(m)) labels.push_back(run.label(m));
  }
  return join(labels, ", ");
}

/// Nobody can act on the machine of a recording.
std::string if_live(const Environment& environment, const std::string& remedy) {
  return environment.recorded_with.empty() ? remedy : "";
}

void advise_on_grids(const Run& run, const Environment& environment, Lines& lines) {
  for (const auto& gpu : environment.gpus) {
    std::int64_t largest = 0;
    const std::string small = variants_where(run, [&](const Measurement& m) {
      const std::int64_t blocks = m.launches && m.device == gpu.device() ? m.launches->largest_grid : 0;
      if (blocks < gpu.multiprocessors) largest = std::max(largest, blocks);
      return blocks > 0 && blocks < gpu.multiprocessors;
    });
    if (small.empty()) continue;
    lines.push_back(
        {"The work is too small for this card",
         fmt::format(
             "The grid is too small to fill the GPU in {}: at most {} for {}, so the others stand idle.",
             small, format_count(largest, "block"), format_count(gpu.multiprocessors, "multiprocessor"))});
  }
}

void advise_on_conditions(const Run& run, const Environment& environment, Lines& lines) {
  std::set<std::string> causes;
  const std::string throttled = variants_where(run, [&](const Measurement& m) {
    if (m.conditions) causes.insert(m.conditions->throttled_by.begin(), m.conditions->throttled_by.end());
    return m.conditions && !m.conditions->throttled_by.empty();
  });
  if (!throttled.empty()) {
    lines.push_back({"The card slowed itself down",
                     fmt::format("The card lowered its clock at times during {}, because of its {}.",
                                 throttled, join({causes.begin(), causes.end()}, " and "))});
  }
  const auto shared_the_cpu = [&](const Measurement& m) { return m.shared_the_cpu(run.threads); };
  if (const std::string slowed = variants_where(run, shared_the_cpu); !slowed.empty())
    lines.push_back(
        {"The CPU was shared", fmt::format("Other programs were using the CPU during {}.{}", slowed,
                                           if_live(environment, " Close them, and run it again."))});
  if (!variants_where(run, std::mem_fn(&Measurement::shared_the_gpu)).empty()) {
    lines.push_back(
        {"The GPU was shared", "Another process was using the GPU, so its times may be too long." +
                                   if_live(environment, " The monitor shows which.")});
  }
}

void advise_on_gpu(const Run& run, const Measurement& gpu, const Environment& environment, Lines& lines) {
  if (gpu.launches && gpu.launches->empty_kernel > 0.5 * gpu.kernel->median) {
    lines.push_back(
        {"Starting the kernel is most of its time",
         fmt::format("A kernel that does nothing takes {}, and {} takes {}. Give the GPU more work "
                     "at a time.",
                     format_seconds(gpu.launches->empty_kernel), run.label(gpu),
                     format_seconds(gpu.kernel->median))});
  }
  const double outside_kernel = 1 - gpu.kernel->median / gpu.end_to_end->median;
  if (outside_kernel > 0.5) {
    lines.push_back({"Copying takes longer than computing",
                     format_percent(outside_kernel) +
                         " of the GPU's end-to-end time goes to transfers and waiting. It "
                         "pays when data stays on it for many steps."});
  }
  const auto* card = find_by(environment.gpus, &GpuInfo::device, gpu.device);
  const bool reuses_data = run.request.sampling.cache == Cache::Warm || gpu.bytes > 1.5 * run.working_set;
  if (card != nullptr && !run.is_transfer && reuses_data &&
      run.working_set <= static_cast<double>(card->l2_bytes)) {
    lines.push_back(
        {"The data fits in the card's cache",
         fmt::format("The data ({}) fits in the GPU's L2 cache ({}) and is read from there, so GB/s can "
                     "exceed what its memory delivers.",
                     format_bytes(run.working_set), format_bytes(static_cast<double>(card->l2_bytes)))});
  }
}

void advise_on_routes(const Run& run, Lines& lines) {
  std::vector<const Measurement*> routes;
  for (const auto& m : run.measurements) {
    if (m.on_gpu() && earns_speedup(run, m)) routes.push_back(&m);
  }
  if (routes.empty()) return;
  const auto [fastest, slowest] =
      std::ranges::minmax(routes, {}, [](const Measurement* m) { return m->kernel->median; });
  const Interval ratio = speedup(*slowest->kernel, *fastest->kernel);
  if (fastest->device != slowest->device || ratio.low < slow_route) return;
  lines.push_back({"The way of copying sets the time",
                   fmt::format("Over the same link, {} took {} as long as {}.", run.label(*slowest),
                               format_ratio(ratio.median), run.label(*fastest))});
}

}  // namespace

std::vector<Reason> reasons(const Run& run, const Environment& environment) {
  Lines lines;
  const Contenders sides = contenders(run);
  advise_on_conditions(run, environment, lines);
  if (run.is_transfer) advise_on_routes(run, lines);
  if (is_timed(sides.gpu)) advise_on_gpu(run, *sides.gpu, environment, lines);
  if (!is_timed(sides.gpu) && is_timed(sides.cpu) && is_timed(sides.serial) &&
      speedup(*sides.serial->kernel, *sides.cpu->kernel).low > 1)
    lines.push_back({"Tuned code uses the whole CPU",
                     fmt::format("{} has {} and may use {} vector instructions. {} is one plain loop.",
                                 sides.cpu->variant, format_count(run.threads, "thread"),
                                 environment.cpu.vector_instructions, sides.serial->variant)});
  for (const auto* side : {sides.gpu, sides.cpu}) {
    if (!is_timed(side) || !side->first_call) continue;
    const double ratio = *side->first_call / side->kernel->median;
    if (ratio > slow_first_call) {
      lines.push_back(
          {"The first call is slow",
           fmt::format(
               "The first call of {} took {}, {} its settled time. It is reported apart and is in no median.",
               run.label(*side), format_seconds(*side->first_call), format_ratio(ratio))});
    }
  }
  const auto& caches = environment.cpu.cache_bytes;
  if (is_timed(sides.cpu) && !caches.empty() &&
      run.working_set <= static_cast<double>(caches.rbegin()->second)) {
    lines.push_back(
        {"The data fits in the CPU's cache",
         fmt::format("The data ({}) fits in the CPU's {} cache, which is never flushed, so the CPU may not "
                     "have waited for its memory.",
                     format_bytes(run.working_set), caches.rbegin()->first)});
  }
  advise_on_grids(run, environment, lines);
  const std::string noisy =
      variants_where(run, [](const Measurement& m) { return m.kernel->relative_width() > noisy_interval; });
  if (!noisy.empty()) {
    lines.push_back(
        {"Some times are noisy",
         fmt::format("The times of {} are noisy.{}", noisy,
                     if_live(environment, " Close other programs, or give the run a larger budget."))});
  }
  return lines;
}

}  // namespace gpulab
