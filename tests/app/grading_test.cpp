// gpulab trace, gpulab grade and problem files, as a script uses them.
#include <QJsonArray>

#include "compute/core/stopwatch.hpp"
#include "compute/core/text.hpp"
#include "compute/formats/npy.hpp"
#include "tests/support/client_run.hpp"
#include "tests/support/program.hpp"

namespace gpulab::test {
namespace {

void write_code(const QString& name, const std::string& text) {
  QDir().mkpath(QFileInfo(scratch_path(name)).path());
  write_scratch(name, QByteArray::fromStdString(text));
}

/// By each student's folder.
QMap<QString, QString> reasons_in(const Ended& ended) {
  QMap<QString, QString> reasons;
  for (const QJsonValue one : ended.json()["submissions"].toArray())
    reasons[one["file"].toString().section('/', -2, -2)] =
        one["verdict"].toString() + ": " + one["reason"].toString();
  return reasons;
}

constexpr const char* softmax_problem = R"(// Normalise a vector.
// gpulab: problem=softmax
// gpulab: size n=4000
// gpulab: scalar heat=2
// gpulab: input x float32[n]
// gpulab: output y float32[n]
// gpulab: case n=500
// gpulab: case n=33 heat=0.5
// gpulab: block=64 grid=ceil(n/64)
__device__ double reference(const float* x, int n, float heat, int64_t i) {
  double sum = 0;
  for (int k = 0; k < n; ++k) sum += __expf(x[k] / heat);
  return __expf(x[i] / heat) / sum;
}
)";

}  // namespace

class GradingTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private slots:
  void trace_gives_counts_faults_and_an_exit_code() {
    write_code("tile.cu", sample_kernel("trace/tile-32"));
    const Ended counted = gpulab("trace axpy --kernel tile.cu --set n=65536 --set dtype=float32 --json -");
    QCOMPARE(counted.code, 0);
    QCOMPARE(counted.json()["totals"].toObject()["shared_wavefronts"].toInt(), 67584);
    QCOMPARE(counted.json()["lines"].toArray()[1].toObject()["line"].toInt(), 9);
    const Ended stray = gpulab("trace axpy --kernel tile.cu --set n=1000 --json -");
    QCOMPARE(stray.code, 1);
    COMPARE_TEXT(stray.json()["faults"].toArray()[0].toObject()["kind"].toString(), "out-of-bounds");
    VERIFY_CONTAINS(gpulab("trace transpose --variant cuda/shared --set rows=64").out,
                    "it takes 32 wavefronts, where 1 would do");
    QCOMPARE(gpulab("trace axpy").code, 2);
    VERIFY_CONTAINS(gpulab("trace axpy --variant cuda/cublas").error, "cuda/cublas");
    VERIFY_CONTAINS(gpulab("trace matmul --variant cuda/naive --set m=2048 --set n=2048 --set k=2048").error,
                    "simulating it would take about");
  }

  void the_simulator_is_never_timed_nor_chosen_unasked() {
    const Ended both = gpulab("run axpy --set n=5000 --device cpu,sim --budget 0.01 --json -");
    QCOMPARE(both.code, 0);
    int simulated = 0;
    for (const QJsonValue m : both.json()["runs"].toArray()[0].toObject()["measurements"].toArray()) {
      if (m["device"] != "sim") continue;
      ++simulated;
      for (const char* time : {"kernel", "end_to_end", "first_call", "build_time"})
        QVERIFY(m[time].isUndefined());
    }
    QCOMPARE(simulated, 3);
    QVERIFY(!gpulab("run axpy --set n=5000 --once --json -").out.contains("\"sim\""));
  }

  void a_class_is_graded_and_no_trick_passes() {
    const std::string right = axpy_kernel(right_axpy).source;
    write_code("secret.cuh", "#define SECRET\n");
    const std::map<QString, std::pair<std::string, const char*>> students{
        {"alice", {right, "pass: "}},
        {"=bob", {sample_kernel("wrong/ignores-y"), "should be"}},
        {"carol", {sample_kernel("wrong/no-bound"), "out of bounds"}},
        {"dave", {"__global__ void kernel(T a, const T* x, const T* y, T* out, int n) {}", "never written"}},
        {"erin", {axpy_kernel("for (;;) printf(\"%lld\\n\", i);").source, "still in a loop"}},
        {"frank", {"oops", "does not compile: line 1"}},
        {"grace", {"#include \"../alice/hw1.cu\"\n", "may include only"}},
        {"heidi",
         {"#define F <" + scratch_path("secret.cuh").toStdString() + ">\n#/**/inc\\\nlude F\n" + right,
          "line 2: a submission is one file"}},
        {"ivan",
         {"__device__ T kept[1 << 17];\n" +
              axpy_kernel("if (i < n) { if (kept[i] == 0) kept[i] = a * x[i] + y[i]; out[i] = kept[i]; }")
                  .source,
          "keep nothing"}},
        {"judy",
         {axpy_kernel("if (i < n) out[i] = const_cast<T*>(x)[i] = const_cast<T*>(y)[i] = 0;").source,
          "leave its inputs"}},
        {"mallory", {axpy_kernel("if (i < n) out[i] = 11 * i;").source, "should be"}},
        {"niaj", {std::string("\xFF\xFEk\0", 4), "not plain text"}},
        {"olivia",
         {axpy_kernel(std::string(right_axpy) + "asm volatile(\"cp.async.commit_group;\");").source,
          "does not know"}},
        {"peggy", {"\xEF\xBB\xBF#include <stdio.h>\r\n" + right, "pass: "}}};
    for (const auto& [name, work] : students) write_code("class/" + name + "/hw1.cu", work.first);
    const Ended ended = gpulab("grade axpy class --json - --csv grades.csv");
    QCOMPARE(ended.code, 1);
    const QMap<QString, QString> reasons = reasons_in(ended);
    QCOMPARE(reasons.size(), students.size());
    for (const auto& [name, work] : students) VERIFY_CONTAINS(reasons[name], work.second);
    QCOMPARE(ended.out.count("\"verdict\": \"pass\""), 2);
    VERIFY_CONTAINS(read_whole(scratch_path("grades.csv")), "alice,class/alice/hw1.cu,pass,4 of 4");
    QVERIFY(!read_whole(scratch_path("grades.csv")).contains("\n=bob"));

    const Ended again = gpulab("grade axpy class/alice/hw1.cu --json -");
    QCOMPARE(again.code, 0);
    QVERIFY(again.json()["settings"] != ended.json()["settings"]);
    VERIFY_CONTAINS(gpulab("grade axpy class --csv class/alice/hw1.cu").error, "would replace");
    QCOMPARE(gpulab("grade axpy class --set colour=red").code, 2);
    write_code("cheat/hw.cu",
               "__global__ void kernel(const T* in, T* out, int n, float d) { store_pixel(out, "
               "turn_hue(load_pixel(in), d)); }");
    VERIFY_CONTAINS(gpulab("grade hue cheat").out, "\"turn_hue\" is undefined");
  }

  void a_class_can_be_given_its_block() {
    const auto written_for = [](const std::string& side) {
      return replace_all(R"(__global__ void kernel(const float* x, float* y, int rows, int columns) {
        const int row = blockIdx.y * SIDE + threadIdx.y, column = blockIdx.x * SIDE + threadIdx.x;
        if (row < rows && column < columns) y[column * rows + row] = x[row * columns + column]; })",
                         "SIDE", side);
    };
    write_code("turn/told/a.cu", written_for("16"));
    write_code("turn/own/a.cu", written_for("8") + "\n// gpulab: block=8x8");
    VERIFY_CONTAINS(reasons_in(gpulab("grade transpose turn --json -"))["told"], "has one dimension");
    QCOMPARE(gpulab("grade transpose turn --block 16x16").code, 0);
    for (const char* block : {"(16,16)", "dim3(16,16)"})
      QCOMPARE(
          gpulab(QString("grade transpose turn --grid dim3((columns+15)/16,(rows+15)/16) --block ") + block)
              .code,
          0);
    const Ended unknown = gpulab("grade transpose turn --block 16x16 --grid ceil(M/16),ceil(N/16) --csv -");
    QVERIFY(unknown.code == 2 && unknown.out.isEmpty());
    const Ended rounded_down = gpulab("grade transpose turn --block 16x16 --grid columns/16,rows/16");
    VERIFY_CONTAINS(rounded_down.error, "round up, as in ceil");
    QCOMPARE(rounded_down.code, 2);
    const Ended large = gpulab("grade transpose turn --block 16x16 --preset classic --device sim");
    QCOMPARE(large.code, 0);
    VERIFY_CONTAINS(large.error, "8192x8192 float32 is too large for the simulator");

    write_code("turn/own/src/b.cu", written_for("8") + "\n// gpulab: block=8x8 grid=ceil(M/8)");
    write_code("turn/told/b.cu", written_for("16"));
    const Ended mixed = gpulab("grade transpose turn --csv -");
    QCOMPARE(mixed.code, 1);
    for (const char* row : {"\nown,turn/own/a.cu,pass", "\nown/src,turn/own/src/b.cu,fail", "\ntold/a,",
                            "\ntold/b,", "blocks of 256)"})
      VERIFY_CONTAINS(mixed.out, row);
    VERIFY_CONTAINS(mixed.error, "if the class wrote for a certain block");
    const Ended typo = gpulab("grade transpose turn --block 160x16");
    QCOMPARE(typo.code, 2);
    VERIFY_CONTAINS(typo.error, "2,560 threads");
    write_code("row-sums.cu", sample_kernel("row-sums"));
    VERIFY_CONTAINS(gpulab("grade row-sums.cu turn --block 64").error, "names the launch itself");
  }

  void a_problem_file_is_a_workload() {
    write_code("row-sums.cu", sample_kernel("row-sums"));
    const Ended own = gpulab("run row-sums.cu --device sim --set rows=41 --json sums.json");
    QCOMPARE(own.code, 0);
    VERIFY_CONTAINS(own.out, "rows=41 columns=77");
    QCOMPARE(gpulab("report sums.json --html sums.html").code, 0);
    QCOMPARE(gpulab("run row-sums.cu").code, 3);
    QCOMPARE(gpulab("sweep row-sums.cu --device sim --over columns=1,1000").code, 0);
    VERIFY_CONTAINS(gpulab("trace row-sums.cu").out, "where 4 would do");

    const std::string head =
        "__global__ void k(float* m, float* sums, int rows, int columns) { int r = global_thread(); float s "
        "= 0; if (r >= rows) return;";
    write_code("sums/backwards/a.cu",
               head + "for (int c = columns; c-- > 0;) s += m[r * columns + c]; sums[r] = s; }");
    write_code("sums/short/a.cu",
               head + "for (int c = 0; c + 1 < columns; ++c) s += m[r * columns + c]; sums[r] = s; }");
    write_code("sums/fixed/a.cu", head + "for (int c = 0; c < 77; ++c) s += m[r * 77 + c]; sums[r] = s; }");
    write_code("sums/halves/a.cu",
               "#include <cuda_fp16.h>\n" + head +
                   "for (int c = 0; c < columns; ++c) s += float(half(m[r * columns + c])); sums[r] = s; }");
    write_code("sums/peeks/a.cu", head + "sums[r] = reference(m, rows, columns, r); }");
    const QMap<QString, QString> reasons = reasons_in(gpulab("grade row-sums.cu sums --json -"));
    COMPARE_TEXT(reasons["backwards"], "pass: ");
    for (const char* name : {"short", "fixed", "halves"}) VERIFY_CONTAINS(reasons[name], "fail: ");
    VERIFY_CONTAINS(reasons["peeks"], "\"reference\" is undefined");
  }

  void small_values_are_held_to_their_own_size() {
    write_code("softmax.cu", softmax_problem);
    const std::string head =
        "__global__ void k(const float* x, float* y, int n, float heat) { int i = global_thread(); if (i >= "
        "n) return; float s = 0;";
    write_code("soft/right/a.cu",
               head + "for (int k = 0; k < n; ++k) s += expf(x[k] / heat); y[i] = expf(x[i] / heat) / s; }");
    write_code("soft/zeros/a.cu", head + "y[i] = s; }");
    write_code("soft/cold/a.cu",
               head + "for (int k = 0; k < n; ++k) s += expf(x[k] / 2); y[i] = expf(x[i] / 2) / s; }");
    const QMap<QString, QString> reasons = reasons_in(gpulab("grade softmax.cu soft --json -"));
    COMPARE_TEXT(reasons["right"], "pass: ");
    VERIFY_CONTAINS(reasons["zeros"], "fail: ");
    VERIFY_CONTAINS(reasons["cold"], "heat=0.5");
  }

  void limits_expected_files_and_mistakes_in_a_problem() {
    write_code("limited.cu",
               "// gpulab: limit global_load_sectors=rows*columns/4\n" + sample_kernel("row-sums"));
    VERIFY_CONTAINS(gpulab("run limited.cu --device sim").out,
                    "23,100 global load sectors, and the problem allows 5,775");

    write_code("total.cu",
               "// gpulab: problem=total\n// gpulab: size n=9\n// gpulab: input x int32[n]\n// gpulab: "
               "output sum int32 zeros\n"
               "__global__ void kernel(const int* x, int* sum, int n) { if (global_thread() < n) "
               "atomicAdd(sum, x[global_thread()]); }");
    write_npy(scratch_path("x.npy").toStdString(), tensor_of<int>({3}, {1, 2, 4}));
    write_npy(scratch_path("seven.npy").toStdString(), tensor_of<int>({1}, {7}));
    VERIFY_CONTAINS(gpulab("run total.cu --device sim").error, "give --expect sum=FILE.npy");
    QCOMPARE(gpulab("run total.cu --device sim --input x=x.npy --expect sum=seven.npy").code, 0);
    QCOMPARE(gpulab("run total.cu --device sim --expect sum=seven.npy").code, 1);

    for (const auto& [from, to, cause] : {std::array{"float32[rows]", "float32[lines]", "sums: "},
                                          {"size rows=300", "size rows", "'rows' has no value"},
                                          {"m float32", "m complex", "complex"},
                                          {"=row-sums", "=axpy", "no workload has"},
                                          {"c < columns; ++c) sum += m[i", "c <= columns; ++c) sum += m[i",
                                           "'reference' is at fault, on line 9"}}) {
      write_code("broken.cu", replace_all(sample_kernel("row-sums"), from, to));
      const Ended ended = gpulab("run broken.cu --device sim");
      VERIFY_CONTAINS(ended.error, cause);
      QCOMPARE(ended.code, 2);
    }
  }

  void a_mistake_in_the_problem_fails_no_student() {
    const std::string problem = sample_kernel("row-sums");
    const std::string head =
        "__global__ void k(float* m, float* sums, int rows, int columns) { int r = global_thread(); "
        "if (r >= rows) return; float s = 0;";
    write_code("fair/right/a.cu",
               head + "for (int c = 0; c < columns; ++c) s += m[r * columns + c]; sums[r] = s; }");
    write_code("fair/wrong/a.cu", head + "sums[r] = s; }");
    write_code("row-sums.cu", problem);
    const Ended large =
        gpulab("grade row-sums.cu fair --device sim --set rows=4096 --set columns=4096 --json -");
    VERIFY_CONTAINS(large.error, "rows=4096 columns=4096 is too large for the simulator");
    COMPARE_TEXT(reasons_in(large)["right"], "pass: ");
    VERIFY_CONTAINS(reasons_in(large)["wrong"], "fail: ");

    for (const auto& [from, to, cause] :
         {std::array{"size rows=300", "size rows=300000", "Name smaller ones"},
          {"// gpulab: input", "// gpulab: case rows=0\n// gpulab: input", "rows"},
          {"c < columns; ++c) sum += m[i", "c <= columns; ++c) sum += m[i", "'reference' is at fault"},
          {"double sum", "doble sum", "the problem does not compile"},
          {"int columns, int64_t i", "int columns, int more, int64_t i", "'reference' must take"},
          {"sum += m[i", "sum -= m[i", "own kernel fails"},
          {"grid=ceil(rows/128)", "grid=ceil(columns/128)", "never written"},
          {"grid=ceil(rows/128)", "grid=rows/8", "own kernel fails|round up"},
          {"block=128", "shared=colums*4 block=128", "colums"},
          {"// gpulab: input", "// gpulab: tolerance=1e-12\n// gpulab: input", "own kernel fails"},
          {"// gpulab: input", "// gpulab: limit global_load_sectors=9\n// gpulab: input",
           "the problem allows 9"},
          {"// gpulab: input", "// gpulab: limit global_load_sectors=colums\n// gpulab: input",
           "the problem's limit"}}) {
      write_code("broken.cu", replace_all(problem, from, to));
      const Ended ended = gpulab("grade broken.cu fair --device sim --csv -");
      VERIFY_CONTAINS(ended.error, QRegularExpression(cause));
      QVERIFY2(ended.code == 2 && ended.out.isEmpty(), to);
    }

    const std::string unsolved = problem.substr(0, problem.find("__global__"));
    const std::string empty =
        "__global__ void kernel(const float* m, float* sums, int rows, int columns) {}\n";
    for (const std::string& rest : {std::string(), empty, "#ifdef TEMPLATE\n" + empty + "#endif\n"}) {
      write_code("unsolved.cu", unsolved + rest);
      const QMap<QString, QString> reasons =
          reasons_in(gpulab("grade unsolved.cu fair --device sim --json -"));
      COMPARE_TEXT(reasons["right"] + reasons["wrong"].left(4), "pass: fail");
    }
    write_code("unsolved.cu", replace_all(unsolved, "block=128", "shared=colums*4 block=128"));
    QCOMPARE(gpulab("grade unsolved.cu fair --device sim").code, 2);
    write_code("fair/wrong/a.cu", head + "sums[r] = s; }\n// gpulab: shared=colums");
    VERIFY_CONTAINS(reasons_in(gpulab("grade row-sums.cu fair --device sim --json -"))["wrong"],
                    "fail: shared: ");
  }

  void a_slow_submission_fails_only_if_the_solution_is_quick() {
    const auto kernel = [](const char* rounds) {
      return replace_all(
          R"(__global__ void kernel(const int* x, int* y, int n) { const int i = global_thread();
        if (i >= n) return; for (int k = 0; k < ROUNDS; ++k) static_cast<volatile int*>(y)[i] = x[i]; })",
          "ROUNDS", rounds);
    };
    const std::string problem =
        "// gpulab: problem=copy\n// gpulab: size n=100\n// gpulab: input x int32[n]\n// gpulab: output y "
        "int32[n]\n"
        "__device__ double reference(const int* x, int n, int64_t i) { return x[i]; }\n";
    write_code("slow/ann/a.cu", kernel("(n > 1000 ? 20000 : 1)"));
    write_code("quick.cu", problem + kernel("1"));
    write_code("heavy.cu", problem + kernel("20000"));
    VERIFY_CONTAINS(reasons_in(gpulab("grade quick.cu slow --device sim --set n=1000000 --json -"))["ann"],
                    "fail: it is too slow");
    const Ended heavy = gpulab("grade heavy.cu slow --device sim --set n=1000000 --json -");
    COMPARE_TEXT(reasons_in(heavy)["ann"], "pass: ");
    write_code("brisk/bob/a.cu", kernel("(n > 1000 ? 0 : 1)"));
    const Ended alike = gpulab("grade heavy.cu brisk --device sim --set n=1000000 --csv -");
    VERIFY_CONTAINS(alike.out, "pass,4 of 4");
    VERIFY_CONTAINS(heavy.error, "n=1000000 is too large for the simulator");
  }

  void a_student_who_hands_in_no_kernel_has_a_row() {
    write_code("week/alice/hw.cu", axpy_kernel(right_axpy).source);
    write_code("week/bob/hw.txt", axpy_kernel(right_axpy).source);
    const Ended graded = gpulab("grade axpy week --csv -");
    QCOMPARE(graded.code, 1);
    VERIFY_CONTAINS(graded.out, QRegularExpression("alice,.*,pass,.*\\s+bob,.*,fail,.*no .cu file"));
  }

  /// GPULAB_GRADE_COUNT makes it a larger class.
  void benchmark() {
    const int count = std::max(10, qEnvironmentVariableIntValue("GPULAB_GRADE_COUNT"));
    for (int student = 0; student < count; ++student)
      write_code(QString("many/%1/hw.cu").arg(student),
                 axpy_kernel(right_axpy + ("// " + std::to_string(student))).source);
    const Stopwatch watch;
    QCOMPARE(gpulab("grade axpy many").code, 0);
    qInfo("%d submissions took %.1f s", count, watch.seconds());
  }
};

GPULAB_SIMULATED_SUITE(GradingTest, "grading");

}  // namespace gpulab::test

#include "grading_test.moc"
