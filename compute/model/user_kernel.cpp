#include "compute/model/user_kernel.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <functional>

#include "compute/core/errors.hpp"
#include "compute/core/parameter.hpp"
#include "compute/core/text.hpp"
#include "compute/core/typed_values.hpp"
#include "compute/model/problem_file.hpp"

namespace gpulab {
namespace {

constexpr std::size_t longest_name = 32;
constexpr std::size_t most_headers = 32;

bool fits_a_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
}

Dimensions parse_dimensions(const char* key, const std::string& text, const Dimensions& limits) {
  const Parameter parameter{.key = key, .kind = Parameter::Kind::Sizes, .help = {}, .default_text = "256"};
  const Shape sizes = std::get<Shape>(parameter.parse(bare_sides(text)));
  if (sizes.size() > limits.size())
    throw InputError(
        fmt::format("{}: '{}' has over three sides; write it like 256 or 16x16", parameter.key, text), key);
  Dimensions dimensions{1, 1, 1};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] > limits.at(i)) {
      throw InputError(fmt::format("{}: {} is too large along {}; use at most {}", parameter.key,
                                   format_count(sizes[i]), "xyz"[i], format_count(limits.at(i))),
                       key);
    }
    dimensions.at(i) = static_cast<unsigned>(sizes[i]);
  }
  return dimensions;
}

/// With plain line ends, and without a byte order mark.
std::string source_text(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\0') != std::string::npos) throw InputError("it is not plain text; save it as UTF-8");
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

/// The names in lines such as `#include "helper.cuh"`, or in a macro that an include may use.
std::vector<std::string> quoted_includes(const std::string& source) {
  std::vector<std::string> names;
  for (const std::string& line : split(source, "\n")) {
    if (!line.starts_with('#')) continue;
    const std::vector<std::string> parts = split(line.substr(1), "\"");
    if (parts.size() > 2 && (parts[0] == "include" || parts[0].starts_with("define")))
      names.push_back(parts[1]);
  }
  return names;
}

/// Takes the last line of them out of `text`, unless that would renumber others.
void take_settings(KernelFile& file, std::string& text) {
  apply_settings(file, text);
  const auto start = ("\n" + text).rfind("\n" + std::string(settings_mark));
  if (start == std::string::npos) return;
  const auto end = std::min(text.find('\n', start), text.size());
  if (trim(text.substr(end)).empty() && !is_problem_file(text)) text.erase(start);
}

}  // namespace

static void apply_setting(KernelFile& file, const std::string& word) {
  const auto equals = word.find('=');
  const std::string key = word.substr(0, equals);
  const std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
  UserKernel& kernel = file.kernel;
  const std::map<std::string, std::string*> texts{{"workload", &file.workload}, {"block", &kernel.block},
                                                  {"grid", &kernel.grid},       {"shared", &kernel.shared},
                                                  {"entry", &kernel.entry},     {"target", &kernel.target}};
  if (texts.contains(key)) {
    *texts.at(key) = value;
    file.has_launch = file.has_launch || key == "block" || key == "grid";
  } else if ((key == "fma" || key == "fast-math") && (value == "on" || value == "off")) {
    (key == "fma" ? kernel.fma : kernel.fast_math) = value == "on";
  } else {
    throw InputError(
        fmt::format("'{}' is not a setting; use workload=NAME, block=N, grid=N, shared=BYTES, entry=NAME, "
                    "target=8.0, fma=on or off, fast-math=on or off",
                    word));
  }
}

static std::vector<std::string> setting_words(std::string_view line) {
  constexpr std::string_view joining = "=,+-*/([<";
  std::vector<std::string> words;
  for (const std::string& part : split(line, " \t")) {
    if (part.empty()) continue;
    const bool goes_on = !words.empty() && (joining.find(words.back().back()) != std::string::npos ||
                                            part.find_first_of("=,+-*/)[]>") == 0);
    (goes_on ? words.back() : words.emplace_back()) += part;
  }
  return words;
}

