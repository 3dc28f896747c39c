#include "compute/core/results_file.hpp"

#include <cmath>
#include <sstream>

#include "compute/core/errors.hpp"
#include "compute/core/files.hpp"
#include "compute/core/json.hpp"

namespace gpulab {
namespace {

constexpr const char* format_name = "gpulab-results";

std::string document(const Json& json) {
  return dump_json(json, 1) + "\n";
}

/// The library's message without its "[json.exception...]" tag.
std::string cause(const std::exception& error) {
  const std::string text = error.what();
  return text.starts_with("[json") ? text.substr(text.find("] ") + 2) : text;
}

void require_possible_times(const Measurement& measurement) {
  for (const auto& timing : {measurement.kernel, measurement.end_to_end}) {
    if (timing &&
        !std::ranges::is_sorted(std::array{1e-12, timing->low, timing->median, timing->high, 1e9})) {
      throw std::invalid_argument(measurement.variant + " has times that cannot be");
    }
  }
}

}  // namespace

std::string results_json(const Results& results) {
  return document({{"format", format_name},
                   {"version", results_version},
                   {"environment", results.environment},
                   {"runs", results.runs}});
}

std::string environment_json(const Environment& environment) {
  return document(environment);
}

std::string catalog_json(const std::vector<WorkloadInfo>& workloads) {
  return document({{"workloads", workloads}});
}

std::string request_json(const Request& request) {
  return dump_json(request);
}

std::optional<Request> parse_request(const std::string& text) {
  try {
    return parse_json(text).get<Request>();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

bool looks_like_json(const std::string& path) {
  std::string start(256, '\0');
  open_for_reading(path).read(start.data(), static_cast<std::streamsize>(start.size()));
  const auto first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  return first != std::string::npos && start[first] == '{';
}

Results read_results(const std::string& path) {
  std::ostringstream text;
  text << open_for_reading(path).rdbuf();
  try {
    const Json json = parse_json(text.view());
    if (!json.is_object() || !json.contains("format") || json.at("format") != format_name) {
      throw InputError(path + ": it is JSON, but not a gpulab results file");
    }
    if (const auto version = json.at("version").get<double>(); version > results_version) {
      throw InputError(path + ": a newer gpulab wrote it (format version " + dump_json(json.at("version")) +
                       "); update gpulab to open it");
    }
    Results results{json.at("environment").get<Environment>(), json.at("runs").get<std::vector<Run>>()};
    for (const auto& run : results.runs) std::ranges::for_each(run.measurements, require_possible_times);
    return results;
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError(path + ": the results file is damaged: " + cause(error));
  }
}

}  // namespace gpulab
