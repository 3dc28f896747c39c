#include "compute/analysis/scaling.hpp"
#include "compute/analysis/roofline.hpp"
#include "compute/core/text.hpp"
#include "compute/model/command_line.hpp"
#include "compute/model/sweep.hpp"
#include "tests/support/sample_run.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {
namespace {

/// The CPU takes 1 ns an element. The GPU's kernel takes a flat 4 us, and its transfers 2 ns an element.
Series sweep_of(const std::string& text) {
  Series series;
  for (const Request& request :
       expand_series({.workload = "axpy", .group = {.sweep = parse_sweep(text)}}, {})) {
    const double n = sweep_position(request);
    Run& run = series.emplace_back(
        run_of({timed("cpu/tuned", n * 1e-9, n * 1e-9), timed("cuda/tuned", 4e-6, 4e-6 + n * 2e-9)}));
    run.request = request;
    run.working_set = 8 * n;
  }
  return series;
}

Environment machine_with_ceilings() {
  Environment environment;
  environment.gpus = {{.name = "card",
                       .compute_capability = "9.0",
                       .l2_bytes = 1 << 20,
                       .peaks = {{"memory", 1e12}, {"float32", 1e13}}}};
  environment.ceilings = {{first_gpu, "memory", 9e11, ""},
                          {first_gpu, "float32", 9e12, ""},
                          {first_gpu, "bf16", 9e13, ""},
                          {first_gpu, "launch", 2e-6, ""}};
  return environment;
}

Run one_kernel(double seconds, double bytes, double flops, Precision precision = Precision::Full) {
  Run run = run_of({timed("cuda/k", seconds, 1)});
  run.working_set = run.measurements[0].bytes = bytes;
  run.measurements[0].flops = flops;
  run.measurements[0].precision = precision;
  return run;
}

}  // namespace

class ScalingTest : public QObject {
  Q_OBJECT

 private slots:
  void sweeps_are_read_and_written_back() {
    COMPARE_TEXT(join(parse_sweep("n=2^10..2^12, 5000").values, " "), "2^10 2^11 2^12 5000");
    COMPARE_TEXT(join(parse_sweep("delta=0.125..0.6").values, " "), "0.125 0.25 0.5");
    COMPARE_TEXT(join(parse_sweep("shape=2x3,4x5").values, " "), "2x3 4x5");
    for (const char* text : {"n=2^10..2^26", "threads=1..8,12", "n=3,5", "n=1e6,2e6", "a=-1,0,1"})
      COMPARE_TEXT(to_text(parse_sweep(text)), text);
    COMPARE_TEXT(command_line(whole_series(sweep_of("n=1..8")[1].request)),
                 "gpulab sweep axpy --over n=1..8");
  }

  void bad_sweeps_are_refused_with_the_cause() {
    const auto refusal = [](const char* text) { return thrown_by([=] { parse_sweep(text); }); };
    VERIFY_CONTAINS(refusal("n"), "is not a sweep");
    VERIFY_CONTAINS(refusal("n=1,,2"), "a value is missing");
    for (const char* range : {"n=0..8", "n=8..1", "n=1..", "n=1...8", "n=1..2..4"})
      VERIFY_CONTAINS(refusal(range), "is not a range");
    VERIFY_CONTAINS(refusal("n=1e-300..1e300"), "at most 200");
  }

  void break_even_lies_where_the_curves_cross() {
    const Series series = sweep_of("n=2^8..2^20");
    const BreakEven kernel = break_even(series, Scope::KernelOnly);
    QCOMPARE(kernel.below, 2048);
    QCOMPARE(kernel.above, 4096);
    QVERIFY(std::abs(kernel.position - 4000) < 1);
    QCOMPARE(break_even(series, Scope::EndToEnd).kind, BreakEven::Kind::Never);
    COMPARE_TEXT(scaling_headline(series).sentence, "The GPU's kernel pays from about n = 4,000");
    COMPARE_TEXT(estimate_text(9.6) + " " + estimate_text(1.3), "10 2");
    QCOMPARE(break_even(sweep_of("n=2^20,2^14"), Scope::KernelOnly).kind, BreakEven::Kind::Always);
  }

  void a_lead_within_the_interval_or_a_wrong_result_does_not_count() {
    QCOMPARE(break_even(sweep_of("n=1000,4020"), Scope::KernelOnly).kind, BreakEven::Kind::Never);
    QVERIFY(break_even(sweep_of("n=4020,8000"), Scope::KernelOnly).position > 4020);
    Series series = sweep_of("n=1000,1e6");
    series[1].measurements[1].check->verdict = Verdict::Wrong;
    QCOMPARE(break_even(series, Scope::KernelOnly).kind, BreakEven::Kind::Unknown);
    COMPARE_TEXT(scaling_headline(series).warning, "cuda/tuned gave a wrong result at 1e6");
  }