std::vector<std::vector<std::string>> settings_lines(const std::string& text) {
  std::vector<std::vector<std::string>> lines;
  for (const std::string& line : split(text, "\n")) {
    if (line.starts_with(settings_mark)) lines.push_back(setting_words(line.substr(settings_mark.size())));
  }
  std::erase(lines, std::vector<std::string>());
  return lines;
}

void apply_settings(KernelFile& file, const std::string& text) {
  for (const std::vector<std::string>& words : settings_lines(text)) {
    if (is_problem_directive(words[0])) continue;
    for (const std::string& word : words) apply_setting(file, word);
  }
}

std::string cuda_type(DType dtype) {
  static const std::map<DType, std::string> types{
      {DType::UInt8, "uint8_t"},          {DType::Int32, "int"},     {DType::Int64, "int64_t"},
      {DType::BFloat16, "__nv_bfloat16"}, {DType::Float32, "float"}, {DType::Float64, "double"}};
  if (!types.contains(dtype))
    throw InputError(fmt::format(
        "a kernel takes no {}; use uint8, int32, int64, bfloat16, float32 or float64", to_string(dtype)));
  return types.at(dtype);
}

std::string bare_sides(const std::string& sides) {
  const std::string text = trim(trim(sides).substr(trim(sides).starts_with("dim3") ? 4 : 0));
  if (!text.starts_with('(') || !text.ends_with(')')) return sides;
  // In "(m+1)/2,(n+1)" the first bracket closes before the end.
  int depth = 0;
  for (const char c : text.substr(0, text.size() - 1)) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth == 0) return sides;
  }
  return text.substr(1, text.size() - 2);
}

bool is_formula(const std::string& typed) {
  const std::string sides = bare_sides(typed);
  const auto starts_a_name = [](const std::string& part) {
    return !part.empty() && std::isalpha(static_cast<unsigned char>(part[0])) != 0;
  };
  return plain_name(sides) != automatic_grid && (sides.find_first_of("(/") != std::string::npos ||
                                                 std::ranges::any_of(split(sides, ",+-*"), starts_a_name));
}

int target_of(const UserKernel& kernel) {
  const std::string digits = replace_all(replace_all(kernel.target, "sm_", ""), ".", "");
  if (digits.empty()) return 0;
  if (digits.size() < 2 || digits.size() > 3 || digits.find_first_not_of("0123456789") != std::string::npos)
    throw InputError(fmt::format("target: '{}' is no compute capability; write it like 8.0", kernel.target),
                     "target");
  return std::stoi(digits);
}

std::string whole_code(const UserKernel& kernel) {
  std::string code = kernel.source;
  for (const auto& [name, text] : kernel.headers) code += fmt::format("\n// The header {}:\n{}", name, text);
  return code;
}

std::optional<Dimensions> block_of(const UserKernel& kernel) {
  if (is_formula(kernel.block)) return std::nullopt;
  const Dimensions block = parse_dimensions("block", kernel.block, {1024, 1024, 64});
  if (volume(block) > 1024) {
    throw InputError(fmt::format("block: {} is {}; use at most 1,024", kernel.block,
                                 format_count(volume(block), "thread")),
                     "block");
  }
  return block;
}

std::optional<Dimensions> grid_of(const UserKernel& kernel) {
  if (plain_name(kernel.grid) == automatic_grid || is_formula(kernel.grid)) return std::nullopt;
  return parse_dimensions("grid", kernel.grid, {0x7FFFFFFF, 65535, 65535});
}

void check_kernel(const UserKernel& kernel) {
  if (kernel.name.empty() || kernel.name.size() > longest_name ||
      !std::ranges::all_of(kernel.name, fits_a_name))
    throw InputError("name: a kernel's name has 1 to 32 letters, digits, '-' and '_'", "name");
  if (kernel.source.size() > largest_kernel_bytes)
    throw InputError("the kernel is larger than " + format_bytes(largest_kernel_bytes));
  block_of(kernel);
  grid_of(kernel);
  target_of(kernel);
}

