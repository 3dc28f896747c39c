#pragma once

#include <QWidget>
#include <map>

#include "compute/core/comparison.hpp"

class QAbstractButton;

namespace gpulab {

/// A button for each result, with how many of its values differ from the left one's.
class VariantStrip : public QWidget {
  Q_OBJECT

 public:
  struct Result {
    std::string key;
    QString label;
    bool operator==(const Result&) const = default;
  };

  VariantStrip();

  void set_results(const std::vector<Result>& results);
  /// Results without a count are shown as pending.
  void show_counts(const std::map<std::string, Difference>& against_left, const std::string& left,
                   const std::string& right);

 signals:
  void chosen(const std::string& key);

 private:
  std::vector<Result> results_;
  std::vector<QAbstractButton*> buttons_;
};

}  // namespace gpulab
