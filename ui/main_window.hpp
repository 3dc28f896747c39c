#pragma once

#include <QMainWindow>

#include "ui/inspector/exports.hpp"
#include "ui/models/file_jobs.hpp"
#include "ui/models/lab.hpp"
#include "ui/models/output_saver.hpp"
#include "ui/preferences.hpp"

class QMenu;
class QSplitter;

namespace gpulab {

class ActivityBar;
class HistoryPanel;
class RequestForm;
class ResultsArea;

/// Lays the panels out and connects them. It knows no workload by name.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(const QStringList& engine_command);
  ~MainWindow() override;

  /// Results files are shown. Two pictures, folders or arrays are compared, unless they are named as inputs
  /// or `input` asked for them. More pictures make a batch, and anything else becomes an input.
  void open(const QStringList& paths, const std::string& input = {});

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void connect_lab();
  void connect_files();
  void on_form_built();
  void run();
  void stop();
  void use_inputs(const std::vector<InputFile>& files, const std::string& input);
  void compare_files(const Subject& subject, const std::vector<InputFile>& files);
  void tell(const QString& text);
  void refresh_activity();

  // In main_window_menus.cpp.
  void add_file_menu();
  void add_run_menu();
  void add_view_menu();
  void add_help_menu();
  void ask_to_open(const std::string& input);
  void ask_to_save_results();
  void ask_to_compare();
  void ask_for_side();
  void ask_to_save_picture();
  void ask_to_export(const Export& chosen);
  void list_outputs(QMenu& menu);
  void ask_to_save_output(const RecordPtr& record, const Measurement& measurement, const std::string& output);
  QString last_folder() const;

  Preferences preferences_;
  Lab lab_;
  FileJobs files_;
  OutputSaver outputs_{lab_, files_};
  /// Files that were read before the engine had said which inputs there are.
  std::vector<InputFile> early_inputs_;

  RequestForm* form_;
  ResultsArea* results_;
  HistoryPanel* history_;
  QSplitter* columns_;
  ActivityBar* activity_;
};

}  // namespace gpulab
