#pragma once

#include "ui/pages/code/trace_pane.hpp"
#include "ui/pages/page.hpp"

namespace gpulab {

/// A kernel in the simulator: each line's sectors and bank conflicts beside it, and one warp of the chosen
/// line.
class InsideView : public QWidget {
  Q_OBJECT

 public:
  explicit InsideView(const Models& models);

  /// Traces the form's workload, unless that is on show already. `kernel` is the user's, or null for the
  /// lab's own.
  void look_at(const std::string& variant, const UserKernel* kernel);
  const Headline& answer() const { return answer_; }
  void set_sass_shown(bool shown) { sass_card_->setVisible(shown); }

 signals:
  void answered();

 private:
  void start();
  void on_traced(const RunState& state);
  void say(Headline answer);
  void show_sass();

  Models models_;
  Order wanted_;
  /// What runs in its place, if it has proved too large.
  std::optional<Order> smaller_;
  bool form_is_large_ = false;
  /// The one that is on show or under way.
  std::optional<Request> traced_;

  bool waiting_ = false;
  Headline answer_;
  std::map<std::string, std::string> sass_;

  TracePane* pane_ = new TracePane("inside", false);
  QLabel* sass_title_ = heading("sass_title");
  CodeView* sass_code_ = new CodeView("sass_source", "The line's machine code", false);
  Card* sass_card_ = hidden(new Card(vbox({sass_title_, {sass_code_, 1}}), QMargins() + space));
};

}  // namespace gpulab
