// Where a script's results go, and what must not be lost on the way.
#include "compute/core/results_file.hpp"
#include "tests/app/program.hpp"

namespace gpulab::test {

class DestinationsTest : public QObject {
  Q_OBJECT

  const QString smoke_ = "run axpy --preset smoke --device cpu --budget 0.01 ";

 private slots:
  void no_input_is_written_over() {
    QCOMPARE(gpulab(smoke_ + "--json a.json --outputs out").code, 0);
    const QByteArray results = read_whole(scratch_path("a.json"));
    for (const char* arguments : {"compare a.json a.json --json ./a.json", "report a.json --html a.json",
                                  "run reduce --input x=out/cpu-tuned.out.npy --csv out/cpu-tuned.out.npy"}) {
      const Ended ended = gpulab(arguments);
      QCOMPARE(ended.code, 2);
      VERIFY_CONTAINS(ended.error, "would replace the input");
    }
    QCOMPARE(read_whole(scratch_path("a.json")), results);
    VERIFY_CONTAINS(gpulab(smoke_ + "--json b --csv ./b").error, "give each its own file");
  }

  void one_destination_s_failure_costs_no_other() {
    const Ended ended = gpulab_after("exec >/dev/full; exec", smoke_ + "--json /dev/full --csv kept.csv");
    QCOMPARE(ended.code, 2);
    VERIFY_CONTAINS(ended.error, "standard output cannot be written");
    VERIFY_CONTAINS(read_whole(scratch_path("kept.csv")), "cpu/tuned");
  }

  void a_log_on_standard_output_is_added_to() {
    write_scratch("log", "an earlier line\n");
    QCOMPARE(gpulab_after("exec >>log; exec", smoke_ + "--csv /dev/stdout").code, 0);
    VERIFY_CONTAINS(read_whole(scratch_path("log")),
                    QRegularExpression("^an earlier line\n[^$]*\nworkload,parameters,"));
  }

  void a_time_limit_keeps_what_has_finished() {
    const Ended ended = gpulab_after(
        "exec timeout --preserve-status 3",
        "run planted --set fault=slow --variant cpu/before,cpu/planted --once --json cut.json --engine \"" +
            program_path("gpulab-test-engine") + "\"");
    QCOMPARE(ended.code, 130);
    const Run run = read_results(scratch_path("cut.json").toStdString()).runs.at(0);
    QCOMPARE(run.measurements.at(0).status, Status::Ok);
    QCOMPARE(run.measurements.at(1).status, Status::Cancelled);
  }

  void outputs_that_would_not_be_written_are_refused() {
    VERIFY_CONTAINS(gpulab("run reduce --growth --outputs grown").error, "--growth keeps no outputs");
  }
};

GPULAB_SUITE(DestinationsTest, "destinations");

}  // namespace gpulab::test

#include "destinations_test.moc"
