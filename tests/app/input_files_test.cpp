// What a workload gets of a user's files.
#include <QImage>

#include "compute/formats/npy.hpp"
#include "tests/support/client_run.hpp"
#include "tests/support/program.hpp"

namespace gpulab::test {

class InputFilesTest : public QObject {
  Q_OBJECT

  /// "7:12 9:3", for the bins that are not empty.
  static QString counts_of(const QString& input) {
    const Ended ended =
        gpulab("run histogram --variant cpu/tuned --once --outputs counted --input x=" + input);
    if (ended.code != 0) return ended.error;
    const Tensor counts = read_npy(scratch_path("counted/cpu-tuned.counts.npy").toStdString()).tensor;
    QStringList bins;
    for (int bin = 0; bin < 256; ++bin) {
      if (counts.at(bin) > 0) bins << QString("%1:%2").arg(bin).arg(counts.at(bin));
    }
    return bins.join(' ');
  }

 private slots:
  void a_histogram_counts_only_what_its_pictures_hold() {
    QDir().mkpath(scratch_path("both"));
    QImage grey(5, 3, QImage::Format_Grayscale8);
    grey.fill(7);
    grey.scanLine(2)[4] = 9;
    QImage coloured(2, 4, QImage::Format_RGB32);
    coloured.fill(qRgb(1, 2, 200));
    QVERIFY(grey.save(scratch_path("both/grey.png")) && coloured.save(scratch_path("both/coloured.png")));
    COMPARE_TEXT(counts_of("both/grey.png"), "7:14 9:1");
    COMPARE_TEXT(counts_of("both/coloured.png"), "1:8 2:8 200:8");
    COMPARE_TEXT(counts_of("both"), "1:8 2:8 7:14 9:1 200:8");
  }

  void values_that_are_rounded_get_a_notice() {
    write_npy(scratch_path("wide.npy").toStdString(), tensor_of<double>({1, 1}, {0.1}));
    write_npy(scratch_path("fits.npy").toStdString(), tensor_of<float>({1, 1}, {0.1F}));
    const Ended ended = gpulab("run matmul --once --input a=wide.npy --input b=fits.npy");
    QCOMPARE(ended.code, 0);
    VERIFY_CONTAINS(ended.error, "a is rounded from float64 to float32");
    QCOMPARE(ended.error.count("rounded"), 1);
    QVERIFY(!gpulab("run reduce --once --input x=wide.npy").error.contains("rounded"));
  }
};

GPULAB_SUITE(InputFilesTest, "input_files");

}  // namespace gpulab::test

#include "input_files_test.moc"