KernelFile parse_kernel_file(std::string text, const std::string& path) try {
  text = source_text(std::move(text));
  KernelFile file{{std::filesystem::path(path).stem().string().substr(0, longest_name)}};
  std::ranges::replace_if(file.kernel.name, std::not_fn(fits_a_name), '-');
  take_settings(file, text);
  if (trim(text).empty()) throw InputError("it has no code");
  file.kernel.source = std::move(text);
  check_kernel(file.kernel);
  return file;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", path, error.what()));
}

KernelFile read_kernel_file(const std::string& path) {
  KernelFile file = parse_kernel_file(read_text_file(path, largest_kernel_bytes), path);
  file.folder = std::filesystem::absolute(path).parent_path();
  read_headers(file);
  return file;
}

void read_headers(KernelFile& file) {
  auto& headers = file.kernel.headers = {};
  file.guard = {};
  std::vector<std::pair<std::string, std::filesystem::path>> unread{{file.kernel.source, file.folder}};
  while (!unread.empty()) {
    const auto [including, beside] = unread.back();
    unread.pop_back();
    for (const std::string& name : quoted_includes(including)) {
      const std::filesystem::path path = beside / name;
      if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) continue;
      const std::string text = source_text(read_text_file(path, largest_kernel_bytes));
      const auto [known, is_new] = headers.emplace(name, text);
      if (known->second != text)
        throw InputError(fmt::format("two different headers are included as \"{}\"; rename one", name));
      if (headers.size() > most_headers) throw InputError("the kernel includes over 32 headers of its own");
      if (is_new) unread.emplace_back(text, path.parent_path());
      file.guard.add(path);
    }
  }
}

std::string kernel_file_text(const KernelFile& file) {
  const UserKernel& kernel = file.kernel;
  std::string line(settings_mark);
  for (const auto& [key, value] : {std::pair{"workload", file.workload},
                                   {"block", kernel.block},
                                   {"grid", kernel.grid},
                                   {"shared", kernel.shared},
                                   {"entry", kernel.entry},
                                   {"target", kernel.target},
                                   {"fma", kernel.fma ? "on" : "off"},
                                   {"fast-math", kernel.fast_math ? "on" : "off"}}) {
    if (!value.empty()) line += fmt::format(" {}={}", key, replace_all(value, " ", ""));
  }
  return fmt::format("{}{}{}\n", kernel.source, kernel.source.ends_with('\n') ? "" : "\n", line);
}

std::vector<std::string> starter_names(const Sources& sources, const std::string& workload) {
  std::vector<std::string> names;
  for (const auto& [path, text] : sources) {
    // A step with a signature of its own is not called as a user's kernel is.
    if (path.starts_with(kernel_folder(workload)) && path.ends_with(".cu") &&
        text.find("using Signature") == std::string::npos)
      names.push_back(std::filesystem::path(path).stem().string());
  }
  return names;
}

UserKernel starter(const Sources& sources, const std::string& workload, const std::string& name) {
  const auto found = sources.find(fmt::format("{}{}.cu", kernel_folder(workload), name));
  if (found == sources.end()) {
    throw InputError(fmt::format("{} has no starter '{}'; use one of {}", workload, name,
                                 join(starter_names(sources, workload), ", ")));
  }
  UserKernel kernel = parse_kernel_file(found->second, found->first).kernel;
  kernel.trusted = true;
  return kernel;
}

std::string Compilation::first_error() const {
  const auto error = std::ranges::find_if(diagnostics, &Diagnostic::is_error);
  if (error == diagnostics.end()) return {};
  return (error->line > 0 ? fmt::format("line {}: ", error->line) : "") + error->text;
}

}  // namespace gpulab
