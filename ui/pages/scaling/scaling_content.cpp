#include "ui/pages/scaling/scaling_content.hpp"
#include "ui/charts/bar_data.hpp"

#include "compute/analysis/roofline.hpp"
#include "compute/analysis/table.hpp"
#include "compute/client/record_text.hpp"
#include "compute/core/text.hpp"
#include "ui/pages/scaling/sweep_plot.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {
namespace {

using Side = const Measurement* Contenders::*;

// With more operations than this for each byte, people speak of FLOP/s and not of GB/s.
constexpr double arithmetic_intensity = 10;

bool has_side(const Series& sweep, Side side) {
  return std::ranges::any_of(sweep, [&](const Run& run) { return is_timed(contenders(run).*side); });
}

/// What speedups are measured against. It is of the same kind at every point of the sweep. A point that lacks
/// it gets no speedup, rather than one against something slower.
struct Baseline {
  QString name;
  std::function<const Measurement*(const Run&, const Measurement&)> at;
};

Baseline baseline_of(const Series& sweep) {
  const auto side = [](Side which) {
    return [which](const Run& run, const Measurement&) { return contenders(run).*which; };
  };
  const auto first =
      std::ranges::find_if(sweep, [](const Run& run) { return speedup_baseline(run) != nullptr; });
  if (first != sweep.end() && first->is_transfer) {
    const Measurement* path = speedup_baseline(*first);
    return {qt(path->variant), [key = path->key()](const Run& run, const Measurement&) {
              return find_by(run.measurements, &Measurement::key, key);
            }};
  }
  if (has_both_sides(sweep)) return {"the fastest all-core CPU variant", side(&Contenders::cpu)};
  if (sweep[0].request.group.series_key != threads_key && has_side(sweep, &Contenders::serial))
    return {"one plain thread", side(&Contenders::serial)};
  return {qt_format("the same variant at {} {}", sweep[0].request.group.series_key, series_value(sweep[0])),
          [&sweep](const Run&, const Measurement& m) {
            return find_by(sweep[0].measurements, &Measurement::key, m.key());
          }};
}

class ScalingPlotter {
 public:
  ScalingPlotter(const Series& sweep, ScalingFigure figure)
      : sweep_(sweep), figure_(figure), baseline_(baseline_of(sweep)) {
    for (const Run& run : sweep) {
      for (const Measurement& m : run.measurements) {
        if (m.timed()) in_flops_ = m.flops > arithmetic_intensity * m.bytes;
      }
    }
  }

  PlotData frame(const QString& scope) const {
    using Unit = PlotAxis::Unit;
    PlotData plot{
        .title = "Time", .x = sweep_axis(sweep_[0]), .y = {"median time", Unit::Seconds}, .lane = "skipped"};
    if (figure_ == ScalingFigure::Throughput) {
      plot.title = "Throughput";
      plot.y = {in_flops_ ? "operations a second" : "bytes a second",
                in_flops_ ? Unit::FlopsPerSecond : Unit::BytesPerSecond};
    } else if (figure_ == ScalingFigure::Speedup) {
      plot.title = "Speedup over " + baseline_.name;
      plot.y = {"speedup", Unit::Ratio};
      plot.marks.push_back({PlotMark::Kind::Level, 1, {}, "As fast as " + baseline_.name});
    }
    plot.title += scope;
    return plot;
  }

  void add_point(PlotCurve& curve, int index, const Measurement& m, Scope scope) const {
    const Run& run = sweep_[index];
    PlotPoint point{.x = sweep_position(run), .y = {}, .flagged = !m.beyond_peak.empty(), .target = index};
    point.tip =
        qt_format("{}{}, {} {}: ", run.label(m), caveat(m), run.request.group.series_key, series_value(run));
    if (!m.timed()) {
      point.tip += qt(outcome_word(m) + (m.reason.empty() ? "" : ", " + m.reason));
      if (m.faulty()) point.label = qt(outcome_word(m));
      point.flagged = m.faulty();
      curve.points.push_back(point);
      return;
    }
    const Timing& time = timing_of(m, scope);
    point.y = time;
    point.tip +=
        qt(describe_timing(time) + (scope == Scope::EndToEnd && m.on_gpu() ? " with transfers" : ""));
    if (figure_ == ScalingFigure::Throughput) {
      const double work = in_flops_ ? m.flops : m.bytes;
      point.y = {work / time.median, work / time.high, work / time.low};
      point.tip += qt(", " + rate_text(in_flops_ ? "float32" : "memory", point.y->median));
    } else if (figure_ == ScalingFigure::Speedup) {
      const Measurement* base = baseline_.at(run, m);
      if (is_timed(base) && earns_speedup(run, m)) {
        point.y = base == &m ? exactly(1) : speedup(timing_of(*base, scope), time);
        point.tip += qt_format(", {} than {}", format_speedup(point.y->median), base->variant);
      } else {
        point.y.reset();
        point.tip += is_timed(base) ? ", which earns no speedup" : ", with no time for " + baseline_.name;
      }
    }
    if (point.flagged) point.tip += "\n" + qt(m.beyond_peak);
    curve.points.push_back(point);
  }

