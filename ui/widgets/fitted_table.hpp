#pragma once

#include <QLabel>

namespace gpulab {

/// An HTML table in the largest type at which its rows fit. It scrolls only when small type is too wide.
class FittedTable : public QWidget {
 public:
  explicit FittedTable(const QString& name);

  void show_html(const QString& html);

 protected:
  bool event(QEvent* event) override;

 private:
  void fit();

  QLabel* label_;
};

}  // namespace gpulab
