#pragma once

#include <QStackedWidget>
#include <array>
#include <optional>

#include "ui/inspector/comparison.hpp"
#include "ui/inspector/variant_strip.hpp"
#include "ui/inspector/viewport.hpp"

class QComboBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace gpulab {

class MapLegend;
class PaneGrid;
class PictureView;

/// Before, two results and their difference, under one zoom and pan. Results that are no pictures are
/// compared in words.
class DifferencesPage : public QStackedWidget {
  Q_OBJECT

 public:
  DifferencesPage();
  ~DifferencesPage() override;

  /// A `partial` record has only the two results that are shown, and leaves the choice of others as it is.
  void show_record(const RecordPtr& record, const WorkloadInfo& workload, bool partial = false);
  /// `offer_compute` adds a button that asks for the pictures to be computed again.
  void show_message(const QString& text, bool offer_compute = false);

  /// Null while there is only a message.
  const Comparison* comparison() const {
    return comparison_ && currentIndex() == 1 ? &*comparison_ : nullptr;
  }
  /// The ids of the variants on the two sides.
  std::vector<std::string> shown_variants() const;

 signals:
  void compute_requested();
  void save_requested();
  void compared();

 private:
  QWidget* make_message_page();
  QWidget* make_inspector();
  QWidget* make_words_page();
  QWidget* make_side_title(QComboBox* side, const QString& name);
  void offer_results(const Record& record);
  void compare(bool seek_difference);
  void show_comparison(Comparison comparison);
  void show_pointer();

  RecordPtr record_;
  ComparisonChoice choice_;
  /// Until then, each record opens on the pair of its headline.
  bool user_chose_sides_ = false;
  std::optional<Comparison> comparison_;
  /// Set while a comparison is computed. Another then waits for it, and only the latest is kept.
  std::shared_ptr<std::atomic<bool>> abandon_;
  bool compare_again_ = false;

  Viewport viewport_;
  QLabel* message_;
  QPushButton* compute_;
  QLabel* summary_;
  QLabel* source_;
  QSpinBox* image_;
  VariantStrip* strip_;
  PaneGrid* panes_;
  QComboBox* left_;
  QComboBox* right_;
  std::array<PictureView*, 4> views_;
  MapLegend* legend_;
  QLabel* probe_;
  QLabel* words_;
};

}  // namespace gpulab
