#include "compute/analysis/timeline.hpp"
#include "tests/support/direct_run.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {

class TransferTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  // Sizes from part of one chunk to several turns of every lane's ring, none a whole number of chunks.
  void every_byte_arrives_both_ways() {
    for (const char* direction : {"upload", "download"}) {
      for (const char* shape : {"3x10007", "7x131071", "17x1000003"}) {
        for (const int threads : {1, 0}) {
          Request request = once_on(device(), "transfer", {{"shape", shape}, {"direction", direction}});
          request.sampling.threads = threads;
          for (const auto& m : run_directly(request).run.measurements)
            COMPARE_TEXT(outcome_of(m), "ok identical");
        }
      }
    }
  }

  void a_round_trip_brings_every_value_back_computed() {
    const DirectRun result = run_directly(
        once_on(device(), "transfer", {{"direction", "round-trip"}, {"work", "3"}, {"pieces", "2"}}),
        {{"x", tensor_of<double>({3}, {0.5, -3, 1e300})}});
    COMPARE_TEXT(faults_of(result), "");
    QCOMPARE(std::ssize(result.tensors), on_gpu() ? 6 : 1);
    const Tensor answer =
        on_gpu() ? tensor_of<double>({3}, {3.5, 0, 1e300}) : tensor_of<float>({3}, {3.5, 0, INFINITY});
    for (const auto& [variant, outputs] : result.tensors)
      QVERIFY2(outputs.at("out").same_bits(answer), variant.c_str());
  }

  void converting_paths_deliver_float32() {
    const DirectRun result =
        run_directly(once_on(device(), "transfer", {}), {{"x", tensor_of<double>({1, 2}, {0.1, 1e-60})}});
    const Tensor& out = result.tensors.at(variant(on_gpu() ? "copy-then-convert" : "convert")).at("out");
    QVERIFY(out.same_bits(tensor_of<float>({1, 2}, {0.1F, 0})));
  }

  void a_path_is_rated_by_the_bytes_that_cross() {
    const DirectRun result = run_directly(
        {.workload = "transfer", .settings = {{"shape", "1000"}}, .sampling = {.mode = Mode::Once}});
    QCOMPARE(result.of("cuda/copy-then-convert").bytes, 8000.0);
    QCOMPARE(result.of("cuda/convert-then-copy").bytes, 4000.0);
  }

  void the_classic_preset_is_four_shapes_unless_one_is_set() {
    const auto workloads = standard_catalog().describe(machine().environment());
    QCOMPARE(expand_series({"transfer", "classic"}, workloads).size(), 4U);
    QCOMPARE(expand_series({"transfer", "classic", {{"shape", "5x5"}}}, workloads).size(), 1U);
  }
};

GPULAB_DEVICE_SUITE(TransferTest, "transfer");

class StreamsTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void pieces_overlap_where_one_stream_does_not() {
    const DirectRun result = run_directly({.workload = "transfer",
                                           .preset = "round-trip",
                                           .devices = {device()},
                                           .sampling = {.budget = 0.05}});
    COMPARE_TEXT(faults_of(result), "");
    const std::vector<Span>& whole = result.of("cuda/pinned").timeline;
    QCOMPARE(whole.size(), 3U);
    QVERIFY(whole[0].end <= whole[1].begin && whole[1].end <= whole[2].begin);
    const std::vector<Span>& pieces = result.of("cuda/streams").timeline;
    QCOMPARE(pieces.size(), 24U);
    QCOMPARE(pieces[21].kind, Span::Kind::Upload);
    QVERIFY(pieces[1].begin < pieces[21].end);
    qInfo().noquote() << text_of(timeline_text(result.run));
  }
};

GPULAB_GPU_SUITE(StreamsTest, "streams");

class TimelineTest : public QObject {
  Q_OBJECT

 private slots:
  void each_stream_is_a_line_on_one_axis() {
    using enum Span::Kind;
    Run run;
    run.measurements.push_back({.variant = "cuda/streams",
                                .device = parse_device("cuda:0"),
                                .timeline = {{0, Upload, 0, 16e-6},
                                             {0, Compute, 16e-6, 20e-6},
                                             {1, Upload, 16e-6, 32e-6},
                                             {1, Download, 60e-6, 64e-6}}});
    const std::string text = timeline_text(run);
    VERIFY_CONTAINS(text, QRegularExpression(R"(streams .1 of 2. +u{16}K{4}\.{44} +20.0 µs)"));
    VERIFY_CONTAINS(text, QRegularExpression(R"(streams .2 of 2. +\.{16}u{16}\.{28}d{4} +64.0 µs)"));
    run.measurements[0].timeline.resize(1);
    COMPARE_TEXT(timeline_text(run), "");
  }
};

GPULAB_SUITE(TimelineTest, "timeline");

}  // namespace gpulab::test

#include "transfer_test.moc"
