#include "ui/shell/opener.hpp"

#include <QFileDialog>

#include "compute/client/input_matching.hpp"
#include "compute/client/recorded.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/lookup.hpp"
#include "compute/diff/batch.hpp"
#include "compute/model/presets.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {

Opener::Opener(QWidget* window, const Models& models) : window_(window), models_(models) {
  connect(&models.files, &FileJobs::results_opened, this, [this](const std::vector<Record>& records) {
    const QStringList ids = keep(records);
    if (ids.size() == 2) models_.selection.compare(ids[0], ids[1]);
  });
  connect(&models.commands, &Commands::compare_files, this, &Opener::ask_to_compare);
  connect(&models.commands, &Commands::compare_folders, this, &Opener::ask_to_compare_folders);
  connect(&models.commands, &Commands::show_recorded, this,
          [this] { show_recorded(recorded_files().at(0).card); });
  connect(&models.commands, &Commands::show_recorded_workload, this, [this](const std::string& workload) {
    const std::vector<RecordedFile> files = recorded_files();
    const RecordedFile* sweep = find_by(files, &RecordedFile::subject, qt("sweep " + workload));
    open({(sweep != nullptr ? *sweep : files.at(0)).path});
  });
  connect(&models.draft, &Draft::checked, this, [this] {
    if (!early_inputs_.empty()) use_inputs(std::exchange(early_inputs_, {}), {});
  });
}

void Opener::open(const QStringList& paths, const std::string& input) {
  const auto is_light = [](const QString& path) { return path.endsWith(".json") || path.endsWith(".cu"); };
  if (models_.queue.timing() && !std::ranges::all_of(paths, is_light)) {
    emit models_.notices.told(
        "It will open when the run is over, so that reading it does not disturb the timing.");
    models_.queue.when_quiet(this, [=, this] { open(paths, input); });
    return;
  }
  const auto inputs =
      models_.draft.workload() != nullptr ? models_.draft.workload()->inputs : std::vector<TensorInfo>();
  if (paths.size() == 2 && input.empty() && !named_as_inputs(inputs, paths) && compare_files(paths)) return;
  models_.files.open(paths, [=, this](std::vector<InputFile> files) -> std::function<void()> {
    if (files.size() > 1 && std::ranges::all_of(files, &InputFile::picture)) files = {batch_of(files)};
    return [=, this] { use_inputs(files, input); };
  });
}

bool Opener::compare_files(const QStringList& paths) try {
  if (std::ranges::any_of(paths, holds_json)) return false;
  emit models_.notices.failed({});
  models_.selection.compare_files(paths[0], paths[1]);
  for (const QString& path : paths) models_.preferences.add_recent_file(QFileInfo(path).absoluteFilePath());
  return true;
} catch (const InputError& error) {
  emit models_.notices.failed(error.what());
  return true;
}

void Opener::use_inputs(const std::vector<InputFile>& files, const std::string& input) {
  if (models_.draft.workload() == nullptr) {
    early_inputs_ = files;
    return;
  }
  Draft& draft = models_.draft;
  const auto for_pictures = std::ranges::find_if(models_.client.workloads(), has_pictures);
  const bool is_a_picture = input.empty() && files.size() == 1 && files[0].picture;
  if (is_a_picture && std::ranges::none_of(draft.workload()->inputs, &TensorInfo::picture) &&
      for_pictures != models_.client.workloads().end())
    draft.turn_to(for_pictures->id);
  InputFiles matched;
  try {
    matched = match_inputs(*draft.workload(), files, input, draft.files());
  } catch (const InputError& error) {
    emit models_.notices.failed(error.what());
    return;
  }
  emit models_.notices.failed({});

  if (!models_.selection.record()) models_.selection.show({});  // A comparison of files gives way.
  draft.add_inputs(matched);
  emit models_.selection.input_opened();
  QStringList notes;
  for (const auto& [name, file] : matched) {
    models_.preferences.add_recent_file(file.path.section(path_separator, 0, 0));
    if (!file.note.isEmpty())
      notes.push_back(files.size() > 1 ? qt_format("{}: {}", name, file.note) : capitalized(file.note));
  }
  if (!notes.isEmpty()) emit models_.notices.told(notes.join("; "));
}

