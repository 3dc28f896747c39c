#pragma once

#include <QByteArray>
#include <QStringList>
#include <optional>
#include "compute/client/selection.hpp"

#include "compute/client/remote.hpp"
#include "compute/model/request.hpp"
#include "ui/theme/theme.hpp"

namespace gpulab {

struct OwnLesson {
  QString path;
  QString title;
};

/// What the window remembers from one start to the next.
struct Preferences {
  Theme theme = Theme::System;
  QByteArray geometry;
  /// The page that was on show.
  PageId page = PageId::Gallery;
  QStringList recent_files;
  /// Those that were saved or opened, the latest first.
  std::vector<OwnLesson> own_lessons;
  /// Where a file was last opened or saved. Empty if none was.
  QString last_folder;
  std::optional<Request> last_request;
  std::optional<double> monitor_interval;
  /// Only to fill the dialog in: the window never connects by itself.
  Remote remote;

  /// Whatever is missing or damaged keeps its default.
  static Preferences load();
  void save() const;

  void add_recent_file(const QString& path);
  /// It is a recent file too.
  void add_own_lesson(const QString& path, const QString& title);
  /// Where a file dialog starts.
  QString folder() const;
};

}  // namespace gpulab
