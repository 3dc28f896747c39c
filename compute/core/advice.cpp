#include "compute/core/advice.hpp"

#include "compute/core/description.hpp"
#include "compute/core/headline.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

constexpr double noisy_interval = 0.05;
constexpr double slow_first_call = 3;

void advise_on_gpu(const Run& run, const Measurement& gpu, const Environment& environment,
                   std::vector<std::string>& lines) {
  const double outside_kernel = 1 - gpu.kernel->median / gpu.end_to_end->median;
  if (outside_kernel > 0.5) {
    lines.push_back(format_percent(outside_kernel) +
                    " of the GPU's end-to-end time goes to transfers and waiting, not to its kernel. "
                    "The GPU pays best when data stays on it for many steps.");
  }
  const auto* card = find_by(environment.gpus, &GpuInfo::device, gpu.device);
  const bool reuses_data = run.request.cache == Cache::Warm || gpu.bytes > 1.5 * run.working_set;
  if (card != nullptr && reuses_data && run.working_set <= static_cast<double>(card->l2_bytes)) {
    lines.push_back("The data (" + format_bytes(run.working_set) + ") fits in the GPU's L2 cache (" +
                    format_bytes(static_cast<double>(card->l2_bytes)) +
                    ") and is read from there, so GB/s can exceed what its memory delivers.");
  }
}

}  // namespace

std::vector<std::string> advice(const Run& run, const Environment& environment) {
  std::vector<std::string> lines;
  const Contenders sides = contenders(run);
  if (sides.gpu != nullptr && sides.gpu->timed()) advise_on_gpu(run, *sides.gpu, environment, lines);
  for (const auto* side : {sides.gpu, sides.cpu}) {
    if (side == nullptr || !side->timed() || !side->first_call) continue;
    const double ratio = *side->first_call / side->kernel->median;
    if (ratio > slow_first_call) {
      lines.push_back("The first call of " + run.label(*side) + " took " + format_seconds(*side->first_call) +
                      ", " + format_ratio(ratio) +
                      " its settled time. It is reported apart and is in no median.");
    }
  }
  std::vector<std::string> noisy;
  for (const auto& m : run.measurements) {
    if (m.timed() && m.kernel->relative_width() > noisy_interval) noisy.push_back(run.label(m));
  }
  if (!noisy.empty()) {
    lines.push_back("The samples of " + join(noisy, ", ") +
                    " are noisy. Close other programs, or give the run a larger budget.");
  }
  return lines;
}

}  // namespace gpulab