  void a_lead_that_does_not_last_is_named_but_is_no_break_even() {
    Series series = sweep_of("n=2^10..2^16");
    series[4].measurements[1] = timed("cuda/tuned", 1, 1);
    QCOMPARE(break_even(series, Scope::KernelOnly).above, 32768);
    VERIFY_CONTAINS(join(scaling_headline(series).details, "\n"),
                    "ahead from 2^15 on; ahead at n = 2^12, 2^13, but");
    series.resize(5);
    QCOMPARE(break_even(series, Scope::KernelOnly).kind, BreakEven::Kind::Never);
    VERIFY_CONTAINS(join(scaling_headline(series).details, "\n"),
                    "Kernel only: ahead at n = 2^12, 2^13, but");
  }

  void caches_are_marked_where_the_data_outgrows_them() {
    Environment environment = machine_with_ceilings();
    environment.cpu.cache_bytes = {{"L1", 48 << 10}, {"L3", 1 << 30}};
    const auto marks = cache_marks(sweep_of("n=2^8..2^20"), environment);
    COMPARE_TEXT(join(names_of(marks, &CacheMark::label), "; "), "CPU L1, 48.0 KiB; GPU L2, 1.00 MiB");
    QCOMPARE(std::llround(marks[0].position), 6144);
  }

  void a_variant_heading_past_the_limit_is_skipped() {
    Series series = sweep_of("n=1e9,2e9,4e10");
    const Request last = series.back().request;
    series.pop_back();
    const auto skips = skipping_slow_variants(last, series).group.skips;
    QCOMPARE(skips.size(), 1);
    VERIFY_CONTAINS(skips.at("cpu/tuned@cpu"), "about 40.0 s");
  }

  void two_equal_sweeps_in_one_file_stay_apart() {
    Series both = sweep_of("threads=1,2");
    QCOMPARE(both[1].request.sampling.threads, 2);
    std::ranges::copy(sweep_of("threads=1,2"), std::back_inserter(both));
    QCOMPARE(group_series(both).size(), 2);
  }

  void the_roofline_names_what_bounds_a_kernel() {
    const auto said = [](const Run& run) { return roofline(run, machine_with_ceilings()).at(0).sentence; };
    COMPARE_TEXT(
        said(one_kernel(2e-3, 9e8, 1e6)),
        "cuda/k is nearest to the ceiling of memory bandwidth, and reaches 50% of the measured 900 GB/s.");
    VERIFY_CONTAINS(said(one_kernel(1.25e-3, 9e8, 1e6)), "is bound by memory bandwidth, and reaches 80%");
    VERIFY_CONTAINS(said(one_kernel(2e-3, 1e6, 9e9)), "float32 arithmetic, and reaches 50%");
    VERIFY_CONTAINS(said(one_kernel(2e-3, 1e6, 3e10, Precision::SplitBf16)),
                    "bf16 arithmetic, and reaches 50%");
    Run layer = one_kernel(2e-3, 1e6, 3e10, Precision::Split);
    layer.request.workload = "conv2d";
    COMPARE_TEXT(roofline(layer, machine_with_ceilings()).at(0).arithmetic, "tf32");
    VERIFY_CONTAINS(said(one_kernel(2.2e-6, 100, 100)), "the cost of a launch");
    VERIFY_CONTAINS(said(one_kernel(1, 9e9, 100)), "reaches only 1.0%");
    VERIFY_CONTAINS(said(one_kernel(1e-4, 9e8, 0)), "one of the two times is wrong");
    QVERIFY(roofline(one_kernel(1, 1, 1), {}).empty());
  }

  void a_rate_above_the_hardware_is_flagged() {
    const auto flagged = [](Run run) {
      flag_beyond_peak(run.measurements[0], run, machine_with_ceilings().gpus[0]);
      return run;
    };
    const Run impossible = flagged(one_kernel(1e-4, 1e9, 0));
    VERIFY_CONTAINS(impossible.measurements[0].beyond_peak,
                    "10.0 TB/s is above the card's peak memory bandwidth of 1.00 TB/s");
    COMPARE_TEXT(headline(impossible).warning, "cuda/k seems faster than the card can be");
    VERIFY_CONTAINS(flagged(one_kernel(1e-4, 1, 2e9)).measurements[0].beyond_peak, "float32 arithmetic");
    const Measurement cached = flagged(one_kernel(1e-7, 1e6, 0)).measurements[0];
    COMPARE_TEXT(cached.beyond_peak, "");
    VERIFY_CONTAINS(cached.notes.at(0), "stays in the L2 cache");
    COMPARE_TEXT(flagged(one_kernel(1.01e-3, 1e9, 1e9)).measurements[0].beyond_peak, "");
  }
};

GPULAB_SUITE(ScalingTest, "scaling");

}  // namespace gpulab::test

#include "scaling_test.moc"
