#include "compute/backends/nvrtc/source_text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include <span>

#include "compute/backends/nvrtc/standard_headers.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/lookup.hpp"
#include "compute/core/text.hpp"

namespace gpulab::nvrtc {
namespace {

using Words = std::vector<std::string_view>;

bool is_in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Names, numbers and single marks.
Words words_of(std::string_view code) {
  Words words;
  for (std::size_t i = 0; i < code.size();) {
    std::size_t end = i + 1;
    while (is_in_word(code[i]) && end < code.size() && is_in_word(code[end])) ++end;
    if (std::isspace(static_cast<unsigned char>(code[i])) == 0) words.push_back(code.substr(i, end - i));
    i = end;
  }
  return words;
}

int line_at(std::string_view text, std::size_t at) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
}

/// `words[at]` opens a bracket. Returns where it closes, or the last word's place.
std::size_t closing(const Words& words, std::size_t at, std::string_view close) {
  const std::string_view open = words[at];
  for (int depth = 0; at + 1 < words.size(); ++at) {
    depth += words[at] == open ? 1 : words[at] == close ? -1 : 0;
    if (depth == 0) break;
  }
  return at;
}

struct Declared {
  std::string name;
  std::string spaces;
  std::span<const std::string_view> template_parameters;

  std::string whole() const { return spaces + name; }
};

std::vector<Declared> kernels_in(const Words& words) {
  std::vector<Declared> kernels;
  std::vector<std::string> scopes;
  std::string opening;
  std::span<const std::string_view> parameters;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i] == "namespace") {
      for (; i + 1 < words.size() && words[i + 1] != "{" && words[i + 1] != ";"; ++i) opening += words[i + 1];
    } else if (words[i] == "template" && words[i + 1] == "<") {
      const std::size_t end = closing(words, i + 1, ">");
      parameters = std::span(words).subspan(i + 1, end - i).subspan(1);
      i = end;
    } else if (words[i] == "__global__") {
      while (i + 2 < words.size() && (words[i + 1] != "(" || words[i].ends_with("__")))
        i = words[i + 1] == "(" ? closing(words, i + 1, ")") : i + 1;
      const Declared kernel{std::string(words[i]), join(scopes, ""), parameters};
      if (find_by(kernels, &Declared::whole, kernel.whole()) == nullptr) kernels.push_back(kernel);
    } else if (words[i] == "{" || words[i] == "}" || words[i] == ";") {
      if (words[i] == "{") scopes.push_back(opening.empty() ? "" : opening + "::");
      if (words[i] == "}" && !scopes.empty()) scopes.pop_back();
      opening.clear();
      parameters = {};
    }
  }
  return kernels;
}

/// The first type is the data's, and any other is taken for an index.
std::string template_arguments(const Declared& kernel) {
  std::vector<std::string> arguments;
  const auto words = kernel.template_parameters;
  for (auto start = words.begin(); start < words.end();) {
    const auto end = std::find(start, words.end() - 1, ",");
    const bool is_type = *start == "class" || *start == "typename";
    if (std::find(start, end, "=") != end && !(is_type && arguments.empty())) break;
    if (!is_type) {
      throw InputError(
          fmt::format("{} is a template with a value that has no default; give it one, or end the file with "
                      "a line such as "
                      "'// gpulab: entry={}<{}32>'",
                      kernel.name, kernel.whole(), arguments.empty() ? "" : join(arguments, ",") + ","));
    }
    arguments.emplace_back(arguments.empty() ? "T" : "int64_t");
    start = end + 1;
  }
  return words.empty() ? "" : fmt::format("<{}>", join(arguments, ","));
}

bool is_library_header(const std::string& name) {
  const bool plain =
      std::ranges::all_of(name, [](char c) { return is_in_word(c) || c == '/' || c == '.'; }) &&
      name.find("..") == std::string::npos;
  const auto under = [&](const char* start) { return name.starts_with(start); };
  return standard_headers().contains(name) ||
         (plain && std::ranges::any_of(std::array{"cuda_fp16.h", "cuda_bf16.h", "math_constants.h", "mma.h",
                                                  "cuda/", "cooperative_groups", "cub/block/", "cub/warp/"},
                                       under));
}

}  // namespace

