// JSON as text: the limits on reading it, and its layout in files.
#include "compute/core/json.hpp"
#include "compute/core/memory.hpp"

namespace gpulab {

Json parse_json(std::string_view text) {
  constexpr int deepest = 64;
  constexpr double bytes_a_number = 32;
  constexpr double bytes_a_container = 128;
  // Measured before it is parsed: the library's own hook for this takes time in the square of a list's
  // length.
  int depth = 0;
  double bytes = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (in_string && c == '\\') ++i;
    if (in_string) continue;
    if (c == '[' || c == '{') ++depth;
    if (c == ']' || c == '}') --depth;
    if (depth > deepest) throw std::invalid_argument("values are nested more than 64 deep");
    bytes += c == ',' ? bytes_a_number : c == '[' || c == '{' || c == '"' ? bytes_a_container : 0;
  }
  if (bytes > 1e8 && bytes > available_host_memory()) throw std::bad_alloc();
  return Json::parse(text);
}

std::string json_document(const Json& json) {
  // A line for each sample would double the size, and bury the rest.
  constexpr std::string_view samples = "\"samples\": [";
  std::string text;
  bool in_samples = false;
  for (const char c : dump_json(json, 1)) {
    if (!in_samples || (c != ' ' && c != '\n')) text += c;
    if (c == '[' || c == ']') in_samples = text.ends_with(samples);
  }
  return text + "\n";
}

std::string json_fault(const std::exception& error) {
  const std::string text = error.what();
  return text.starts_with("[json") ? text.substr(text.find("] ") + 2) : text;
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gpulab
