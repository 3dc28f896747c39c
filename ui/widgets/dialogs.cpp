#include "ui/widgets/dialogs.hpp"
#include "compute/diff/files/pictures.hpp"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

#include "compute/diff/qt_text.hpp"

namespace gpulab {
namespace {

QString openable_files() {
  QStringList patterns{"*.npy", "*.npz", "*.safetensors", "*.json", "*.cu"};
  for (const QString& suffix : picture_suffixes()) patterns << "*." + suffix << "*." + suffix.toUpper();
  return qt_format("Pictures, arrays, dumps, results, lessons and kernels ({});;All files (*)",
                   patterns.join(' '));
}

}  // namespace

QStringList ask_for_files(QWidget* parent, const QString& title, const QString& folder,
                          const QString& filter) {
  return QFileDialog::getOpenFileNames(parent, title, folder, filter.isEmpty() ? openable_files() : filter,
                                       nullptr, QFileDialog::HideNameFilterDetails);
}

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

bool confirm(QWidget* parent, const QString& question, const QString& deed, const QString& details,
             const QString& otherwise) {
  QMessageBox box(QMessageBox::NoIcon, deed, question, QMessageBox::Cancel, parent);
  box.setTextFormat(Qt::PlainText);
  box.setDetailedText(details);
  box.setDefaultButton(QMessageBox::Cancel);
  if (!otherwise.isEmpty()) box.button(QMessageBox::Cancel)->setText(otherwise);
  QPushButton* yes = box.addButton(deed, QMessageBox::AcceptRole);
  yes->setObjectName("confirm");
  box.exec();
  return box.clickedButton() == yes;
}

}  // namespace gpulab
