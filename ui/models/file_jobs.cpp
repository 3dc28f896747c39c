#include "ui/models/file_jobs.hpp"

#include <QFile>
#include <QFileInfo>
#include <variant>

#include "compute/core/files.hpp"
#include "compute/core/results_file.hpp"
#include "ui/models/background.hpp"

namespace gpulab {
namespace {

using Opened = std::variant<InputFile, Results>;

std::string local_name(const QString& path) {
  return QFile::encodeName(path).toStdString();
}

}  // namespace

void FileJobs::open(const QString& path, const std::string& input) {
  opening_ = "Opening " + QFileInfo(path).fileName();
  emit activity_changed();
  const auto still_wanted = [this, number = ++latest_open_] {
    if (number != latest_open_) return false;
    stop();
    return true;
  };
  in_background(
      this,
      [path] {
        return looks_like_json(local_name(path)) ? Opened(read_results(local_name(path)))
                                                 : Opened(read_input_file(path));
      },
      [=, this](const Opened& opened) {
        if (!still_wanted()) return;
        if (const auto* file = std::get_if<InputFile>(&opened)) emit input_opened(*file, input);
        if (const auto* results = std::get_if<Results>(&opened)) emit results_opened(path, *results);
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
  save(path, [=] { write_file(local_name(path), {results_json({record->environment, {record->run()}})}); });
}

void FileJobs::save_picture(const QString& path, const Tensor& image, const PictureExtras& extras) {
  save(path, [=] { write_picture(path, image, extras); });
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
