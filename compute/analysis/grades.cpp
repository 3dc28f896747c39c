#include "compute/analysis/grades.hpp"

#include <fmt/format.h>
#include <filesystem>

#include "compute/core/text.hpp"

namespace gpulab {

namespace {

using std::filesystem::path;

path folder_of(const Submission& one) {
  return path(one.file).parent_path();
}

/// The deepest that holds them all.
path common_folder(const std::vector<Submission>& submissions) {
  path common = submissions.empty() ? path() : folder_of(submissions[0]);
  for (const Submission& one : submissions) {
    const path own = folder_of(one);
    path shared;
    for (const path& part : std::ranges::subrange(common.begin(), std::ranges::mismatch(common, own).in1))
      shared /= part;
    common = shared;
  }
  return common;
}

}  // namespace

Sheet grades_sheet(const std::vector<Submission>& submissions) {
  const path top = common_folder(submissions);
  const bool timed =
      std::ranges::any_of(submissions, [](const Submission& one) { return one.seconds.has_value(); });
  Sheet sheet{{{"student"}, {"file"}, {"verdict"}, {"cases passed"}}};
  if (timed) sheet.headings.push_back({"seconds", true});
  sheet.headings.push_back({"reason"});
  for (const Submission& one : submissions) {
    const bool has_own_folder =
        folder_of(one) != top && std::ranges::count(submissions, folder_of(one), folder_of) == 1;
    const path student = has_own_folder ? folder_of(one) : path(one.file).replace_extension();
    auto& row = sheet.rows.emplace_back(std::vector<std::string>{
        top.empty() ? student : student.lexically_relative(top), one.file, one.passes() ? "pass" : "fail",
        fmt::format("{} of {}", std::ranges::count(one.cases, "", &CaseResult::reason), one.cases.size())});
    if (timed) row.push_back(one.seconds ? format_significant(*one.seconds) : "");
    row.push_back(one.reason);
  }
  return sheet;
}

std::string grades_sentence(const std::vector<Submission>& submissions) {
  const auto passing = std::ranges::count_if(submissions, &Submission::passes);
  return fmt::format("{} of {} {}", passing, format_count(std::ssize(submissions), "submission"),
                     passing == 1 || submissions.size() == 1 ? "passes" : "pass");
}

}  // namespace gpulab
