#include "compute/model/anonymous.hpp"

#include <fmt/format.h>
#include <filesystem>

#include "compute/core/text.hpp"

namespace gpulab {
namespace {

/// What stands for the input `name` that was read from `path`.
std::string public_name(const std::filesystem::path& path, const std::string& name) {
  std::error_code missing;
  const bool is_folder = !path.has_extension() || std::filesystem::is_directory(path, missing);
  return is_folder ? name : path.filename().string();
}

}  // namespace

Request anonymous(Request request) {
  const std::string separator(1, path_separator);
  for (auto& input : request.input_files) {
    input.second = join(names_of(split(input.second, separator),
                                 [&](const std::string& path) { return public_name(path, input.first); }),
                        separator);
  }
  return request;
}

Environment anonymous(Environment environment) {
  environment.no_gpu_reason = anonymous_message(environment.no_gpu_reason, environment.host);
  for (GpuInfo& gpu : environment.gpus) gpu.uuid = gpu.bus_id = "";
  // Older recordings name their input files in full.
  environment.recorded_with = anonymous_message(environment.recorded_with, {});
  environment.host.clear();
  return environment;
}

Results anonymous(Results results) {
  for (Run& run : results.runs) {
    for (const auto& [name, paths] : run.request.input_files) {
      for (const std::string& path : split(paths, std::string(1, path_separator)))
        results.environment.recorded_with =
            replace_all(results.environment.recorded_with, fmt::format("{}={}", name, path),
                        fmt::format("{}={}", name, public_name(path, name)));
    }
    run.request = anonymous(std::move(run.request));
    for (Measurement& m : run.measurements) m.reason = anonymous_message(m.reason, results.environment.host);
  }
  results.environment = anonymous(std::move(results.environment));
  return results;
}

std::string anonymous_message(const std::string& text, const std::string& host) {
  // These parts quote other programs and the user's own command, and so can hold anything.
  const std::size_t end = std::min(text.find(", after saying: "), text.find(" as '"));
  std::vector<std::string> words = split(text.substr(0, end), " ");
  for (std::string& word : words) {
    const std::size_t start = word.find_first_not_of("'\"(");
    if (start != std::string::npos && (word[start] == '/' || word[start] == '~') &&
        word.find('/') != std::string::npos)
      word.erase(start, word.rfind('/') + 1 - start);
    if (!host.empty() && word.substr(0, word.find_last_not_of(".,:;") + 1) == host) word = "its host";
  }
  return join(words, " ");
}

Results as_recording(Results results, const std::string& made_with) {
  constexpr std::size_t samples_of_a_run = 48;

  results = anonymous(std::move(results));
  if (results.environment.recorded_with.empty()) results.environment.recorded_with = made_with;
  for (Run& run : results.runs) {
    const bool in_sweep = !run.request.group.sweep.values.empty();
    const bool brief = in_sweep && &run != &results.runs.back();
    if (brief) run.report.clear();
    for (Measurement& m : run.measurements) {
      if (brief) m.resources.clear();
      if (brief) m.stages.clear();
      if (brief) m.timeline.clear();
      for (auto* timing : {&m.kernel, &m.end_to_end, &m.plain_copy}) {
        if (*timing) thin(**timing, in_sweep ? 0 : samples_of_a_run);
      }
    }
  }
  return results;
}

}  // namespace gpulab