  PlotCurve side_curve(PlotCurve curve, Side side, Scope scope) const {
    for (int i = 0; i < std::ssize(sweep_); ++i) {
      const auto& all = sweep_[i].measurements;
      const auto left_out = std::ranges::find_if(all, [&](const Measurement& m) {
        return m.status != Status::Unsupported && !m.timed() && m.on_gpu() == (side == &Contenders::gpu) &&
               (side != &Contenders::serial || m.serial);
      });
      if (const Measurement* m = contenders(sweep_[i]).*side) {
        add_point(curve, i, *m, scope);
      } else if (left_out != all.end()) {
        add_point(curve, i, *left_out, scope);
      }
    }
    return curve;
  }

  std::vector<PlotCurve> fastest_curves() const {
    std::vector<PlotCurve> curves{
        side_curve({"GPU, kernel only", Ink::Gpu}, &Contenders::gpu, Scope::KernelOnly),
        side_curve({.name = "GPU, with transfers", .ink = family_ink(true, 1), .shape = 1, .dashed = true},
                   &Contenders::gpu, Scope::EndToEnd)};
    if (figure_ == ScalingFigure::Speedup) return curves;
    curves.push_back(side_curve({.name = "CPU, all threads", .ink = Ink::Cpu, .shape = 2}, &Contenders::cpu,
                                Scope::KernelOnly));
    if (has_side(sweep_, &Contenders::serial))
      curves.push_back(side_curve({.name = "CPU, one plain thread", .ink = family_ink(false, 1), .shape = 3},
                                  &Contenders::serial, Scope::KernelOnly));
    return curves;
  }

  std::vector<PlotCurve> variant_curves(Scope scope) const {
    std::vector<PlotCurve> curves;
    CurveStyles styles;
    for (const auto& [label, measurements] : series_rows(sweep_)) {
      const Measurement& any =
          **std::ranges::find_if(measurements, [](const Measurement* m) { return m != nullptr; });
      // A transfer's CPU variant does only a part of the job.
      if (figure_ == ScalingFigure::Speedup && sweep_[0].is_transfer && !any.on_gpu() &&
          has_side(sweep_, &Contenders::gpu))
        continue;
      const std::string note = label.ends_with(to_string(any.precision)) ? "" : precision_note(any);
      PlotCurve& curve =
          curves.emplace_back(styles.next(qt(variant_title(label, any.serial) + note), any.on_gpu()));
      for (int i = 0; i < std::ssize(sweep_); ++i) {
        if (measurements[i] != nullptr) add_point(curve, i, *measurements[i], scope);
      }
    }
    return curves;
  }

 private:
  const Series& sweep_;
  ScalingFigure figure_;
  Baseline baseline_;
  bool in_flops_ = false;
};

void mark_break_even(PlotData& plot, const Series& sweep, Scope scope) {
  const BreakEven found = break_even(sweep, scope);
  if (found.kind != BreakEven::Kind::Crossing) return;
  const bool kernel = scope == Scope::KernelOnly;
  // Two digits: it is an estimate between two points.
  plot.marks.push_back(
      {PlotMark::Kind::Answer, found.position,
       qt((kernel ? "break-even ≈ " : "with transfers ≈ ") + estimate_text(found.position)),
       qt_format("The break-even point, estimated: the GPU is not ahead at {}, and stays ahead from {}.",
                 position_text(found.below), position_text(found.above)),
       family_ink(true, kernel ? 0 : 1)});
}

}  // namespace

PlotData scaling_plot(const Series& sweep, const Environment& environment, ScalingFigure figure,
                      ScalingCurves curves) {
  const ScalingPlotter plotter(sweep, figure);
  const bool fastest = curves == ScalingCurves::Fastest && has_both_sides(sweep);
  const Scope scope = curves == ScalingCurves::WithTransfers ? Scope::EndToEnd : Scope::KernelOnly;
  const bool has_transfers = !sweep[0].is_transfer && has_side(sweep, &Contenders::gpu);
  PlotData plot =
      plotter.frame(fastest ? figure == ScalingFigure::Speedup ? "" : " of the fastest variant on each side"
                    : !has_transfers             ? ""
                    : scope == Scope::KernelOnly ? ", kernel only"
                                                 : ", with transfers");
  plot.curves = fastest ? plotter.fastest_curves() : plotter.variant_curves(scope);
  sort_points(plot);
  for (const Scope marked : {Scope::KernelOnly, Scope::EndToEnd}) {
    if (fastest || marked == scope) mark_break_even(plot, sweep, marked);
  }
  for (const CacheMark& cache : cache_marks(sweep, environment)) {
    plot.marks.push_back({PlotMark::Kind::Landmark, cache.position, qt(cache.label),
                          qt_format("From here on the data is larger than this cache: {}.", cache.label),
                          cache.on_gpu ? Ink::Gpu : Ink::Cpu});
  }
  return plot;
}

Content scaling_words(const Series& sweep, const Record& record) {
  return {.sentences = skipped_points(sweep),
          .tables = {{"Every point", series_sheet(sweep)}},
          .notes = {"Bands are 95% intervals. Dotted lines show where the data outgrows a cache."},
          .answer = scaling_headline(sweep),
          .subject = qt_format("{} over {}", series_name(sweep[0]), sweep[0].request.group.series_key),
          .machine = machine_of(record, std::ranges::max(sweep, {}, &Run::threads)),
          .stamp = stamp_of(record)};
}

}  // namespace gpulab
