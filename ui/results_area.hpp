#pragma once

#include <QWidget>

#include "ui/analysis/subject.hpp"
#include "ui/models/lab.hpp"

class QComboBox;
class QMenu;
class QPushButton;
class QTabWidget;

namespace gpulab {

class DifferencesPage;
class HeadlinePanel;
class MachinePage;
class MonitorPage;
class Notice;
class RequestForm;
class TimingsPage;

/// The middle of the window: notices, the headline and the tabs. It decides when a preview is worth
/// computing.
class ResultsArea : public QWidget {
  Q_OBJECT

 public:
  enum class Tab { Timings, Differences, Monitor, Machine };

  ResultsArea(Lab& lab, const RequestForm& form);

  void show_record(const RecordPtr& record);
  /// The run or series that is shown, or null.
  const RecordPtr& record() const { return whole_; }
  /// The one run of it whose headline is shown.
  const RecordPtr& part() const { return record_; }
  /// Lets the Save output button open this menu.
  void set_output_menu(QMenu* menu);
  /// Turns to the Differences tab, which keeps them until another run or picture is shown.
  void show_files(const Subject& files);
  void leave_files();
  /// Empty text clears it.
  void show_error(const QString& text);
  void show_tab(Tab tab);
  /// Copies what the current tab shows, and returns its name, or nothing.
  QString copy();

  DifferencesPage& differences() { return *differences_; }
  MachinePage& machine() { return *machine_; }

 private:
  QWidget* make_corner();
  void show_part();
  void preview_form();
  bool on_differences() const;
  void show_headline();
  void follow_active_gpu();
  void on_form_checked(bool live);
  void on_previewed(const RecordPtr& preview, bool partial);
  void refresh_differences();

  Lab& lab_;
  const RequestForm& form_;
  RecordPtr whole_;
  RecordPtr record_;
  /// The Differences tab has yet to catch up with the record, or with the form if there is no record.
  bool differences_stale_ = true;
  bool shows_files_ = false;
  Notice* no_gpu_;
  Notice* error_;
  HeadlinePanel* headline_;
  QTabWidget* tabs_;
  QComboBox* parts_;
  QPushButton* save_output_;
  TimingsPage* timings_;
  DifferencesPage* differences_;
  MonitorPage* monitor_;
  MachinePage* machine_;
  std::string active_gpu_;
};

}  // namespace gpulab
