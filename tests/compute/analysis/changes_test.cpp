#include "compute/analysis/changes.hpp"
#include "compute/analysis/suite.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "compute/formats/results_file.hpp"
#include "compute/model/limits.hpp"
#include "tests/support/sample_run.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {
namespace {

/// `count` rounds whose medians scatter by `spread`, though the samples within each agree closely.
Timing noisy(double seconds, double spread, int count, int seed) {
  std::optional<Timing> timing;
  for (int i = 0; i < count; ++i) {
    const double level = seconds * std::exp(spread * Random(seed, 0).normal(i));
    add_round(timing, {0.999 * level, level, 1.001 * level});
  }
  return timing.value();
}

Results results_with(double gpu_seconds) {
  Results results{{}, {typical_run()}};
  results.environment.gpus = {{.name = "card", .compute_capability = "9.0", .peaks = {{"memory", 1e12}}}};
  results.environment.versions["driver"] = "580";
  results.runs[0].measurements[3].kernel = noisy(gpu_seconds, 0.005, 30, 1);
  return results;
}

SuiteLine line_about(const std::string& subject, const Results& results,
                     const std::vector<Results>& recorded = {}) {
  const auto lines = suite_summary(results, recorded);
  const SuiteLine* line = find_by(lines, &SuiteLine::subject, subject);
  return line != nullptr ? *line : throw std::out_of_range("there is no line about " + subject);
}

}  // namespace

class ChangesTest : public QObject {
  Q_OBJECT

 private slots:
  /// scipy.stats.mannwhitneyu(method="asymptotic") gives these.
  void the_rank_test_matches_scipy() {
    const auto p = [](const std::vector<double>& a, const std::vector<double>& b) {
      return format_significant(rank_test(a, b), 6);
    };
    COMPARE_TEXT(p({1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}), "0.0121858");
    COMPARE_TEXT(p({1, 2, 2, 3, 5, 5, 7}, {2, 5, 5, 6, 8, 8, 9, 9}), "0.0398985");
    QCOMPARE(rank_test(std::vector<double>{3, 3}, std::vector<double>{3, 3}), 1);
  }

  void a_change_needs_both_size_and_evidence() {
    const auto said = [](double factor, double spread, int count) {
      return to_string(
          shift_between(noisy(1, spread, count, 1), noisy(factor, spread, count, 2), 0.05).trend);
    };
    COMPARE_TEXT(said(1.2, 0.01, 5), "slower");
    COMPARE_TEXT(said(0.8, 0.05, 50), "faster");
    COMPARE_TEXT(said(1.03, 0.001, 1000), "same");
    COMPARE_TEXT(said(1.2, 0.3, 9), "unclear");
    COMPARE_TEXT(said(1.8, 0.01, 1), "unclear");
    COMPARE_TEXT(said(3, 0.01, 1), "slower");
  }

  void noise_alone_is_seldom_called_a_change() {
    int called = 0;
    for (int seed = 0; seed < 400; ++seed) {
      const Trend trend =
          shift_between(noisy(1, 0.3, 9, 2 * seed), noisy(1, 0.3, 9, 2 * seed + 1), 0.05).trend;
      called += trend == Trend::Faster || trend == Trend::Slower ? 1 : 0;
    }
    QVERIFY2(called <= 20, qPrintable(QString::number(called)));
  }

  void what_spoils_a_comparison_is_said_first() {
    Results after = results_with(20e-6);
    after.runs[0].measurements[2] = {"cuda/naive", first_gpu, Status::Cancelled};
    const Results before = results_with(20e-6);
    const Headline answer = changes_headline(changes_between(before, after));
    VERIFY_CONTAINS(
        answer.warning,
        QRegularExpression("^the new run was stopped.*missing from the new results: cuda/naive of hue"));
    VERIFY_CONTAINS(answer.details.back(), "neither side has enough rounds");
  }

  void rows_name_what_tells_them_apart() {
    Results results{{}, {typical_run(), typical_run()}};
    for (double delta = 0.1; Run& run : results.runs) {
      run.summary = "4x64";
      run.parameters.values = {{"delta", std::exchange(delta, 0.3)}, {"seed", 1.0}};
    }
    COMPARE_TEXT(changes_sheet(changes_between(results, results)).rows.back()[0], "hue 4x64, delta=0.3");
  }

  void a_busy_cpu_is_named_in_the_headline_and_the_suite() {
    Results results = results_with(20e-6);
    results.runs[0].measurements[1].conditions.emplace().other_cpu_load = 0.02;
    QCOMPARE(line_about("hue", results).grade, Grade::Pass);
    results.runs[0].measurements[1].conditions.emplace().other_cpu_load = 0.5;
    VERIFY_CONTAINS(headline(results.runs[0]).warning, "other programs took 50% of the CPU");
    QCOMPARE(line_about("hue", results).grade, Grade::Warn);
    VERIFY_CONTAINS(line_about("hue", results).cause, "the GPU's speedup is too high");
  }

