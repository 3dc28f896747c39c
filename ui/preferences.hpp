#pragma once

#include <QByteArray>
#include <QStringList>
#include <optional>

#include "compute/core/request.hpp"
#include "ui/theme.hpp"

namespace gpulab {

/// What the window remembers from one start to the next.
struct Preferences {
  Theme theme = Theme::System;
  QByteArray geometry;
  QByteArray columns;
  QStringList recent_files;
  /// Where a file was last opened or saved. Empty if none was.
  QString last_folder;
  std::optional<Request> last_request;
  std::optional<double> monitor_interval;

  /// Whatever is missing or damaged keeps its default.
  static Preferences load();
  void save() const;

  void add_recent_file(const QString& path);
};

}  // namespace gpulab
