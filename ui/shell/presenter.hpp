#pragma once

#include <QMainWindow>
#include <QShortcut>
#include "ui/shell/workspace.hpp"

#include "compute/client/input_matching.hpp"
#include "compute/client/lessons/lesson_draft.hpp"
#include "compute/client/lessons/lesson_player.hpp"
#include "ui/shell/slide_printer.hpp"

namespace gpulab {

/// Plays lessons in the window, and turns the window into a projector's screen.
class Presenter : public QObject {
 public:
  Presenter(QMainWindow* window, Workspace* workspace, const Models& models);

  void fill_menu(QMenu* menu, const std::function<void(const QStringList&)>& open);
  bool presenting() const { return presenting_->isChecked(); }
  void stop_presenting() { presenting_->setChecked(false); }
  /// What is in view: the page's, or a lesson's own chart.
  Exhibit exhibit() const;

 private:
  void add_step_keys();
  void step_by(int steps);
  void show_lesson_step();
  void show_lesson_view();
  /// Makes the lesson's entry anew, with these results last.
  void keep_in_history(const RecordPtr& results);
  LessonDraft new_draft() const;
  /// Then plays what was saved, from the step that was being edited. `path` is the file to suggest.
  void edit(const LessonDraft& draft, int step, const QString& path);
  /// Offers to copy the inputs first.
  void play_with_inputs(const Lesson& saved, int step, const Copies& lacking);
  void export_slides();

  void play(const Lesson& lesson);
  void present(bool on);

  QMainWindow* window_;
  Workspace* workspace_;
  LessonPlayer& player_;
  Models models_;
  /// The open lesson's results that have been shown, the latest last, and the history's id of their one
  /// entry.
  std::vector<RecordPtr> shown_results_;
  QString entry_id_;
  bool was_in_lesson_ = false;
  bool showing_lesson_ = false;
  /// What to go back to after presenting.
  QByteArray geometry_before_;

  QAction* presenting_ = nullptr;
  std::vector<QShortcut*> step_keys_;
  /// Null but during an export.
  std::unique_ptr<SlidePrinter> printer_;
};

}  // namespace gpulab