  void a_driver_update_shows_beside_its_slowdown() {
    const Results before = results_with(20e-6);
    Results after = results_with(30e-6);
    after.environment.versions["driver"] = "590";
    after.runs[0].measurements[2].check->verdict = Verdict::Wrong;
    after.runs[0].measurements[0].status = Status::Skipped;
    const Changes changes = changes_between(before, after);
    COMPARE_TEXT(changes_headline(changes).sentence, "1 broken, 1 slower, 1 the same");
    COMPARE_TEXT(shift_text(changes.variants.at(2).kernel), "1.50× slower");
    COMPARE_TEXT(sheet_csv(changes.machine), "what differs,old,new\ndriver,580,590\n");
    VERIFY_CONTAINS(changes.unmatched.at(0), "only the old results have cpu/simple");
  }

  void a_variant_that_became_too_slow_to_time_is_slower() {
    Results after = results_with(20e-6);
    after.runs[0].measurements[1] = {"cpu/tuned", cpu_device, Status::Skipped, too_slow_reason(30, 1)};
    after.runs[0].measurements[1].too_slow = true;
    const Results before = results_with(20e-6);
    const Changes changes = changes_between(before, after);
    QVERIFY(changes.variants.at(1).got_worse());
    COMPARE_TEXT(shift_text(changes.variants.at(1).kernel), "now too slow to time");

    Results near_the_limit = before;
    near_the_limit.runs[0].measurements[1] = timed("cpu/tuned", 9, 9);
    COMPARE_TEXT(changes_headline(changes_between(near_the_limit, after)).sentence, "3 the same");
  }

  void a_line_does_not_pass_on_the_cpu_alone() {
    Results results = results_with(20e-6);
    results.runs[0].measurements = {timed("cpu/tuned", 1, 1),
                                    {"cuda/tuned", first_gpu, Status::Unsupported, "no room"}};
    QCOMPARE(line_about("hue", results).grade, Grade::Warn);
    COMPARE_TEXT(line_about("hue", results).cause, "no GPU variant ran: no room");
    results.environment.gpus.clear();
    QCOMPARE(line_about("hue", results).grade, Grade::Pass);
    results.runs[0].is_transfer = true;
    QCOMPARE(line_about("hue", results).grade, Grade::NotRun);
  }

  void runs_are_paired_by_their_parameters_in_any_order() {
    Results before{{}, {typical_run(), typical_run(), typical_run()}};
    for (std::int64_t n = 0; Run& run : before.runs) run.parameters.values["n"] = n++;
    Results after{{}, {before.runs[2], before.runs[0]}};
    const Changes changes = changes_between(before, after);
    QCOMPARE(changes.variants.at(0).old_run, &before.runs[2]);
    QCOMPARE(changes.unmatched.size(), 1);
    QVERIFY(changes.machine.rows.empty());
  }

  void a_parameter_that_a_later_release_added_parts_no_runs() {
    Results before{{}, {typical_run(), typical_run()}};
    for (std::int64_t n = 0; Run& run : before.runs) run.parameters.values["n"] = n++;
    Results after{{}, {before.runs[1], before.runs[0]}};
    for (Run& run : after.runs) run.parameters.values["pieces"] = std::int64_t{8};
    const Changes changes = changes_between(before, after);
    QCOMPARE(changes.variants.at(0).old_run, &before.runs[1]);
    QVERIFY(changes.unmatched.empty());
    COMPARE_TEXT(join(changes.machine.rows.at(0), " "), "pieces – 8");
  }

  void a_faster_card_in_a_slower_host_is_said_to_be_faster() {
    Results after = results_with(10e-6);
    after.runs[0].measurements[3].end_to_end = noisy(1, 0.005, 30, 1);
    const Results before = results_with(20e-6);
    const Headline answer = changes_headline(changes_between(before, after));
    VERIFY_CONTAINS(answer.sentence, "1 slower");
    VERIFY_CONTAINS(answer.qualifiers.at(0), "GPU kernels alone: 1 faster");
  }

