#pragma once

#include <QObject>
#include <functional>

#include "ui/models/record.hpp"

namespace gpulab {

/// Reads and writes files off the UI thread.
class FileJobs : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  /// Results files, pictures or arrays, going by their content. `input` is handed back with the latter two.
  /// If one cannot be read, none is opened.
  void open(const QStringList& paths, const std::string& input = {});
  void save_array(const QString& path, const Tensor& tensor);
  void save_results(const QString& path, const RecordPtr& record);
  void save_picture(const QString& path, const Tensor& image, const PictureExtras& extras);
  /// Drops the file being read. A write is left to finish, so that no file is half written.
  void stop();

  /// What is under way. Empty if nothing is.
  QString activity() const { return opening_.isEmpty() ? saving_.value(0) : opening_; }

 signals:
  void activity_changed();
  void inputs_opened(const std::vector<gpulab::InputFile>& files, const std::string& input);
  void results_opened(const QString& path, const gpulab::Results& results);
  void saved(const QString& path);
  void failed(const QString& why);

 private:
  void save(const QString& path, const std::function<void()>& write);

  QString opening_;
  QStringList saving_;
  /// Only the file asked for last may arrive.
  int latest_open_ = 0;
};

}  // namespace gpulab
