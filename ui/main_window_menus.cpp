// The main window's menus, and the dialogs that they open.
#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QImageReader>
#include <QMenuBar>
#include <QMessageBox>

#include "compute/client/outputs.hpp"
#include "compute/core/command_line.hpp"
#include "compute/core/errors.hpp"
#include "ui/imaging/batch.hpp"
#include "ui/inspector/differences_page.hpp"
#include "ui/main_window.hpp"
#include "ui/panels/request_form.hpp"
#include "ui/results_area.hpp"
#include "ui/text.hpp"

namespace gpulab {
namespace {

QString openable_files() {
  QStringList patterns{"*.npy", "*.json"};
  for (const QByteArray& format : QImageReader::supportedImageFormats()) {
    patterns << "*." + QString(format) << "*." + QString(format).toUpper();
  }
  return "Pictures, arrays and results (" + patterns.join(' ') + ");;All files (*)";
}

QStringList ask_for_files(QWidget* parent, const QString& title, const QString& folder) {
  return QFileDialog::getOpenFileNames(parent, title, folder, openable_files(), nullptr,
                                       QFileDialog::HideNameFilterDetails);
}

/// Empty if the user cancels. A name without an extension gets that of the suggestion.
QString ask_for_new_file(QWidget* parent, const QString& title, const QString& suggestion,
                         const QString& filter) {
  QFileDialog dialog(parent, title, suggestion, filter);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(QFileInfo(suggestion).suffix());
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

void show_text(QWidget* parent, const QString& title, const QString& text) {
  QMessageBox box(QMessageBox::NoIcon, title, text, QMessageBox::Close, parent);
  box.setTextFormat(Qt::PlainText);
  box.setTextInteractionFlags(Qt::TextSelectableByMouse);
  box.exec();
}

}  // namespace

void MainWindow::add_file_menu() {
  QMenu* menu = menuBar()->addMenu("&File");
  menu->addAction("&Open…", QKeySequence::Open, this, [this] { ask_to_open({}); });
  menu->addAction("Open a &folder of pictures…", this, [this] {
    const QString folder =
        QFileDialog::getExistingDirectory(this, "Open a folder of pictures", last_folder());
    if (!folder.isEmpty()) open({folder});
  });
  menu->addAction("&Compare two files…", QKeySequence("Ctrl+D"), this, &MainWindow::ask_to_compare);
  QMenu* recent = menu->addMenu("Open &recent");
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    recent->setEnabled(!preferences_.recent_files.isEmpty());
    for (const QString& path : preferences_.recent_files) {
      recent->addAction(QString(path).replace('&', "&&"), this, [this, path] { open({path}); });
    }
  });
  menu->addSeparator();
  menu->addAction("&Save results…", QKeySequence::Save, this, &MainWindow::ask_to_save_results);
  menu->addAction("Save &picture…", QKeySequence("Ctrl+Shift+S"), this, &MainWindow::ask_to_save_picture);
  QMenu* outputs = menu->addMenu("Save o&utput");
  outputs->setObjectName("outputs");
  connect(outputs, &QMenu::aboutToShow, this, [this, outputs] { list_outputs(*outputs); });
  results_->set_output_menu(outputs);
  menu->addSeparator();
  menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::add_run_menu() {
  QMenu* menu = menuBar()->addMenu("&Run");
  menu->addAction("&Run", QKeySequence("Ctrl+R"), this, &MainWindow::run);
  menu->addAction("&Stop", QKeySequence(Qt::Key_Escape), this, &MainWindow::stop);
  menu->addSeparator();
  menu->addAction("&Copy as command line", QKeySequence("Ctrl+Shift+C"), this, [this] {
    if (form_->workload() == nullptr) return;
    const QString command = qt(command_line(form_->request()));
    QApplication::clipboard()->setText(command);
    tell("Copied: " + command);
  });
}

void MainWindow::add_view_menu() {
  QMenu* menu = menuBar()->addMenu("&View");
  int index = 0;
  for (const char* name : {"&Timings", "&Differences", "&Monitor", "M&achine"}) {
    const auto tab = static_cast<ResultsArea::Tab>(index++);
    menu->addAction(name, QKeySequence(QString("Ctrl+%1").arg(index)), this,
                    [this, tab] { results_->show_tab(tab); });
  }
  menu->addAction("&Copy chart or table", QKeySequence::Copy, this, [this] {
    const QString what = results_->copy();
    tell(what.isEmpty() ? "There is nothing to copy yet: press Run." : "Copied " + what + ".");
  });
  menu->addSeparator();
  auto* themes = new QActionGroup(this);
  for (const auto& [theme, name] :
       {std::pair{Theme::System, "&System colours"}, {Theme::Light, "&Light"}, {Theme::Dark, "Dar&k"}}) {
    QAction* action = themes->addAction(menu->addAction(name, this, [this, chosen = theme] {
      preferences_.theme = chosen;
      apply_theme(chosen);
    }));
    action->setCheckable(true);
    action->setChecked(theme == preferences_.theme);
  }
}

void MainWindow::add_help_menu() {
  QMenu* menu = menuBar()->addMenu("&Help");
  menu->addAction("This &machine", this, [this] { results_->show_tab(ResultsArea::Tab::Machine); });
  menu->addAction("&About gpulab", this, [this] {
    show_text(this, "About gpulab",
              "gpulab " + QApplication::applicationVersion() +
                  "\n\nHow much faster is the GPU, why, and where do its numbers differ?\n"
                  "Rest the pointer on any field, bar or column to learn what it means.\n\n"
                  "The charts use Qt Charts, which is under the GPL 3.0 or a commercial licence.");
  });
}

QString MainWindow::last_folder() const {
  return preferences_.recent_files.isEmpty() ? QDir::currentPath()
                                             : QFileInfo(preferences_.recent_files.front()).path();
}

void MainWindow::ask_to_open(const std::string& input) {
  open(ask_for_files(this, input.empty() ? "Open" : "Open " + qt(input), last_folder()), input);
}

void MainWindow::ask_to_compare() {
  QStringList paths = ask_for_files(this, "Compare: choose both files, or the left one", last_folder());
  if (paths.size() == 1)
    paths += ask_for_files(this, "Compare: choose the right file", QFileInfo(paths[0]).path());
  if (paths.size() > 2)
    results_->show_error(QString("Two files can be compared, and %1 were chosen.").arg(paths.size()));
  if (paths.size() != 2) return;
  files_.open(paths, [this](const std::vector<InputFile>& files) {
    if (files.size() < 2)
      throw InputError("A results file has no values to compare; choose pictures or .npy files.");
    return [=, this, subject = subject_of_files(files[0], files[1])] { compare_files(subject, files); };
  });
}

void MainWindow::ask_for_side() {
  files_.open(ask_for_files(this, "Compare with a file", last_folder()),
              [this](const std::vector<InputFile>& files) {
                return [this, file = files.size() > 1 ? batch_of(files) : files[0]] {
                  try {
                    results_->differences().inspector().add_side(file);
                    results_->show_error({});
                  } catch (const InputError& error) {
                    results_->show_error(capitalized(error.what()));
                  }
                };
              });
}

void MainWindow::list_outputs(QMenu& menu) {
  menu.clear();
  const RecordPtr record = results_->part();
  const WorkloadInfo* workload =
      record && !record->running
          ? find_by(lab_.client().workloads(), &WorkloadInfo::id, record->run().request.workload)
          : nullptr;
  for (std::size_t i = 0; workload != nullptr && i < record->run().measurements.size(); ++i) {
    const Measurement& m = record->run().measurements[i];
    if (m.status != Status::Ok) continue;
    const QString remark = record->state.tensors.contains(m.key()) ? "…" : " (runs again)…";
    for (const auto& output : workload->outputs) {
      menu.addAction(qt(output.name + " of " + record->run().label(m)).replace('&', "&&") + remark, this,
                     [this, record, i, name = output.name] {
                       ask_to_save_output(record, record->run().measurements[i], name);
                     });
    }
  }
  if (menu.isEmpty()) menu.addAction("No result is shown")->setEnabled(false);
}

void MainWindow::ask_to_save_output(const RecordPtr& record, const Measurement& measurement,
                                    const std::string& output) {
  const QString path = ask_for_new_file(
      this, qt("Save " + output + " of " + measurement.variant),
      last_folder() + "/" + qt(output_file_name(record->run(), measurement, output)), "NumPy arrays (*.npy)");
  if (!path.isEmpty()) outputs_.save(record, measurement, output, path);
}

void MainWindow::ask_to_save_results() {
  const RecordPtr record = results_->record();
  if (!record || record->running) {
    tell("There is no finished run to save yet.");
    return;
  }
  const QString path =
      ask_for_new_file(this, "Save results", last_folder() + "/results.json", "gpulab results (*.json)");
  if (!path.isEmpty()) files_.save_results(path, record);
}

void MainWindow::ask_to_save_picture() {
  DifferencesPage& page = results_->differences();
  if (page.comparison() == nullptr || !page.isVisible()) {
    results_->show_tab(ResultsArea::Tab::Differences);
    tell("Choose the result and the image here, then press Export.");
    return;
  }
  ask_to_export(page.inspector().exports().front());
}

void MainWindow::ask_to_export(const Export& chosen) {
  // Copied first: a live preview may replace the comparison, and its menu, while the dialog is open.
  const auto write = chosen.write;
  const QString path =
      ask_for_new_file(this, chosen.title, last_folder() + "/" + chosen.file_name, chosen.filter);
  if (!path.isEmpty()) files_.save(path, [=] { write(path); });
}

}  // namespace gpulab
