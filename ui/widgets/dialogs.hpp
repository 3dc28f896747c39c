#pragma once

#include <QStringList>

class QWidget;

namespace gpulab {

inline constexpr const char* results_filter = "gpulab results (*.json)";

/// Without a filter: pictures, arrays and results.
QStringList ask_for_files(QWidget* parent, const QString& title, const QString& folder,
                          const QString& filter = {});
/// Empty if the user cancels. A name without an extension gets that of the suggestion.
QString ask_for_new_file(QWidget* parent, const QString& title, const QString& suggestion,
                         const QString& filter);

void show_text(QWidget* parent, const QString& title, const QString& text);
/// `deed` labels the button that confirms. Enter cancels, and `otherwise` can give that a label.
bool confirm(QWidget* parent, const QString& question, const QString& deed, const QString& details = {},
             const QString& otherwise = {});

/// Text that a menu shows as it is.
inline QString menu_text(QString text) {
  return text.replace('&', "&&");
}

}  // namespace gpulab
