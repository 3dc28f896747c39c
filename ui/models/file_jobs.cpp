#include "ui/models/file_jobs.hpp"

#include <QFile>
#include <QFileInfo>

#include "compute/core/files.hpp"
#include "compute/core/npy.hpp"
#include "compute/core/results_file.hpp"
#include "ui/models/background.hpp"

namespace gpulab {
namespace {

struct Opened {
  std::function<void()> use_inputs;
  std::vector<std::pair<QString, Results>> results;
};

std::string local_name(const QString& path) {
  return QFile::encodeName(path).toStdString();
}

}  // namespace

void FileJobs::open(const QStringList& paths, const Use& use) {
  if (paths.isEmpty()) return;
  opening_ = "Opening " +
             (paths.size() == 1 ? QFileInfo(paths[0]).fileName() : QString("%1 files").arg(paths.size()));
  emit activity_changed();
  const auto still_wanted = [this, number = ++latest_open_] {
    if (number != latest_open_) return false;
    stop();
    return true;
  };
  in_background(
      this,
      [paths, use] {
        Opened opened;
        std::vector<InputFile> inputs;
        for (const QString& path : paths) {
          if (!QFileInfo(path).isDir() && looks_like_json(local_name(path))) {
            opened.results.emplace_back(path, read_results(local_name(path)));
          } else {
            inputs.push_back(read_input_file(path));
          }
        }
        if (!inputs.empty()) opened.use_inputs = use(inputs);
        return opened;
      },
      [=, this](const Opened& opened) {
        if (!still_wanted()) return;
        for (const auto& [path, results] : opened.results) emit results_opened(path, results);
        if (opened.use_inputs) opened.use_inputs();
      },
      [=, this](const QString& why) {
        if (still_wanted()) emit failed(why);
      });
}

void FileJobs::stop() {
  ++latest_open_;
  opening_.clear();
  emit activity_changed();
}

void FileJobs::save_results(const QString& path, const RecordPtr& record) {
  save(path, [=] { write_file(local_name(path), {results_json({record->environment, record->runs()})}); });
}

void FileJobs::save_array(const QString& path, const Tensor& tensor) {
  save(path, [=] { write_npy(local_name(path), tensor); });
}

void FileJobs::save(const QString& path, const std::function<void()>& write) {
  const QString text = "Saving " + QFileInfo(path).fileName();
  saving_.push_back(text);
  emit activity_changed();
  const auto end = [this, text] {
    saving_.removeOne(text);
    emit activity_changed();
  };
  in_background(
      this,
      [=] {
        write();
        return path;
      },
      [=, this](const QString& written) {
        end();
        emit saved(written);
      },
      [=, this](const QString& why) {
        end();
        emit failed(why);
      });
}

}  // namespace gpulab
