#pragma once

#include "compute/client/latest_job.hpp"
#include "compute/client/record.hpp"
#include "compute/diff/comparison.hpp"
#include "ui/pages/differences/map_legend.hpp"
#include "ui/pages/differences/picture_view.hpp"
#include "ui/widgets/card.hpp"
#include "ui/widgets/paragraph.hpp"

namespace gpulab {

/// Before, after, and the map of where two results differ.
class PicturesCard : public Card {
  Q_OBJECT

 public:
  PicturesCard();

  /// The record must hold a picture that the workload put out. If `live`, what is under way is shown first.
  void show_record(const RecordPtr& record, const WorkloadInfo& workload, bool live);
  /// Unless new ones are `awaited`, it does not say that they are being drawn.
  void clear(bool awaited = true);
  void stop() { job_.cancel(); }
  /// Makes the pictures as large as fits that size of card.
  void fit(QSize room);

  /// The one whose pictures are shown or on their way. May be null.
  const RecordPtr& record() const { return record_; }
  /// Null until there is one.
  const Comparison* comparison() const { return shown_ ? &shown_->comparison : nullptr; }
  /// "the results differ only by rounding". Empty until it is known.
  std::string agreement() const { return shown_ && shown_->record == record_ ? shown_->agreement : ""; }

 signals:
  void compared();
  /// By the sources' keys.
  void inspect_requested(const std::string& left, const std::string& right);

 private:
  struct Compared {
    RecordPtr record;
    Comparison comparison;
    QString caption;
    std::string agreement;
    /// If the two are identical: the result nearest to them that is not.
    const Source* other = nullptr;
  };

  static Compared compare(const RecordPtr& record, const std::shared_ptr<const Subject>& subject, bool live,
                          const std::stop_token& stop);
  void show_compared(Compared result);

  RecordPtr record_;
  std::optional<Compared> shown_;
  LatestJob job_;
  Viewport viewport_;
  std::array<PictureView*, 3> views_{new PictureView("before_picture", viewport_),
                                     new PictureView("after_picture", viewport_),
                                     new PictureView("map_picture", viewport_)};
  QLabel* after_title_ = unwrapped(heading("after_title", "After"));
  QLabel* map_title_ = unwrapped(heading("map_title", "Difference"));
  QLabel* caption_ = in_type(new ShortLine("pictures_caption"), Type::Small);
  QPushButton* inspect_ = in_type(link_button("Inspect ›", "inspect"), Type::Small);
  MapLegend* legend_ = new MapLegend("pictures_legend");
};

}  // namespace gpulab
