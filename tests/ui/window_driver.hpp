#pragma once

#include <QAbstractButton>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMimeData>
#include <QScrollArea>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>

#include "tests/support/suite.hpp"
#include "ui/inspector/differences_page.hpp"
#include "ui/main_window.hpp"

namespace gpulab::test {

inline constexpr int patience_ms = 60000;

/// The real window over a real engine, worked by mouse and keyboard events alone.
class WindowDriver {
 public:
  WindowDriver() {
    window.resize(1280, 720);
    window.show();
    wait_until([&] { return window.isActiveWindow() && find<QWidget>("run")->isEnabled(); });
  }

  template <class Condition>
  static void wait_until(Condition condition) {
    if (!QTest::qWaitFor(condition, patience_ms)) throw std::runtime_error("the window never got there");
  }

  template <class Widget>
  Widget* find(const QString& name = {}) const {
    auto* widget = window.findChild<Widget*>(name);
    if (widget == nullptr) throw std::runtime_error("the window has no " + name.toStdString());
    return widget;
  }

  /// Empty for a label that cannot be seen.
  QString text(const QString& name) const {
    return find<QLabel>(name)->isVisible() ? find<QLabel>(name)->text() : QString();
  }
  QAbstractItemModel& rows(const QString& view) const { return *find<QAbstractItemView>(view)->model(); }
  const Comparison* comparison() const { return find<DifferencesPage>()->comparison(); }

  void click(const QString& name) const {
    auto* button = find<QAbstractButton>(name);
    wait_until([&] { return button->isVisible() && button->isEnabled(); });
    QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
  }

  void type(const QString& name, const QString& keys) const {
    auto* field = find<QWidget>(name);
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, keys);
    QTest::keyClick(field, Qt::Key_Return);
  }

  void choose(const QString& name, const QString& item) const {
    auto* box = find<QComboBox>(name);
    const int steps = box->findText(item) - box->currentIndex();
    for (int i = 0; i < std::abs(steps); ++i) QTest::keyClick(box, steps > 0 ? Qt::Key_Down : Qt::Key_Up);
    if (box->currentText() != item) throw std::runtime_error("there is no choice " + item.toStdString());
  }

  void choose_workload(const QString& id) const {
    auto* box = find<QComboBox>("workload");
    choose("workload", box->itemText(box->findData(id)));
  }

  void tick_only(const QStringList& variants) const {
    for (const auto* box : window.findChildren<QCheckBox*>(QRegularExpression("/"))) {
      if (box->isEnabled() && box->isChecked() != variants.contains(box->objectName()))
        click(box->objectName());
    }
  }

  void click_tab(int index) const {
    QTabBar* bar = find<QTabWidget>("tabs")->tabBar();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
  }

  void click_history(int row) const {
    auto* list = find<QListView>("history");
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                      list->visualRect(rows("history").index(row, 0)).center());
  }

  void activate() {
    if (window.isActiveWindow()) return;
    window.activateWindow();
    wait_until([&] { return window.isActiveWindow(); });
  }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    activate();
    QTest::keyClick(&window, key, modifiers);
  }

  void drop(const QStringList& paths) {
    QList<QUrl> urls;
    for (const QString& path : paths) urls.push_back(QUrl::fromLocalFile(path));
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QApplication::sendEvent(&window, &release);
  }

  void run_to_the_end() const {
    const int before = rows("history").rowCount();
    click("run");
    wait_until([&] { return rows("history").rowCount() > before && find<QWidget>("run")->isEnabled(); });
  }

  /// Types `path` into the next file dialog that opens.
  void answer_file_dialog(const QString& path) {
    QTimer::singleShot(0, &window, [path] {
      auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
      auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
      name->setText(path);
      QTest::keyClick(name, Qt::Key_Return);
    });
  }

  /// Saves a picture of the window if GPULAB_SCREENSHOTS names a folder.
  void screenshot(const QString& name) {
    if (qEnvironmentVariableIsEmpty("GPULAB_SCREENSHOTS")) return;
    QTest::qWait(300);
    window.grab().save(qEnvironmentVariable("GPULAB_SCREENSHOTS") + "/" + name + ".png");
  }

  MainWindow window{{program_path("gpulab-test-engine")}};
};

}  // namespace gpulab::test