std::string with_plain_spaces(std::string source) {
  for (const char* space : {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u202F", "\u3000"})
    source = replace_all(source, space, " ");
  for (const char* nothing : {"\u200B", "\uFEFF"}) source = replace_all(source, nothing, "");
  return source;
}

std::string code_only(const std::string& source) {
  std::string code = source;
  for (std::size_t i = 0; i < code.size(); ++i) {
    std::size_t end = i;
    if (code.compare(i, 2, "//") == 0) {
      end = code.find('\n', i);
    } else if (code.compare(i, 2, "/*") == 0) {
      end = std::min(code.find("*/", i + 2), code.size()) + 2;
    } else if (code[i] == '"' || (code[i] == '\'' && (i == 0 || !is_in_word(code[i - 1])))) {
      for (end = i + 1; end < code.size() && code[end] != code[i] && code[end] != '\n'; ++end)
        end += code[end] == '\\' ? 1 : 0;
      ++end;
    }
    if (end == i) continue;
    for (; i < std::min(end, code.size()); ++i) code[i] = code[i] == '\n' ? '\n' : ' ';
    --i;
  }
  return code;
}

std::string find_entry(const std::string& code) {
  const Words words = words_of(code);
  const std::vector<Declared> kernels = kernels_in(words);
  const Declared* chosen = kernels.size() == 1 ? kernels.data() : find_by(kernels, &Declared::name, "kernel");
  if (chosen != nullptr) return chosen->whole() + template_arguments(*chosen);
  if (kernels.empty()) return "kernel";  // A macro or a header may define it.
  throw InputError(fmt::format(
      "the file has several kernels ({}); call one 'kernel', or end the file with '// gpulab: entry={}'",
      join(names_of(kernels, &Declared::whole), ", "), kernels.back().whole()));
}

Diagnostic hidden_cause(const std::string& code) {
  const auto odd = std::ranges::find_if(code, [](char c) { return static_cast<unsigned char>(c) > 127; });
  if (odd != code.end()) {
    const auto end =
        std::find_if(odd + 1, code.end(), [](char c) { return (static_cast<unsigned char>(c) >> 6U) != 2; });
    return {line_at(code, odd - code.begin()), true,
            fmt::format("'{}' is not ASCII, as happens in code that is copied from a page; type it again",
                        std::string(odd, end))};
  }
  const Words words = words_of(code);
  const auto line_of = [&](std::string_view word) { return line_at(code, word.data() - code.data()); };
  Words open;
  for (const std::string_view word : words) {
    const bool is_main = word == "main" && open.empty();
    if (is_main || word == "cudaMalloc" || word == "cudaMemcpy" ||
        code.compare(word.data() - code.data(), 3, "<<<") == 0) {
      return {line_of(word), true,
              fmt::format(
                  "this is host code{}. The lab allocates, copies and launches for you: delete it, and keep "
                  "the __global__ and __device__ functions",
                  is_main ? ", a main()" : "")};
    }
    if (word == "{") open.push_back(word);
    if (word == "}" && !open.empty()) open.pop_back();
  }
  if (!open.empty()) return {line_of(open.back()), true, "this '{' is never closed"};
  return {};
}

std::map<std::string, std::string> shared_arrays(const std::string& code) {
  const Words words = words_of(code);
  std::map<std::string_view, std::string_view> constants;
  std::map<std::string, std::string> arrays;
  bool in_shared = false;
  for (std::size_t i = 1; i + 2 < words.size(); ++i) {
    const std::string_view value = words[i - 1] == "define" ? words[i + 1]
                                   : words[i + 1] == "="    ? words[i + 2]
                                                            : " ";
    if (std::isdigit(static_cast<unsigned char>(value[0])) != 0) constants[words[i]] = value;
    in_shared = words[i] == "__shared__" || (in_shared && words[i] != ";");
    const std::string name(words[i]);
    std::vector<std::string> sides;
    while (in_shared && i + 2 < words.size() && words[i + 1] == "[") {
      std::string& side = sides.emplace_back();
      const std::size_t end = closing(words, i + 1, "]");
      for (i += 2; i < end; ++i) side += constants.contains(words[i]) ? constants.at(words[i]) : words[i];
    }
    if (sides.size() > 1) arrays[name] = join(sides, ",");
  }
  return arrays;
}

int foreign_include(const std::string& source) {
  // Comments are searched too, so that no trick with quotes can pass a directive off as one.
  std::string text;
  std::vector<int> lines;
  for (int line = 0; const std::string& part : split(source, "\n")) {
    const bool goes_on = part.ends_with('\\');
    text += goes_on ? part.substr(0, part.size() - 1) : part + "\n";
    lines.resize(text.size(), ++line);
  }
  const Words words = words_of(text);
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::size_t at = words[i].data() - text.data();
    if (words[i].starts_with("__has_include") || words[i].starts_with("__has_embed")) return lines[at];
    const bool reads =
        words[i] == "include" || words[i] == "include_next" || words[i] == "import" || words[i] == "embed";
    const bool after_comment = i > 1 && words[i - 2] == "*" && words[i - 1] == "/";
    const bool after_hash = words[i - 1] == "#" || (i > 1 && words[i - 2] == "%" && words[i - 1] == ":");
    if (!reads || !(after_hash || after_comment)) continue;
    const std::vector<std::string> parts = split(text.substr(at, text.find('\n', at) - at), "<>\"");
    if (parts.size() < 3 || parts[0] != "include" || !is_library_header(parts[1])) return lines[at];
  }
  return 0;
}

}  // namespace gpulab::nvrtc
