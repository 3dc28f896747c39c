#pragma once

#include "ui/charts/bar_data.hpp"
#include "ui/lessons/lesson.hpp"

namespace gpulab {

// A lesson's text takes its figures from the run: "{cuda/tuned.kernel}", "{gpu.kernel vs cpu.kernel}".
// docs/teaching.md lists them.

/// Stands for a figure that the results lack.
inline constexpr const char* missing_figure = "[not measured]";
/// The same while there are no results yet.
inline constexpr const char* pending_figure = "…";

/// `record` may be null. Throws InputError for a figure that no results could have.
std::string with_figures(const std::string& text, const Record* record);
BarData figure_bars(const std::vector<LessonBar>& bars, const Record* record);
/// Whether the step's words or bars need a figure that `record` lacks.
bool lacks_figures(const LessonStep& step, const Record& record);
/// Throws as those would.
void check_figures(const LessonStep& step);

/// Figures that these results have, each with what it means, for an author to choose from.
std::vector<LessonBar> offered_figures(const Record& record);

}  // namespace gpulab
