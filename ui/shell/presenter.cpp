#include "ui/shell/presenter.hpp"

#include <QApplication>
#include <QFileInfo>
#include <QMenuBar>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QScreen>
#include <QStatusBar>
#include <ranges>

#include "compute/client/background.hpp"
#include "compute/client/record_text.hpp"
#include "compute/core/errors.hpp"
#include "compute/diff/local_files.hpp"
#include "ui/charts/bar_chart.hpp"
#include "ui/pages/lessons/lesson_editor.hpp"
#include "ui/pages/lessons/lesson_panel.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {
namespace {

// Type is sized for so many lines, so that a lesson looks the same on every projector.
constexpr double lines_on_a_screen = 32;
constexpr int deepest_layout = 8;
constexpr int most_offered_runs = 50;

Copies lacking_inputs(const Lesson& lesson, const QString& origin, const QString& destination) {
  Copies all;
  for (const LessonStep& step : lesson.steps) {
    for (const Request& run : step.runs) all.merge(inputs_to_copy(run, origin, destination));
  }
  return all;
}

}  // namespace

Presenter::Presenter(QMainWindow* window, Workspace* workspace, const Models& models)
    : window_(window), workspace_(workspace), player_(models.player), models_(models) {
  connect(&models.files, &FileJobs::lesson_opened, this, &Presenter::play);
  connect(&models.commands, &Commands::make_lesson, this, [this] { edit(new_draft(), 0, {}); });
  connect(&models.commands, &Commands::edit_lesson, this,
          [this] { edit(LessonDraft(player_.lesson()), player_.index(), player_.lesson().path); });
  connect(&models.commands, &Commands::export_slides, this, &Presenter::export_slides);
  connect(&player_, &LessonPlayer::changed, this, &Presenter::show_lesson_step);
  // Other results must neither stay hidden behind a question, nor stand beneath a lesson's words and stamp.
  const auto step_aside = [this] {
    if (!showing_lesson_) player_.step_aside();
  };
  connect(&models.selection, &Selection::changed, this, [this, step_aside] {
    const RecordPtr record = models_.selection.record();
    if (!workspace_->lesson().wants_page() || !record || record->id != entry_id_) step_aside();
  });
  connect(&models.selection, &Selection::page_wanted, this, step_aside);
  connect(&models.notices, &Notices::failed, this, [this](const QString& why) {
    if (workspace_->stage().isHidden() && !why.isEmpty()) emit models_.notices.told(why);
  });
  add_step_keys();
}

void Presenter::play(const Lesson& lesson) {
  if (!is_resource(lesson.path)) models_.preferences.add_own_lesson(lesson.path, qt(lesson.title));
  emit models_.notices.failed({});
  shown_results_.clear();
  entry_id_.clear();
  workspace_->close_history();
  player_.open(lesson);
}

Exhibit Presenter::exhibit() const {
  if (!workspace_->stage().isHidden()) return workspace_->stage().page().exhibit();
  const RecordPtr record = models_.selection.record();
  if (workspace_->lesson().bars() == nullptr || !record) return {};
  return {{record_name(*record), machine_of(*record)}, {workspace_->lesson().bars()}};
}

void Presenter::fill_menu(QMenu* menu, const std::function<void(const QStringList&)>& open) {
  menu->setObjectName("lessons_menu");
  for (int number = 0; const QString& path : shipped_lessons())
    menu->addAction(QString("%1  ").arg(++number) + qt(shipped_outline(path).title), this,
                    [open, path] { open({path}); });
  menu->addSeparator();
  menu->addAction("&Open a lesson…", this, [this, open] {
    open(ask_for_files(window_, "Open a lesson", models_.preferences.folder(), "gpulab lessons (*.json)"));
  });

  menu->addAction("&Make your own…", &models_.commands, &Commands::make_lesson)->setObjectName("make_lesson");
  QAction* recorded = menu->addAction("Play from &recorded results");
  recorded->setObjectName("play_recorded");
  recorded->setCheckable(true);
  connect(recorded, &QAction::toggled, &player_, &LessonPlayer::set_prefer_recorded);
  menu->addSeparator();
  presenting_ = menu->addAction("&Present");
  presenting_->setShortcut(Qt::Key_F5);
  presenting_->setCheckable(true);
  connect(presenting_, &QAction::toggled, this, &Presenter::present);
}

