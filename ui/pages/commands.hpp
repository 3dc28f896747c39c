#pragma once

#include <QObject>

namespace gpulab {

/// What a page may ask of the window, apart from who does it.
class Commands : public QObject {
  Q_OBJECT

 signals:
  void compare_files();
  void compare_folders();
  void make_lesson();
  void edit_lesson();
  void export_slides();
  void show_recorded();
  void show_recorded_workload(const std::string& workload);
  void connect_to_engine();
};

}  // namespace gpulab
