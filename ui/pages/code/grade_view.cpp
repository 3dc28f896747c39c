#include "ui/pages/code/grade_view.hpp"

#include <QFileDialog>

#include "compute/analysis/grades.hpp"
#include "compute/core/errors.hpp"
#include "compute/diff/local_files.hpp"
#include "compute/formats/results_file.hpp"

namespace gpulab {

GradeView::GradeView(const Models& models) : models_(models) {
  empty_->say(
      "Choose a folder of submissions, such as alice/hw1.cu beside bob/hw1.cu.\nThey are graded for the "
      "workload above. "
      "For a problem of your own, open its .cu file first.");
  setLayout(
      vbox({hbox({choose_, save_, box_spacer, launch_}), {empty_, 1}, {scroll_, 1}}, no_margins, space));
  block_->setPlaceholderText(qt(UserKernel().block));
  block_->setFixedWidth(scaled(80));
  launch_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  grid_->setPlaceholderText(automatic_grid);
  grid_->setFixedWidth(scaled(200));
  // A problem file names the launch itself.
  connect(&models.draft, &Draft::checked, this, [this] {
    launch_->setVisible(models_.draft.workload() != nullptr && !models_.draft.workload()->problem);
  });
  save_->setEnabled(false);
  connect(choose_, &QPushButton::clicked, this, [this] {
    const QString folder =
        QFileDialog::getExistingDirectory(this, "Grade a folder of kernels", models_.preferences.folder());
    if (!folder.isEmpty()) grade(folder);
  });
  connect(save_, &QPushButton::clicked, this, &GradeView::ask_to_save);
  connect(&grading_, &Grading::advanced, this, &GradeView::show_grades);
  connect(&grading_, &Grading::finished, this, [this] {
    if (grading_.refusal()) emit models_.notices.failed(capitalized(qt(grading_.refusal()->reason)) + ".");
    show_grades();
  });
  connect(&models.queue, &RunQueue::busy_changed, this,
          [this] { choose_->setEnabled(!models_.queue.running()); });
}

void GradeView::grade(const QString& folder) try {
  if (models_.draft.workload() == nullptr) return;
  const Request form = models_.draft.request();
  const ClassLaunch launch = form.problem ? ClassLaunch()
                                          : ClassLaunch{block_->text().trimmed().toStdString(),
                                                        grid_->text().trimmed().toStdString()};
  launch.check();
  const std::vector<std::string> files = find_submissions({folder});
  guard_ = {};
  for (const std::string& file : files) guard_.add(file);
  emit models_.notices.failed({});

  grading_.start({.workload = form.workload, .settings = form.settings, .problem = form.problem}, files,
                 launch);
} catch (const InputError& error) {
  emit models_.notices.failed(capitalized(error.what()) + ".");
}

Headline GradeView::answer() const {
  const std::vector<Submission>& graded = grading_.submissions();
  if (grading_.running())
    return {fmt::format("Grading: {} of {} are done", graded.size(), grading_.count()), {"Esc stops"}};
  if (graded.empty())
    return {"Grade a class's kernels",
            {"each is checked on several random cases, for races and stray accesses too"}};
  Headline result{
      grades_sentence(graded),
      {fmt::format("{}, with the seed {}", grading_.base().workload, grading_.base().settings.at("seed"))}};
  std::ranges::copy(grading_.remarks(), std::back_inserter(result.qualifiers));
  if (graded.size() < grading_.count())
    result.warning = fmt::format("it ended before the other {}", grading_.count() - graded.size());
  return result;
}

void GradeView::show_grades() {
  const std::vector<Submission>& graded = grading_.submissions();
  Sheet sheet = grades_sheet(graded);
  for (auto& row : sheet.rows) row[1] = std::filesystem::path(row[1]).filename();
  table_->show_table({{}, sheet, map_to(graded, [](const Submission& one) {
                        return Table::Row{one.passes() ? Table::Tone::Good : Table::Tone::Bad};
                      })});
  empty_->setVisible(graded.empty() && !grading_.running());
  scroll_->setVisible(empty_->isHidden());
  save_->setEnabled(!graded.empty() && !grading_.running());
  emit answered();
}

void GradeView::ask_to_save() {
  const std::vector<Submission>& graded = grading_.submissions();
  const auto write =
      [csv = sheet_csv(grades_sheet(graded)),
       json = grades_json(grading_.base(), graded, graded.size() < grading_.count())](const QString& path) {
        write_bytes(path, path.endsWith(".json", Qt::CaseInsensitive) ? json : csv);
      };
  ask_to_export(this, models_, {"Save the grades", "grades.csv", "CSV (*.csv);;JSON (*.json)", write});
}

}  // namespace gpulab