void Presenter::add_step_keys() {
  // Clickers send the first two. The others have uses of their own unless the window is presenting.
  for (const auto& [key, steps] : {std::pair{Qt::Key_PageDown, 1},
                                   {Qt::Key_PageUp, -1},
                                   {Qt::Key_Right, 1},
                                   {Qt::Key_Left, -1},
                                   {Qt::Key_Down, 1},
                                   {Qt::Key_Up, -1},
                                   {Qt::Key_Space, 1}}) {
    QShortcut* shortcut = step_keys_.emplace_back(new QShortcut(key, window_));
    shortcut->setEnabled(false);
    connect(shortcut, &QShortcut::activated, this, [this, by = steps] { step_by(by); });
  }
}

void Presenter::step_by(int steps) {
  if (player_.is_open()) {
    steps > 0 ? player_.next() : player_.back();
    return;
  }
  const RecordPtr shown = models_.selection.entry();
  const int row = shown ? models_.history.row_of(shown->id) - steps : 0;
  if (const RecordPtr next = models_.history.at(row)) models_.selection.show(next->id);
}

void Presenter::show_lesson_step() {
  for (std::size_t i = 0; i < step_keys_.size(); ++i)
    step_keys_[i]->setEnabled(!printer_ && (presenting_->isChecked() || (i < 2 && player_.is_open())));
  const QScopedValueRollback showing(showing_lesson_, true);
  const bool in_lesson = player_.is_open() && !player_.is_aside();
  if (std::exchange(was_in_lesson_, in_lesson) && !player_.is_open())
    models_.selection.turn_to(PageId::Course);
  workspace_->arrange();
  if (workspace_->lesson().shows_view()) show_lesson_view();
}

void Presenter::keep_in_history(const RecordPtr& results) {
  // An entry is of one machine, so a recording that stands in for a failed run starts another.
  const bool continues =
      !shown_results_.empty() && shown_results_.back()->origin == results->origin &&
      shown_results_.back()->environment.recorded_with == results->environment.recorded_with;
  if (!continues) shown_results_.clear();
  std::erase(shown_results_, results);
  Record entry = *results;
  for (const RecordPtr& earlier : shown_results_ | std::views::reverse) {
    const Series runs = earlier->runs();
    entry.earlier.insert(entry.earlier.begin(), runs.begin(), runs.end());
  }
  shown_results_.push_back(results);
  for (Run& run : entry.earlier) run.name = player_.lesson().title;
  entry.state.run.name = player_.lesson().title;
  const QString before = std::exchange(entry_id_, models_.history.add(std::move(entry)));
  if (continues && before != entry_id_) models_.history.remove(before);
}

void Presenter::show_lesson_view() {
  const RecordPtr record = player_.results();
  const LessonStep& step = player_.step();
  models_.selection.turn_to(PageId::Overview);
  if (shown_results_.empty() || shown_results_.back() != record || !models_.history.find(entry_id_))
    keep_in_history(record);
  models_.selection.show(entry_id_);
  // A step that times nothing would otherwise open on an earlier step's run.
  const int runs = models_.selection.record()->size();
  if (models_.selection.shown()->index < runs - record->size()) models_.selection.show_run(runs - 1);
  if (!workspace_->lesson().wants_page()) return;
  Page* page = *find_by(
      workspace_->stage().pages(), [](const Page* one) { return std::string(page_info(one->id()).key); },
      step.page());
  page->feature(step, find_by(record->run().measurements, &Measurement::variant, step.variant));
  models_.selection.turn_to(page->id());
}

LessonDraft Presenter::new_draft() const {
  LessonDraft draft(Lesson{"My lesson", {}});
  std::vector<RecordPtr> marked = models_.selection.marked();
  std::ranges::sort(marked, {}, [](const RecordPtr& record) { return record->id; });
  for (const RecordPtr& record : marked) {
    if (const std::vector<RecordPtr> parts = LessonDraft::parts_of(record); parts.size() == 1)
      draft.steps.push_back(LessonDraft::step_about(parts[0]));
  }
  if (draft.steps.empty()) draft.steps.push_back({{.text = {}, .view = "text"}});
  return draft;
}

