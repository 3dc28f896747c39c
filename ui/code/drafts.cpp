#include "ui/code/drafts.hpp"

#include <QSettings>

#include "compute/core/results_file.hpp"
#include "ui/text.hpp"

namespace gpulab {
namespace {

constexpr std::size_t most_drafts = 11;

QString draft_key(const std::string& workload) {
  return "kernel_drafts/" + qt(workload);
}

bool write_drafts(const std::string& workload, std::vector<UserKernel> drafts) {
  drafts.resize(std::min(drafts.size(), most_drafts));
  QSettings settings;
  settings.setValue(draft_key(workload),
                    qt(request_json({.workload = workload, .kernels = std::move(drafts)})));
  settings.sync();
  return settings.status() != QSettings::AccessError;
}

}  // namespace

std::vector<UserKernel> drafts_of(const std::string& workload) {
  return parse_request(QSettings().value(draft_key(workload)).toString().toStdString())
      .value_or(Request())
      .kernels;
}

bool keep_draft_of(const std::string& workload, const UserKernel& kernel) {
  std::vector<UserKernel> drafts = drafts_of(workload);
  (drafts.empty() ? drafts.emplace_back() : drafts.front()) = kernel;
  return write_drafts(workload, std::move(drafts));
}

void shelve_draft(const std::string& workload, const UserKernel& kernel) {
  std::vector<UserKernel> drafts = drafts_of(workload);
  std::erase_if(drafts, [&](const UserKernel& other) { return other.source == kernel.source; });
  drafts.insert(drafts.begin(), 2, kernel);
  write_drafts(workload, std::move(drafts));
}

}  // namespace gpulab
