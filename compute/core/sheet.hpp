#pragma once

#include <string>
#include <vector>

namespace gpulab {

/// A table of text, to be written in any format. No format lets a cell become markup or a formula.
struct Sheet {
  struct Heading {
    std::string title;
    bool numeric = false;
  };

  std::vector<Heading> headings;
  /// A cell for each heading.
  std::vector<std::vector<std::string>> rows{};
};

/// With aligned columns, for a terminal or the clipboard.
std::string sheet_text(const Sheet& sheet);
std::string sheet_csv(const Sheet& sheet);
std::string sheet_markdown(const Sheet& sheet);
/// A <table>, whose numeric cells have the class "number".
std::string sheet_html(const Sheet& sheet);

std::string html_text(const std::string& text);

}  // namespace gpulab
