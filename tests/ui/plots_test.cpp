// What the plots hold, where their labels go, and how they leave the window.
#include <QXmlStreamReader>

#include "compute/client/recorded.hpp"
#include "tests/support/sample_results.hpp"
#include "ui/charts/plot.hpp"
#include "ui/export/exhibit.hpp"
#include "ui/pages/breakdown/breakdown_content.hpp"
#include "ui/pages/compare/compare_content.hpp"
#include "ui/pages/content_page.hpp"
#include "ui/pages/roofline/roofline_content.hpp"
#include "ui/pages/scaling/scaling_content.hpp"

namespace gpulab::test {
namespace {

QString ticks_of(const PlotAxis& axis, const std::vector<double>& values, double spacing) {
  QStringList labels;
  for (const PlotTick& tick : Scale(axis, values).ticks(spacing)) labels.push_back(tick.label);
  return labels.join(", ");
}

/// The first label that is cut off or covers another. Empty if there is none.
QString label_fault(const PlotData& plot, QSize size, double type) {
  QFont font;
  font.setPointSizeF(type);
  const PlotLayout layout(plot, font, size);
  for (const PlacedLabel& label : layout.labels) {
    if (!QRectF({}, size).contains(label.box)) return plot.title + ": cut off: " + label.text;
    for (const PlacedLabel& other : layout.labels) {
      if (&other != &label && other.box.intersects(label.box.adjusted(0.1, 0.1, -0.1, -0.1)))
        return plot.title + ": " + label.text + " covers " + other.text;
    }
  }
  return {};
}

std::vector<PlotData> plots_of(const Results& results) {
  const Record record = record_of(results, "file.json");
  std::vector<PlotData> plots;
  for (const Series& series : group_series(results.runs)) {
    for (int view = 0; view < 9 && is_sweep(series); ++view)
      plots.push_back(scaling_plot(series, results.environment, static_cast<ScalingFigure>(view % 3),
                                   static_cast<ScalingCurves>(view / 3)));
    const Run& run = series[series.size() / 2];
    for (const Content& content :
         {roofline_content(run, record),
          breakdown_content(run, record, *featured_samples(run), Scope::KernelOnly)}) {
      for (const auto& row : content.charts) {
        for (const ChartData& chart : row) {
          if (const auto* plot = std::get_if<PlotData>(&chart)) plots.push_back(*plot);
        }
      }
    }
  }
  return plots;
}

/// Empty unless it is well formed.
QString text_in_svg(const QByteArray& svg) {
  QXmlStreamReader reader(svg);
  QString text;
  while (!reader.atEnd()) {
    if (reader.readNext() == QXmlStreamReader::Characters) text += reader.text();
  }
  return reader.hasError() ? "" : text;
}

}  // namespace

class PlotsTest : public QObject {
  Q_OBJECT

 private slots:
  void ticks_are_in_units_that_people_say() {
    using Unit = PlotAxis::Unit;
    COMPARE_TEXT(ticks_of({{}, Unit::Seconds}, {5e-7, 2e-3}, 0.15), "1 µs, 10 µs, 100 µs, 1 ms");
    COMPARE_TEXT(ticks_of({{}, Unit::BytesPerSecond}, {2e11, 3e12}, 0.15),
                 "200 GB/s, 500 GB/s, 1 TB/s, 2 TB/s");
    COMPARE_TEXT(ticks_of({{}, Unit::Seconds, false}, {20.01e-6, 20.33e-6}, 0.2),
                 "20 µs, 20.1 µs, 20.2 µs, 20.3 µs");
    QVERIFY(!Scale({}, {-0.5, 0.5}).logarithmic());
    QCOMPARE(Scale({}, {7, 7}).share(7), 0.5);
  }

  void a_sweep_has_its_marks_and_its_gaps() {
    const Results sweep = made_up_sweep();
    const PlotData plot =
        scaling_plot(sweep.runs, sweep.environment, ScalingFigure::Speedup, ScalingCurves::Fastest);
    QCOMPARE(plot.curves.size(), 2U);
    QVERIFY(std::abs(plot.curves[0].points[14].y->median / (1e-10 * 0x1p26 / (5e-6 + 1e-12 * 0x1p26)) - 1) <
            1e-9);
    QVERIFY(!plot.curves[0].points[15].y);
    VERIFY_CONTAINS(plot.curves[0].points[15].tip, "skipped, too large");
    QCOMPARE(plot.marks.size(), 5U);
    QVERIFY(std::abs(plot.marks[1].value / 50505 - 1) < 0.02);
    QVERIFY(std::abs(plot.marks[2].value / 1e6 - 1) < 0.02);
    COMPARE_TEXT(plot.marks[4].label, "GPU L2, 50.0 MiB");
  }

  void a_missing_baseline_is_never_replaced_by_a_slower_one() {
    Results sweep = made_up_sweep();
    sweep.runs[3].measurements[1].status = Status::Skipped;
    const PlotData plot =
        scaling_plot(sweep.runs, sweep.environment, ScalingFigure::Speedup, ScalingCurves::Kernels);
    QVERIFY(plot.curves[3].points[2].y);
    QVERIFY(!plot.curves[3].points[3].y);
  }

  void what_passes_a_ceiling_is_flagged() {
    Results results = made_up_run(0.25);
    results.runs[0].measurements[3].beyond_peak = "too fast";
    const Content content = roofline_content(results.runs[0], record_of(results, {}));
    const auto& curves = std::get<PlotData>(content.charts.at(0).at(0)).curves;
    QVERIFY(curves.back().points[0].flagged);
    QVERIFY(!curves[curves.size() - 2].points[0].flagged);
    VERIFY_CONTAINS(content.warnings.at(0), "cuda/tuned is above its ceiling");
    VERIFY_CONTAINS(time_bars(results.runs[0], {}).rows[3].bars[0].remark, "above the card's peak");
  }

