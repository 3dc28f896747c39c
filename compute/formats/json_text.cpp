// JSON as text: the limits on reading it, and its layout in files.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compute/core/memory.hpp"
#include "compute/core/text.hpp"
#include "compute/formats/json.hpp"

namespace gpulab {

namespace {

constexpr std::size_t deepest = 64;
constexpr std::size_t longest_list = 1'000'000;
// The library searches an object's keys one by one.
constexpr std::size_t most_keys = 10'000;
// No large file of ours has under 5 bytes to a value, since a time alone takes more.
constexpr double few_values = 4e6;
constexpr double fewest_bytes_a_value = 5;
constexpr double memory_for_a_number = 32;
constexpr double memory_for_a_container = 128;

/// Refuses, in one quick pass, what would take the library seconds and gigabytes to build. The library's own
/// hook for this takes time in the square of a list's length.
void require_modest(std::string_view text) {
  std::vector<std::size_t> room;  // How many more items each open list or object may have.
  double values = 0;
  double memory = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (in_string && c == '\\') ++i;
    if (in_string) continue;
    if (c == '[' || c == '{') room.push_back(c == '[' ? longest_list : most_keys);
    if ((c == ']' || c == '}') && !room.empty()) room.pop_back();
    if (room.size() > deepest) throw std::invalid_argument("values are nested more than 64 deep");
    if (c == ',' && !room.empty() && --room.back() == 0)
      throw std::invalid_argument("it has a list of over a million values, or an object of over 10,000");
    if (c != ',' && c != '[' && c != '{' && c != '"') continue;
    memory += c == ',' ? memory_for_a_number : memory_for_a_container;
    ++values;
    if (values > few_values && values * fewest_bytes_a_value > static_cast<double>(i))
      throw std::invalid_argument("it has millions of tiny values, which no gpulab file has");
  }
  if (memory > 1e8 && memory > available_host_memory()) throw std::bad_alloc();
}

std::string laid_out(const Json& json, int levels, const std::string& margin) {
  // A line for each sample would double the size, and bury the rest.
  if (levels == 0 || !json.is_structured() || json.empty() || (json.is_array() && json[0].is_number()))
    return dump_json(json);
  std::vector<std::string> lines;
  for (const auto& item : json.items()) {
    lines.push_back(fmt::format("{} {}{}", margin, json.is_object() ? dump_json(item.key()) + ": " : "",
                                laid_out(item.value(), levels - 1, margin + " ")));
  }
  return fmt::format(fmt::runtime(json.is_object() ? "{{{}{}}}" : "[{}{}]"), fmt::join(lines, ","), margin);
}

}  // namespace

Json parse_json(std::string_view text) {
  require_modest(text);
  return Json::parse(text);
}

std::string json_document(const Json& json, int levels) {
  return laid_out(json, levels, "\n") + "\n";
}

std::string json_fault(const std::exception& error) {
  const std::string text = error.what();
  return text.starts_with("[json") ? text.substr(text.find("] ") + 2) : text;
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gpulab
