#pragma once

#include <QWidget>
#include "ui/charts/plot.hpp"
#include "ui/pages/differences/pair_matrix.hpp"
#include "ui/pages/differences/picture_panes.hpp"
#include "ui/widgets/fitted_table.hpp"
#include "ui/widgets/paragraph.hpp"

#include "ui/pages/differences/exports.hpp"

namespace gpulab {

/// Shows where, how much and why two of a subject's sources differ. It knows nothing of runs.
class Inspector : public QWidget {
  Q_OBJECT

 public:
  /// What whoever supplies a subject can supply beside it.
  struct Offers {
    QStringList outputs;
    QString output;
    bool reference = false;
    /// What errors grow with. Empty if nothing.
    QString depth{};
    /// A preview: more like it may follow quickly.
    bool live = false;
    /// It has only the two sides, so the lists of the others stay as they are.
    bool partial = false;
  };

  Inspector();

  void show_subject(Subject subject, const Offers& offers);
  /// As the side that asked for a file. Throws InputError.
  void add_side(const Stored& file);
  void show_growth(const Run& run, const QString& remark);
  /// For the next subjects, by their sources' keys. Empty for a subject's own pair.
  void want_sides(const std::array<std::string, 2>& sides) { wanted_sides_ = sides; }
  /// For a projector: only the pictures, the map and its legend.
  void set_bare(bool bare);
  void show_map_alone(bool alone) { panes_->show_map_alone(alone); }
  void add_to_bar(QWidget* widget) { bar_->add_widget(widget); }
  void clear();
  void stop();
  void show_all_panes() { panes_->fill_with(nullptr); }

  const Comparison* comparison() const { return model_.comparison().get(); }
  std::array<std::string, 2> sides() const { return sides_; }
  /// What the pair on show comes to.
  const Headline& answer() const { return answer_; }
  bool shows_whole_pictures() const {
    return panes_->viewport().fits() && comparison() != nullptr && comparison()->layout.images == 1;
  }
  std::vector<Export> exports() const;
  bool busy() const { return model_.busy() || matrix_job_.busy(); }

 signals:
  void compared();
  void busy_changed();
  void failed(const QString& why);
  void told(const QString& text);
  void output_chosen(const QString& output);
  void file_requested();
  void reference_requested();
  void growth_requested();
  void answered();

 private:
  void connect_parts();

  void choose_side(bool left, const std::string& key);
  void compare(bool seek_difference);
  void show_view();
  void show_comparison();
  void show_figures();
  void show_answer(Headline answer);
  void offer_other_side();
  void show_region(const PairModel::Figures& figures);
  void show_pointer();
  void show_probe();
  void measure_region();
  void pick(QPoint pixel);
  void go_to_worst();
  void go_to(std::optional<std::int64_t> element);

  std::shared_ptr<const Subject> subject_;
  Offers offers_;
  std::array<std::string, 2> sides_;
  /// What the user last chose. Until then, each subject opens on its own pair.
  std::array<std::string, 2> wanted_sides_;
  std::size_t side_awaiting_file_ = 1;
  std::optional<std::int64_t> pinned_;
  bool going_to_pinned_ = false;
  bool going_to_worst_ = false;
  bool has_matrix_ = false;
  bool has_growth_ = false;
  PairModel model_;
  LatestJob matrix_job_;

  Headline answer_;
  ViewBar* bar_ = new ViewBar;
  QComboBox* output_ = combo_box("output", "Output");
  QStackedWidget* pages_ = new QStackedWidget;
  PicturePanes* panes_ = new PicturePanes;
  DetailsPanel& details_ = panes_->details();
  QLabel* source_ = in_type(new ShortLine("difference_source"), Type::Small);
  QPushButton* other_side_ = hidden(in_type(link_button({}, "other_side"), Type::Small));
  QLabel* pointer_ = in_type(new ShortLine("probe", Qt::AlignRight), Type::Small);
  QWidget* foot_ = widget_with(hbox({source_, other_side_, {pointer_, 1}}, no_margins, 2 * space));
  FittedTable* scalar_ = new FittedTable("scalar_bits");
  PairMatrix* matrix_ = new PairMatrix;
  Plot* growth_ = new Plot("growth_chart");
  QLabel* growth_remark_ = muted_label("growth_remark");
};

}  // namespace gpulab