  void a_split_variant_has_a_roof_a_third_as_high() {
    Results results = made_up_run();
    Measurement& split = results.runs[0].measurements[3];
    split.precision = Precision::Split;
    results.environment.ceilings.push_back(
        {.device = split.device, .kind = "bf16", .value = 9e14, .method = ""});
    const Content content = roofline_content(results.runs[0], record_of(results, {}));
    const auto& curves = std::get<PlotData>(content.charts.at(0).at(0)).curves;
    const auto roof = std::ranges::find(curves, "GPU bf16 ÷ 3, 300 TFLOP/s", &PlotCurve::name);
    QVERIFY(roof != curves.end());
    QCOMPARE(roof->points.back().y.value().median, 3e14);
  }

  void every_sample_is_drawn_and_the_first_call_is_apart() {
    const Results results = made_up_run();
    const Run& run = results.runs[0];
    const Content content =
        breakdown_content(run, record_of(results, {}), *featured_samples(run), Scope::KernelOnly);
    const Bar& stack = std::get<BarData>(content.charts[0][0]).rows[1].bars[0];
    QCOMPARE(stack.segments.size(), 3U);
    QCOMPARE(stack.value->median, run.measurements[3].end_to_end->median);
    double counted = 0;
    for (const PlotPoint& column : std::get<PlotData>(content.charts[1][0]).curves[0].points)
      counted += column.y->median;
    QCOMPARE(counted, 20.0);
    const auto& in_order = std::get<PlotData>(content.charts[1][1]).curves;
    QCOMPARE(in_order[0].points.at(5).y->median, run.measurements[3].kernel->samples[5]);
    QVERIFY(!in_order[1].points.at(0).y);
    COMPARE_TEXT(in_order[1].points[0].label, "first call 72.1 µs");
  }

  void two_sweeps_are_laid_over_each_other() {
    const auto side = [](double slowdown) {
      return std::make_shared<Record>(record_of(made_up_sweep(slowdown), "file.json"));
    };
    const Contrast contrast(side(1), side(2));
    QCOMPARE(contrast.subjects().size(), 1);
    const auto curves = std::get<PlotData>(contrast.content(0, Scope::KernelOnly).charts.at(0).at(0)).curves;
    QCOMPARE(curves.size(), 8U);
    QVERIFY(curves[6].dashed && !curves[7].dashed);
    QCOMPARE(curves[7].points[0].y->median, 2 * curves[6].points[0].y->median);
  }

  void a_transfer_s_cpu_variant_is_not_drawn_as_skipped() {
    int sweeps = 0;
    for (const Results& results : recorded_results()) {
      if (!results.runs.at(0).is_transfer) continue;
      ++sweeps;
      const PlotData plot =
          scaling_plot(results.runs, results.environment, ScalingFigure::Speedup, ScalingCurves::Fastest);
      for (const PlotCurve& curve : plot.curves)
        QVERIFY2(curve.points.at(0).y.has_value(), qPrintable(curve.name));
    }
    QVERIFY(sweeps > 0);
  }

  void no_label_is_cut_or_covered() {
    std::vector<Results> all = recorded_results();
    all.insert(all.end(), {made_up_run(), made_up_sweep()});
    for (const Results& results : all) {
      for (const PlotData& plot : plots_of(results)) {
        COMPARE_TEXT(label_fault(plot, {700, 300}, 9), "");
        COMPARE_TEXT(label_fault(plot, {1880, 800}, 20), "");
      }
    }
  }

  void a_slide_is_light_and_stays_vectors_and_text() {
    const Results sweep = made_up_sweep();
    Run run = sweep.runs[3];
    run.measurements[2].variant = "<b>&";
    const Caption caption{"<script> & co", "Recorded on Some GPU"};
    for (const auto& [chart, word] :
         {std::pair{ChartData(time_bars(run, {})), "<b>&"}, {plots_of(sweep)[0], "GPU, with transfers"}}) {
      const Slide slide(*make_chart(chart, "chart"), caption);
      const QImage image = slide.image();
      QCOMPARE(image.size(), QSize(1920, 1080));
      QCOMPARE(image.pixelColor(20, 540), QColor(Qt::white));
      int blue = 0;
      for (int i = 0; i < 1920 * 1080; i += 7)
        blue += image.pixelColor(i % 1920, i / 1920) == colour_of(Ink::Gpu, palette_of(Theme::Light)) ? 1 : 0;
      QVERIFY(blue > 300);
      for (const QString& text : {caption.subject, caption.machine, QString(word)})
        VERIFY_CONTAINS(text_in_svg(slide.svg()), text);
      QVERIFY(!slide.svg().contains("<image"));
      QVERIFY(slide.pdf().startsWith("%PDF") && slide.pdf().contains("/FontFile") &&
              !slide.pdf().contains("/Subtype /Image"));
      VERIFY_CONTAINS(thrown_by(slide.writer(scratch_path("chart.doc"))),
                      "a chart is saved as .png, .svg or .pdf");
    }
  }

  void exported_tables_name_their_machine_and_hold_no_formula() {
    const Table table{"Times", {{{"variant"}}, {{"=cmd()"}}}};
    const Caption caption{"[mine](x)", "@Recorded"};
    COMPARE_TEXT(table_csv(table, caption), "variant,machine\n'=cmd(),'@Recorded\n");
    VERIFY_CONTAINS(table_markdown(table, caption), "Times: \\[mine\\](x). @Recorded\n");
  }
};

GPULAB_SUITE(PlotsTest, "plots");

}  // namespace gpulab::test

#include "plots_test.moc"