void Presenter::edit(const LessonDraft& draft, int step, const QString& path) {
  std::vector<RecordPtr> history;
  for (int row = 0; row < std::min(models_.history.rowCount(), most_offered_runs); ++row)
    history.push_back(models_.history.at(row));

  LessonEditor editor(draft, step, history, models_.client, window_);
  while (editor.exec() == QDialog::Accepted) {
    static const QRegularExpression unfit(R"([^\p{L}\p{N}]+)");
    const QString name = qt(editor.title()).toLower().split(unfit, Qt::SkipEmptyParts).join('-').left(60);
    const QString named_after_title =
        qt_format("{}/{}.json", models_.preferences.folder(), name.isEmpty() ? "lesson" : name);
    const QString chosen = ask_for_new_file(window_, "Save the lesson",
                                            path.isEmpty() || is_resource(path) ? named_after_title : path,
                                            "gpulab lessons (*.json)");
    if (chosen.isEmpty()) continue;
    try {
      // Here and now, so that the editor still has the words if the disk refuses.
      const std::string json = lesson_json(editor.lesson());
      const Lesson saved = parse_lesson(json, chosen);
      write_bytes(chosen, json);
      play_with_inputs(saved, editor.current(), lacking_inputs(editor.lesson(), path, chosen));
      return;
    } catch (const InputError& error) {
      show_text(window_, "The lesson was not saved", error.what());
    }
  }
}

void Presenter::play_with_inputs(const Lesson& saved, int step, const Copies& lacking) {
  const auto start = [=, this](bool /*copied*/) {
    play(saved);
    player_.turn_to(step);
  };
  QStringList sources;
  for (const auto& [target, source] : lacking) sources << source;
  if (lacking.empty() ||
      !confirm(window_,
               qt_format("The lesson is saved. To run live it needs {} in its own folder; "
                         "otherwise it shows its recording. Copy {} there?",
                         sources.size() == 1 ? QFileInfo(sources[0]).fileName()
                                             : qt_format("{} input files", sources.size()),
                         sources.size() == 1 ? "it" : "them"),
               "Copy", sources.size() == 1 ? QString() : sources.join('\n'), "Do not copy")) {
    start(false);
    return;
  }
  const auto copy = [lacking] {
    make_copies(lacking);
    return true;
  };
  in_background(this, copy, start, [=, this](const QString& why) {
    start(false);
    emit models_.notices.failed(why + ".");
  });
}

void Presenter::export_slides() {
  const QString name = QFileInfo(player_.lesson().path).completeBaseName();
  const QString path = ask_for_new_file(
      window_, "Save the slides", qt_format("{}/{}.pdf", models_.preferences.folder(), name), "PDF (*.pdf)");
  if (path.isEmpty()) return;
  const int place = player_.index();
  apply_theme(Theme::Light);
  presenting_->setChecked(true);
  workspace_->lesson().set_printing(true);
  printer_ = std::make_unique<SlidePrinter>(*workspace_, player_);
  show_lesson_step();
  connect(
      printer_.get(), &SlidePrinter::printed, this,
      [=, this](const QByteArray& pdf) {
        stop_presenting();
        player_.turn_to(place);
        models_.files.save(path, [=] { write_bytes(path, pdf.toStdString()); });
      },
      Qt::QueuedConnection);
  connect(
      printer_.get(), &SlidePrinter::failed, this,
      [this](const QString& why) {
        stop_presenting();
        emit models_.notices.failed("The slides were not saved. " + why);
      },
      Qt::QueuedConnection);
}

void Presenter::present(bool on) {
  if (!on && printer_) {
    printer_.reset();
    workspace_->lesson().set_printing(false);
    apply_theme(models_.preferences.theme);
  }
  if (on) geometry_before_ = window_->saveGeometry();
  window_->menuBar()->setVisible(!on);
  window_->statusBar()->setVisible(!on);
  workspace_->set_presenting(on);
  set_zoom(on ? std::max(1.0, window_->screen()->size().height() /
                                  (lines_on_a_screen * window_->fontMetrics().height()))
              : 1);
  if (on) {
    window_->setGeometry(window_->screen()->geometry());  // For a display without a window manager.
    window_->showFullScreen();
  } else {
    window_->showNormal();
  }
  show_lesson_step();
  if (on) return;
  // Each round lets one more level of layouts give up its size for the large type.
  for (int round = 0; round < deepest_layout; ++round)
    QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
  window_->restoreGeometry(geometry_before_);
}

}  // namespace gpulab