void Opener::ask_to_open(const std::string& input) {
  open(ask_for_files(window_, input.empty() ? "Open" : "Open " + qt(input), models_.preferences.folder()),
       input);
}

void Opener::ask_to_compare() {
  QStringList paths =
      ask_for_files(window_, "Compare: choose both files, or the left one", models_.preferences.folder());
  if (paths.size() == 1)
    paths += ask_for_files(window_, "Compare: choose the right file", QFileInfo(paths[0]).path());
  if (paths.size() > 2)
    emit models_.notices.failed(QString("Two files can be compared, and %1 were chosen.").arg(paths.size()));
  if (paths.size() != 2 || compare_files(paths)) return;
  models_.files.open(paths, [](const std::vector<InputFile>& /*files*/) -> std::function<void()> {
    throw InputError("A results file can only be compared with another results file.");
  });
}

void Opener::ask_to_compare_folders() {
  const QString left = QFileDialog::getExistingDirectory(window_, "Compare: choose the left folder",
                                                         models_.preferences.folder());
  const QString right = left.isEmpty()
                            ? ""
                            : QFileDialog::getExistingDirectory(window_, "Compare: choose the right folder",
                                                                QFileInfo(left).path());
  if (!right.isEmpty()) compare_files({left, right});
}

void Opener::fill_file_menu(QMenu* menu) {
  menu->addAction("&Open…", QKeySequence::Open, this, [this] { ask_to_open({}); });
  menu->addAction("Open a &folder of pictures…", this, [this] {
    const QString folder =
        QFileDialog::getExistingDirectory(window_, "Open a folder of pictures", models_.preferences.folder());
    if (!folder.isEmpty()) open({folder});
  });
  menu->addAction("&Compare two files…", QKeySequence("Ctrl+D"), this, &Opener::ask_to_compare);
  menu->addAction("Compare &two folders…", this, &Opener::ask_to_compare_folders);
  QMenu* recent = menu->addMenu("Open &recent");
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    recent->setEnabled(!models_.preferences.recent_files.isEmpty());
    for (const QString& path : models_.preferences.recent_files) {
      recent->addAction(menu_text(path), this, [this, path] { open({path}); });
    }
  });
}

void Opener::fill_recorded_menu(QMenu* menu) {
  menu->addAction("Is my number &normal?", this, [this] {
    models_.selection.turn_to(PageId::Compare);
    emit models_.selection.recorded_card_wanted();
  });
  for (QString card; const RecordedFile& file : recorded_files()) {
    if (std::exchange(card, file.card) != file.card) {
      menu->addSeparator();
      menu->addAction(qt_format("Show recorded {} results", card), this,
                      [this, card] { show_recorded(card); });
    }
    menu->addAction(qt_format("{}: {}", card, file.subject), this,
                    [this, path = file.path] { open({path}); });
  }
}

void Opener::show_recorded(const QString& card) {
  QStringList paths;
  for (const RecordedFile& file : recorded_files()) {
    if (file.card == card) paths.push_front(file.path);  // The suite comes last, and so ends on top.
  }
  models_.files.open_results(paths, [this](const std::vector<Record>& records) { keep(records); });
}

QStringList Opener::keep(const std::vector<Record>& records) {
  emit models_.notices.failed({});
  QStringList ids;
  for (const Record& record : records) {
    if (!record.is_shipped()) models_.preferences.add_recent_file(record.origin);
    ids.push_back(models_.history.add(record));
  }
  models_.selection.show(ids.back());
  return ids;
}

}  // namespace gpulab
