#include "compute/core/machine_report.hpp"

#include "compute/core/description.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

std::string line(std::string label, const std::string& text) {
  label.resize(std::max<std::size_t>(label.size() + 1, 14), ' ');
  return label + text + "\n";
}

std::string size_text(std::int64_t bytes) {
  return format_bytes(static_cast<double>(bytes));
}

}  // namespace

std::string machine_report(const Environment& environment) {
  const CpuInfo& cpu = environment.cpu;
  std::string text = line("cpu", cpu.name);
  text += line(
      "", join({format_count(cpu.threads, "thread"), cpu.vector_instructions, size_text(cpu.memory_bytes)},
               ", "));
  for (const auto& gpu : environment.gpus) {
    text += line(gpu.device(), gpu.name);
    text += line("", join({"compute capability " + gpu.compute_capability,
                           format_count(gpu.multiprocessors, "multiprocessor"),
                           size_text(gpu.l2_bytes) + " of L2", size_text(gpu.memory_bytes)},
                          ", "));
  }
  if (environment.gpus.empty()) text += line("no GPU", environment.no_gpu_reason);
  text += "\n";
  for (const auto& [name, version] : environment.versions) text += line(name, version);
  return text;
}

std::string devices_of(const Run& run, const Environment& environment) {
  std::vector<std::string> devices{environment.cpu.name + " (" + format_count(run.threads, "thread") + ")"};
  for (const auto& gpu : environment.gpus) {
    if (find_by(run.measurements, &Measurement::device, gpu.device()) != nullptr) devices.push_back(gpu.name);
  }
  return join(devices, " and ");
}

}  // namespace gpulab
