#include "compute/client/input_matching.hpp"

#include <QDir>
#include <QFileInfo>
#include <filesystem>
#include <set>

#include "compute/core/errors.hpp"
#include "compute/core/lookup.hpp"
#include "compute/core/text.hpp"
#include "compute/diff/batch.hpp"
#include "compute/diff/files/pictures.hpp"
#include "compute/diff/local_files.hpp"
#include "compute/diff/qt_text.hpp"
#include "compute/model/anonymous.hpp"

namespace gpulab {
namespace {

std::string input_stem(const InputFile& file) {
  return QFileInfo(file.path).completeBaseName().toLower().toStdString();
}

/// Where a recorded path may be by now: as it is, below the folder of `origin`, or directly in that.
QStringList places_of(const QString& recorded, const QString& origin) {
  if (origin.isEmpty()) return {recorded};
  const QDir folder = QFileInfo(origin).dir();
  QStringList below;
  QStringList beside;
  for (const QString& path : recorded.split(path_separator)) {
    below.push_back(folder.filePath(path));
    beside.push_back(folder.filePath(QFileInfo(QDir::cleanPath(path)).fileName()));
  }
  QStringList places{recorded, below.join(path_separator), beside.join(path_separator)};
  places.removeDuplicates();
  return places;
}

bool exists(const QString& place) {
  return QFileInfo::exists(place) || QFileInfo::exists(place.section(path_separator, 0, 0));
}

InputFile read_same_input(const Request& request, const std::string& name, const QString& origin) {
  const std::string shown =
      replace_all(anonymous(request).input_files.at(name), std::string(1, path_separator), ", ");
  if (!request.input_hashes.contains(name)) {
    throw InputError(
        fmt::format("this run has no hash of its input {}, as an older gpulab made it, so no file can be "
                    "known to be that input",
                    shown));
  }
  const char* fault = origin.isEmpty() ? "was not found" : "was not found; put it beside this file";
  for (const QString& place : places_of(qt(request.input_files.at(name)), origin)) {
    if (!exists(place)) continue;
    fault = "does not match the hash that the run recorded: the file has changed, or is another of that name";
    try {
      if (InputFile file = read_input_file(place); file.hash == request.input_hashes.at(name)) return file;
    } catch (const InputError&) {
      fault = "cannot be read any more";
    }
  }
  throw InputError(fmt::format("the input {} {}", shown, fault));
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
    throw InputError(fmt::format("{}: {}", file.path, why));
  };
  if (workload.inputs.empty()) refuse(files.at(0), "this workload takes no input file");
  if (files.size() == 1) return {{name_for_one(workload, files[0], wanted, loaded), files[0]}};
  const auto example = [](const TensorInfo& input) {
    return fmt::format("{}{}.npy", input.name, input.numbered ? "1" : "");
  };
  InputFiles matched;
  for (const auto& file : files) {
    if (covering(workload.inputs, input_stem(file)) == nullptr) {
      refuse(file,
             fmt::format(
                 "its name does not say which input of {} it is; open it by itself, or use names like {}",
                 workload.id, join(names_of(workload.inputs, example), ", ")));
    }
    if (!matched.emplace(input_stem(file), file).second)
      refuse(file, "another of the files is also for " + input_stem(file));
  }
  return matched;
}

bool named_as_inputs(const std::vector<TensorInfo>& inputs, const QStringList& paths) {
  std::set<std::string> stems;
  return std::ranges::all_of(paths, [&](const QString& path) {
    const std::string stem = input_stem({path, {}});
    return QFileInfo(path).isFile() && !claims_to_be_a_picture(path) && covering(inputs, stem) != nullptr &&
           stems.insert(stem).second;
  });
}

static bool is_flat(const std::vector<WorkloadInfo>& workloads, const std::string& workload,
                    const std::string& name) {
  const WorkloadInfo* info = find_by(workloads, &WorkloadInfo::id, workload);
  const TensorInfo* input = info != nullptr ? covering(info->inputs, name) : nullptr;
  return input != nullptr && input->flat;
}

Tensors tensors_for(const std::vector<WorkloadInfo>& workloads, const std::string& workload,
                    const InputFiles& files) {
  Tensors tensors;
  for (const auto& [name, file] : files)
    tensors[name] = is_flat(workloads, workload, name) ? own_values(file) : file.tensor;
  return tensors;
}

TensorSpecs specs_for(const std::vector<WorkloadInfo>& workloads, const std::string& workload,
                      const InputFiles& files) {
  TensorSpecs specs;
  for (const auto& [name, file] : files)
    specs[name] = is_flat(workloads, workload, name) ? own_spec(file) : file.tensor.spec();
  return specs;
}

void record_inputs(Request& request, const InputFiles& files) {
  for (const auto& [name, file] : files) {
    request.input_files[name] = file.path.toStdString();
    request.input_hashes[name] = file.hash;
  }
}

InputFiles read_same_inputs(const Request& request, const QString& origin) {
  InputFiles files;
  for (const auto& [name, path] : request.input_files) files[name] = read_same_input(request, name, origin);
  return files;
}

Copies inputs_to_copy(const Request& request, const QString& origin, const QString& destination) {
  Copies copies;
  for (const auto& [name, public_names] : anonymous(request).input_files) {
    const QStringList places = places_of(qt(request.input_files.at(name)), origin);
    const auto found = std::ranges::find_if(places, exists);
    if (found == places.end()) continue;
    const QStringList sources = found->split(path_separator);
    for (int i = 0; const QString& file : qt(public_names).split(path_separator)) {
      const QString target = QFileInfo(destination).dir().filePath(file);
      if (!QFileInfo::exists(target)) copies[target] = sources.value(i);
      ++i;
    }
  }
  return copies;
}

void make_copies(const Copies& copies) {
  for (const auto& [target, source] : copies) {
    std::error_code error;
    std::filesystem::copy(local_name(source), local_name(target), error);
    if (error)
      throw InputError(fmt::format("{} cannot be copied to {}: {}", source, target, error.message()));
  }
}

InputFiles read_lesson_inputs(const Request& request, const QString& lesson_path) {
  InputFiles files;
  for (const auto& [name, path] : request.input_files) {
    if (request.input_hashes.contains(name)) {
      files[name] = read_same_input(request, name, lesson_path);
      continue;
    }
    const QStringList places = places_of(qt(path), lesson_path);
    const auto found = std::ranges::find_if(places, exists);
    files[name] = read_input_file(found != places.end() ? *found : places.front());
  }
  return files;
}

}  // namespace gpulab
