#include "compute/analysis/advice.hpp"
#include "compute/analysis/headline.hpp"
#include "compute/core/text.hpp"
#include "tests/support/sample_run.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {

/// Each test starts from a run that needs no advice, and changes one figure to either side of its threshold.
class AdviceTest : public QObject {
  Q_OBJECT

 private:
  Measurement& cpu() { return run_.measurements.at(0); }
  Measurement& gpu() { return run_.measurements.at(1); }
  std::string said() const { return join(advice(run_, environment_), "|"); }

  Run run_;
  Environment environment_;

 private slots:
  void init() {
    run_ = run_of({timed("cpu/tuned", 10e-3, 10e-3), timed("cuda/tuned", 1e-3, 1.9e-3)});
    run_.working_set = 1e9;
    gpu().launches = Launches{1, 132, 2e-6};
    gpu().conditions = Conditions{};
    environment_.gpus = {{0, "card", "9.0", 132, 50 << 20, 1 << 30}};
    environment_.cpu.cache_bytes = {{"L1", 32 << 10}, {"L3", 8 << 20}};
    COMPARE_TEXT(said(), "");
  }

  void a_small_grid() {
    gpu().launches->largest_grid = 0;  // A library hides it.
    COMPARE_TEXT(said(), "");
    gpu().launches->largest_grid = 131;
    VERIFY_CONTAINS(said(),
                    "too small to fill the GPU in cuda/tuned: at most 131 blocks for 132 multiprocessors");
  }

  void transfers_dominate() {
    gpu().end_to_end = summarize({4e-3});
    VERIFY_CONTAINS(said(), "75% of the GPU's end-to-end time goes to transfers");
  }

  void one_route_of_a_transfer_is_slow() {
    run_.measurements.push_back(timed("cuda/row-by-row", 40e-3, 40e-3));
    COMPARE_TEXT(said(), "");
    run_.is_transfer = true;
    COMPARE_TEXT(said(), "Over the same link, cuda/row-by-row took 40.0× as long as cuda/tuned.");
    run_.measurements.back() = timed("cuda/row-by-row", 1.4e-3, 1.4e-3);
    COMPARE_TEXT(said(), "");
  }

  void launch_cost_dominates() {
    gpu().launches->empty_kernel = 0.6e-3;
    VERIFY_CONTAINS(said(), "A kernel that does nothing takes 600 µs, and cuda/tuned takes 1.00 ms");
  }

  void the_data_fits_in_a_cache() {
    run_.working_set = 20 << 20;
    COMPARE_TEXT(said(), "");  // L2 was flushed, and each byte is read once.
    run_.request.sampling.cache = Cache::Warm;
    VERIFY_CONTAINS(said(), "The data (20.0 MiB) fits in the GPU's L2 cache (50.0 MiB)");
    QVERIFY(said().find("CPU's") == std::string::npos);
    run_.working_set = 8 << 20;
    VERIFY_CONTAINS(said(), "fits in the CPU's L3 cache");
  }

  void a_slow_first_call() {
    gpu().first_call = 2.9e-3;
    COMPARE_TEXT(said(), "");
    gpu().first_call = 0.25;
    VERIFY_CONTAINS(said(), "The first call of cuda/tuned took 250 ms, 250× its settled time");
  }

  void the_card_throttled() {
    gpu().conditions->throttled_by = {"power cap", "temperature"};
    COMPARE_TEXT(
        said(),
        "The card lowered its clock at times during cuda/tuned, because of its power cap and temperature.");
  }

  void another_process() {
    gpu().conditions->other_processes = 1;
    VERIFY_CONTAINS(said(), "Another process was using the GPU");
  }

  void noisy_samples() {
    cpu().kernel = summarize({8e-3, 10e-3, 12e-3});
    VERIFY_CONTAINS(said(), "The times of cpu/tuned are noisy");
  }

  void a_result_without_times_gets_none() {
    gpu().conditions->other_processes = 1;
    gpu().launches->largest_grid = 1;
    gpu().kernel = gpu().end_to_end = std::nullopt;
    COMPARE_TEXT(said(), "");
  }
};

GPULAB_SUITE(AdviceTest, "advice");

}  // namespace gpulab::test

#include "advice_test.moc"
