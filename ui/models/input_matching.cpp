#include "ui/models/input_matching.hpp"

#include <QFileInfo>
#include <set>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

std::string input_stem(const InputFile& file) {
  return QFileInfo(file.path).completeBaseName().toLower().toStdString();
}

std::string name_for_one(const WorkloadInfo& workload, const InputFile& file, const std::string& wanted,
                         const InputFiles& loaded) {
  const TensorInfo* input = find_by(workload.inputs, &TensorInfo::name, wanted);
  if (input == nullptr) input = covering(workload.inputs, input_stem(file));
  if (input == nullptr) input = &workload.inputs.front();
  if (!input->numbered) return input->name;
  if (input->covers(input_stem(file))) return input_stem(file);
  int number = 1;
  while (loaded.contains(input->name + std::to_string(number))) ++number;
  return input->name + std::to_string(number);
}

}  // namespace

InputFiles match_inputs(const WorkloadInfo& workload, const std::vector<InputFile>& files,
                        const std::string& wanted, const InputFiles& loaded) {
  const auto refuse = [](const InputFile& file, const std::string& why) {
    throw InputError(file.path.toStdString() + ": " + why);
  };
  if (workload.inputs.empty()) refuse(files.at(0), "this workload takes no input file");
  if (files.size() == 1) return {{name_for_one(workload, files[0], wanted, loaded), files[0]}};
  const auto example = [](const TensorInfo& input) {
    return input.name + (input.numbered ? "1" : "") + ".npy";
  };
  InputFiles matched;
  for (const auto& file : files) {
    if (covering(workload.inputs, input_stem(file)) == nullptr) {
      refuse(file, "its name does not say which input of " + workload.id +
                       " it is; open it by itself, or use names like " +
                       join(names_of(workload.inputs, example), ", "));
    }
    if (!matched.emplace(input_stem(file), file).second)
      refuse(file, "another of the files is also for " + input_stem(file));
  }
  return matched;
}

bool named_as_inputs(const std::vector<TensorInfo>& inputs, const std::vector<InputFile>& files) {
  std::set<std::string> stems;
  return std::ranges::all_of(files, [&](const InputFile& file) {
    return !file.picture && covering(inputs, input_stem(file)) != nullptr &&
           stems.insert(input_stem(file)).second;
  });
}

InputFiles read_input_files(const std::map<std::string, std::string>& paths) {
  InputFiles files;
  for (const auto& [name, path] : paths) files[name] = read_input_file(QString::fromStdString(path));
  return files;
}

}  // namespace gpulab
