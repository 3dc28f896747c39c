#include "ui/pages/suite/suite_page.hpp"
#include "compute/analysis/roofline.hpp"
#include "compute/core/text.hpp"

#include "compute/analysis/suite.hpp"
#include "compute/client/record_text.hpp"
#include "compute/client/recorded.hpp"
#include "compute/model/cards.hpp"

namespace gpulab {

namespace {

/// One verdict, what to do next, and the counts.
Headline verdict_of(const std::vector<SuiteLine>& lines, const Record& record) {
  Headline answer = suite_headline(lines);
  const std::string counts = answer.sentence;

  const auto worst = std::ranges::max_element(
      lines, {}, [](const SuiteLine& line) { return std::pair(line.grade, !line.only_noise); });
  const auto count = worst == lines.end() ? 0 : std::ranges::count(lines, worst->grade, &SuiteLine::grade);
  const std::string machine = record.origin.isEmpty() ? "this machine" : "that machine";
  if (count > 0 && worst->grade >= Grade::Warn) {
    answer.sentence =
        worst->grade == Grade::Fail
            ? fmt::format("Do not trust {} yet: {} failed", machine, format_count(count, "check"))
            : fmt::format("Every result {}is right, and {} a look", record.run().stopped ? "so far " : "",
                          count == 1 ? "1 thing needs" : format_count(count) + " things need");
    answer.qualifiers = {counts, fmt::format("start with {}: {}", worst->subject, worst->cause)};
  } else {
    answer.sentence = record.run().stopped              ? "Nothing was wrong so far"
                      : record.environment.gpus.empty() ? "The CPU is healthy, and there is no GPU"
                                                        : fmt::format("All is well with {}", machine);
    answer.qualifiers = {counts};
    if (!record.run().stopped) answer.qualifiers.emplace_back("there is nothing to mend");
  }
  if (record.run().stopped) answer.qualifiers.emplace_back("stopped early, so runs are missing");
  answer.warning.clear();
  return answer;
}

/// For each GPU, its measured ceilings against what its hardware allows.
std::vector<std::vector<ChartData>> peak_charts(const Environment& environment) {
  std::vector<std::vector<ChartData>> rows;
  for (const GpuInfo& gpu : environment.gpus) {
    std::array<BarData, 2> cards{
        BarData{qt(gpu.name + ": arithmetic, as a share of its peak"), BarData::Unit::Share},
        {"Memory and transfers, as a share of their peaks", BarData::Unit::Share}};
    for (const Ceiling& ceiling : environment.ceilings) {
      const double share = ceiling.device == gpu.device() ? share_of_peak(ceiling, environment) : 0;
      if (share <= 0) continue;
      cards.at(is_bandwidth(ceiling.kind) ? 1 : 0)
          .rows.push_back({qt(ceiling_name(ceiling.kind)),
                           {{exactly(share), Ink::Gpu, qt(format_percent(share))}},
                           {},
                           qt(ceiling.method),
                           qt(rate_text(ceiling.kind, ceiling.value))});
    }
    std::vector<ChartData> row;
    std::ranges::copy_if(cards, std::back_inserter(row),
                         [](const BarData& card) { return !card.rows.empty(); });
    if (!row.empty()) rows.push_back(row);
  }
  return rows;
}

}  // namespace

SuitePage::SuitePage(const Models& models) : ContentPage(PageId::Suite, models) {
  set_look(recorded_, Look::Usual);
  connect(recorded_, &QPushButton::clicked, &models.commands, &Commands::show_recorded);
  for (const QPushButton* button : {start_, again_}) {
    connect(button, &QPushButton::clicked, this, [models] {
      if (models.draft.workload() != nullptr) models.runs.start_check();
    });
  }
  connect(everything_, &QPushButton::clicked, this, [models] {
    if (models.draft.workload() != nullptr) models.runs.start_suite(models.draft.request());
  });
  connect(&models.draft, &Draft::checked, this, [this, models] {
    if (models.draft.workload() == nullptr) return;
    const double seconds = suite_seconds(models.client.environment(), models.draft.request().sampling.budget);
    everything_->setText(qt_format("Run everything (about {} min)", std::ceil(seconds / 60)));
  });
  connect(&models.history, &History::rowsInserted, this, &SuitePage::refresh_when_seen);
  connect(&models.runs, &TimedRuns::suite_started, this, [this] { set_starting(true); });
  connect(&models.selection, &Selection::changed, this, [this] { set_starting(false); });
  connect(&models.queue, &RunQueue::busy_changed, this, [this, &queue = models.queue] {
    set_starting(starting_ && queue.running());
    tools_->setEnabled(!queue.running());
  });
  connect(&job_, &LatestJob::failed, this, [this](const QString& why) { present({.advice = why}); });
}

void SuitePage::set_starting(bool starting) {
  if (std::exchange(starting_, starting) != starting) refresh_when_seen();
}

RecordPtr SuitePage::suite() const {
  if (shown() != nullptr && shown()->whole->is_suite()) return shown()->whole;
  const History& history = models().history;
  for (int row = 0; row < history.rowCount() && !starting_; ++row) {
    const RecordPtr record = history.at(row);
    if (record->is_suite() && record->origin.isEmpty() &&
        same_setup(record->environment, models().client.environment()))
      return record;
  }
  return nullptr;
}

void SuitePage::choose(int target) {
  models().selection.show(id_);
  ContentPage::choose(target);
}

void SuitePage::refresh() {
  const RecordPtr record = suite();
  for (QPushButton* button : {start_, recorded_}) button->setVisible(!record && !starting_);
  again_->setVisible(record != nullptr);
  const QString before = std::exchange(id_, record ? record->id : QString());
  if (!record) {
    job_.cancel();
    Content content{.advice =
                        "A verdict will appear here within a minute:\nwhat each device reaches of its peak, "
                        "and whether its results are right.",
                    .answer = Headline{"Is this machine as it should be?", {"it has not been checked yet"}},
                    .machine = devices_of(models().client.environment())};
    if (starting_)
      content = {.advice = "The summary fills in as each run ends.",
                 .answer = {{"Checking…", {"the machine's ceilings come first"}}}};
    present(std::move(content));
    return;
  }
  // Clears the previous record's verdicts while the new ones are worked out.
  if (before != id_) present({.advice = "Summing up…", .answer = Headline{"Summing up…"}});
  job_.replace([record](const std::stop_token&) { return suite_content(*record); },
               [this](Content content) {
                 content.tables[0].title += ": click a line to open its run";
                 present(std::move(content));
               });
}

Content suite_content(const Record& record) {
  Results results = record.results();
  if (record.last_is_open()) results.runs.pop_back();
  std::vector<SuiteLine> lines =
      results.environment.gpus.empty() ? suite_summary(results) : suite_summary(results, recorded_results());
  // Having no GPU is no fault of the machine's.
  if (results.environment.gpus.empty()) lines.at(0).grade = Grade::NotRun;
  Content content{.charts = peak_charts(record.environment),
                  .tables = {{"Summary", suite_sheet(lines)}},
                  .answer = verdict_of(lines, record),
                  .subject = record_name(record),
                  .machine = machine_of(record),
                  .stamp = stamp_of(record)};
  constexpr std::array tones{Table::Tone::Quiet, Table::Tone::Good, Table::Tone::Doubtful, Table::Tone::Bad};
  for (const SuiteLine& line : lines)
    content.tables[0].rows.push_back({tones.at(static_cast<std::size_t>(line.grade)), line.run});
  if (record.running) {
    content.answer->qualifiers = {"so far: " + suite_headline(lines).sentence};
    content.answer->sentence = record.is_check() ? "Checking…" : "Running everything…";
  }
  return content;
}

}  // namespace gpulab