  void a_ceiling_is_never_its_own_peak() {
    Results results = results_with(20e-6);
    results.environment.gpus[0].peaks = {{"float32", 100e12}, {"clock", 2e9}};
    Ceiling& ceiling = results.environment.ceilings.emplace_back(Ceiling{first_gpu, "float32", 45e12, ""});
    ceiling.conditions.emplace().clock_mhz = 1000;
    COMPARE_TEXT(line_about("cuda:0 float32 arithmetic", results).cause,
                 "90% of the peak of 50.0 TFLOP/s at its lowered clock");
    ceiling.value = 55e12;
    COMPARE_TEXT(line_about("cuda:0 float32 arithmetic", results).cause, "55% of the peak of 100 TFLOP/s");
    QCOMPARE(line_about("cuda:0 float32 arithmetic", results).grade, Grade::Pass);
  }

  void the_suite_grades_each_line_with_a_cause() {
    Results results = results_with(20e-6);
    results.environment.gpus[0].pcie_lanes = 4;
    results.environment.gpus[0].pcie_most_lanes = 16;
    results.environment.ceilings = {{first_gpu, "memory", 3e11, ""},
                                    {first_gpu, "tf32", 0, "not measured: too old"}};
    VERIFY_CONTAINS(line_about("cuda:0 PCIe link", results).cause, "x4 on an x16 card");
    QCOMPARE(line_about("cuda:0 memory bandwidth", results).grade, Grade::Warn);
    Results fast = results;
    fast.environment.ceilings[0].value = 1.004e12;
    VERIFY_CONTAINS(line_about("cuda:0 memory bandwidth", fast).cause, "0.40% above the peak");
    fast.environment.ceilings[0].value = 1.02e12;
    QCOMPARE(line_about("cuda:0 memory bandwidth", fast).grade, Grade::Warn);
    QCOMPARE(line_about("hue", results, {results_with(19e-6)}).grade, Grade::Pass);
    COMPARE_TEXT(line_about("hue", results, {results_with(10e-6)}).cause,
                 "cuda/tuned takes 2.00× the time recorded on this model");
    Measurement& gpu = results.runs[0].measurements[3];
    gpu.conditions.emplace().throttled_by = {"temperature"};
    COMPARE_TEXT(line_about("hue", results).cause, "cuda/tuned was throttled by the card's temperature");
    gpu.kernel = noisy(20e-6, 0.5, 9, 1);
    VERIFY_CONTAINS(line_about("hue", results).cause, "temperature; cuda/tuned is noisy");
    QVERIFY(!line_about("hue", results).only_noise);
    gpu.conditions.reset();
    QVERIFY(line_about("hue", results).only_noise);
    gpu.check->verdict = Verdict::Wrong;
    QCOMPARE(line_about("hue", results).grade, Grade::Fail);
    COMPARE_TEXT(suite_headline(suite_summary(results)).sentence, "0 passed, 2 warnings, 1 failed");
  }

  void text_stays_text_in_every_format() {
    const Sheet sheet{{{"name"}, {"n", true}}, {{"=1+1", "-3"}, {"<b>|*\n", "-2^2"}}};
    COMPARE_TEXT(sheet_csv(sheet), "name,n\n'=1+1,-3\n\"<b>|*\n\",'-2^2\n");
    COMPARE_TEXT(sheet_markdown(sheet),
                 "| name | n |\n| --- | ---: |\n| =1+1 | -3 |\n| \\<b\\>\\|\\*  | -2^2 |\n");
    VERIFY_CONTAINS(sheet_html(sheet), "<td>&lt;b&gt;|*");
  }

  void a_file_that_is_not_ours_says_what_it_is() {
    const auto refusal = [](const std::string& text) { return thrown_by([&] { parse_results(text, "f"); }); };
    COMPARE_TEXT(refusal(" \n"), "f: it is empty");
    COMPARE_TEXT(refusal("workload,variant\n"), "f: it is not a gpulab results file");
    COMPARE_TEXT(refusal("[1]"), "f: it is JSON, but not a gpulab results file");
    VERIFY_CONTAINS(refusal("\xFF\xFE{"), "UTF-16");
    VERIFY_CONTAINS(refusal(std::string(1'000'000, '[')), "nested more than 64 deep");
    QFile huge(scratch_path("huge.json"));
    QVERIFY(huge.open(QFile::WriteOnly) && huge.resize(qint64{1} << 32));
    VERIFY_CONTAINS(thrown_by([&] { read_results(huge.fileName().toStdString()); }), "larger than 256 MiB");
  }

  void names_survive_the_file_whatever_they_hold() {
    Results results = results_with(20e-6);
    results.runs[0].name = std::string(100, '[') + "\\\" \"samples\": [ a b";
    const Results read = parse_results(results_json(results), "f");
    QCOMPARE(read.runs[0].name, results.runs[0].name);
    QCOMPARE(read.runs[0].measurements[3].kernel->samples, results.runs[0].measurements[3].kernel->samples);
  }
};

GPULAB_SUITE(ChangesTest, "changes");

}  // namespace gpulab::test

#include "changes_test.moc"
