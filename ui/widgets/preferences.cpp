#include "ui/widgets/preferences.hpp"

#include <QDir>
#include <QFileInfo>
#include <QSettings>
#include <algorithm>

#include "compute/formats/results_file.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {

Preferences Preferences::load() {
  const QSettings settings;
  const double interval = settings.value("monitor_interval").toDouble();
  std::vector<OwnLesson> lessons;
  for (const QVariant& saved : settings.value("own_lessons").toList())
    lessons.push_back({saved.toStringList().value(0), saved.toStringList().value(1)});
  return {
      .theme =
          static_cast<Theme>(std::clamp(settings.value("theme").toInt(), 0, static_cast<int>(Theme::Dark))),
      .geometry = settings.value("geometry").toByteArray(),
      .page =
          static_cast<PageId>(std::clamp(settings.value("page", static_cast<int>(PageId::Gallery)).toInt(), 0,
                                         static_cast<int>(PageId::Burn))),
      .recent_files = settings.value("recent_files").toStringList(),
      .own_lessons = lessons,
      .last_folder = settings.value("last_folder").toString(),
      .last_request = parse_request(settings.value("last_request").toString().toStdString()),
      .monitor_interval = interval > 0 ? std::optional(interval) : std::nullopt,
      .remote = {settings.value("remote/host").toString(), settings.value("remote/slurm").toBool(),
                 settings.value("remote/slurm_options", Remote().slurm_options).toString(),
                 settings.value("remote/engine", Remote().engine).toString()}};
}

void Preferences::save() const {
  QSettings settings;
  settings.setValue("theme", static_cast<int>(theme));
  settings.setValue("geometry", geometry);
  settings.setValue("page", static_cast<int>(page));
  settings.setValue("recent_files", recent_files);
  QVariantList lessons;
  for (const auto& [path, title] : own_lessons) lessons.push_back(QStringList{path, title});
  settings.setValue("own_lessons", lessons);
  settings.setValue("last_folder", last_folder);
  settings.setValue("remote/host", remote.host);
  settings.setValue("remote/slurm", remote.slurm);
  settings.setValue("remote/slurm_options", remote.slurm_options);
  settings.setValue("remote/engine", remote.engine);
  if (monitor_interval) settings.setValue("monitor_interval", *monitor_interval);
  if (last_request) settings.setValue("last_request", qt(request_json(*last_request)));
}

void Preferences::add_recent_file(const QString& path) {
  constexpr int most_recent_files = 8;
  const QString absolute = QFileInfo(path).absoluteFilePath();
  last_folder = QFileInfo(absolute).path();
  recent_files.removeAll(absolute);
  recent_files.prepend(absolute);
  recent_files = recent_files.mid(0, most_recent_files);
}

void Preferences::add_own_lesson(const QString& path, const QString& title) {
  constexpr std::size_t most_own_lessons = 40;
  add_recent_file(path);
  std::erase_if(own_lessons, [this](const OwnLesson& one) { return one.path == recent_files[0]; });
  own_lessons.insert(own_lessons.begin(), {recent_files[0], title});
  own_lessons.resize(std::min(own_lessons.size(), most_own_lessons));
  save();  // Otherwise a crash would hide the lesson.
}

QString Preferences::folder() const {
  return last_folder.isEmpty() ? QDir::currentPath() : last_folder;
}

}  // namespace gpulab
