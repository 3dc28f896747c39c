// Every variant of every workload, on shapes that break careless kernels. Cases come from the schema alone.
#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>

#include "compute/core/errors.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
#include "compute/engine/planner.hpp"
#include "compute/formats/npy.hpp"
#include "tests/support/direct_run.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {
namespace {

constexpr std::array<std::int64_t, 8> awkward_sizes{1, 2, 3, 7, 17, 31, 33, 61};
constexpr int random_cases = 40;

/// `size` gives each parameter that is an input's extent. The others are drawn at random.
Settings draw_settings(const WorkloadInfo& info, int number, const std::function<std::int64_t(int)>& size) {
  const Random random(number, 0);
  Settings settings;
  int draw = 0;
  for (const auto& p : info.parameters) {
    ++draw;
    if (p.kind == Parameter::Kind::Choice) {
      settings[p.key] = p.choices[random.below(draw, std::ssize(p.choices))];
    } else if (p.kind == Parameter::Kind::Real && random.below(100 + draw, 4) > 0) {
      settings[p.key] = format_exact(p.minimum + (p.maximum - p.minimum) * random.uniform(draw));
    } else if (p.kind == Parameter::Kind::Integer) {
      settings[p.key] = std::to_string(p.follows_input.empty() ? 1 + random.below(draw, 3) : size(draw));
    } else if (p.kind == Parameter::Kind::Sizes) {
      Shape sizes(2 + random.below(draw, 2));
      for (int i = 0; auto& extent : sizes) extent = size(100 * ++i + draw);
      settings[p.key] = to_string(sizes);
    }
  }
  return settings;
}

/// Each has several blocks of its largest tile, and sides that the wide accesses take.
const std::map<std::string, Settings>& small_for_simulator() {
  static const std::map<std::string, Settings> settings{
      {"hue", {{"batch", "1"}, {"height", "64"}}},
      {"conv2d", {{"batch", "1"}, {"height", "24"}, {"width", "24"}}},
      {"reduce", {{"n", "2^17"}}},
      {"axpy", {{"n", "2^16"}}},
      {"matmul", {{"m", "260"}, {"n", "132"}, {"k", "48"}}},
      {"transpose", {{"rows", "136"}, {"columns", "200"}}},
      {"histogram", {{"n", "200003"}}},
      {"scan", {{"n", "70001"}}},
      {"stencil", {{"height", "410"}, {"width", "452"}, {"steps", "11"}}},
      {"one-line-map", {{"n", "2^16"}}},
      {"one-line-reduce", {{"n", "2^17"}}}};
  return settings;
}

/// Sizes are drawn one by one, so together they can be invalid, or too much work for a test.
bool is_fit_case(const Catalog& catalog, const Request& request) {
  const double scale = request.devices[0].is_simulator() ? 0.005 : 1;
  try {
    const Problem problem = plan_run(catalog, machine().environment(), request, {}).problem;
    // The simulator leaves out what is not one of the kernel files.
    if (scale < 1 && !problem.outputs.contains("y") && request.workload == "conv2d") return false;
    return problem.flops < 1e8 * scale && problem.bytes < 1e7 * std::sqrt(scale);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

class ConformanceTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private:
  void verify_all(const Catalog::Entry& entry, const Request& request) const {
    const DirectRun result = run_directly(request);
    QVERIFY(!result.run.measurements.empty());
    std::string settings = request.workload;
    for (const auto& [key, value] : request.settings)
      settings.append(" ").append(key).append("=").append(value);
    std::string faults;
    for (const auto& m : result.run.measurements) {
      const bool explained = find_by(entry.variants, &Variant::id, m.variant)->sums_in_order && m.check &&
                             m.check->verdict == Verdict::ExpectedFailure;
      if (!conforms(m) && !explained && !is_absent(m)) faults += "\n" + m.variant + ": " + outcome_of(m);
    }
    QVERIFY2(faults.empty(), (settings + faults).c_str());
  }

  void verify_cases(int count, const std::function<std::int64_t(int number, int draw)>& size) const {
    QFETCH(const QString, workload);
    const Catalog::Entry& entry = catalog_.find(workload.toStdString());
    int done = 0;
    for (int number = 0; done < count && number < 100 * count && !QTest::currentTestFailed(); ++number) {
      const Request request =
          once_on(device(), entry.id(),
                  draw_settings(entry.info, number, [&](int draw) { return size(number, draw); }));
      if (!is_fit_case(catalog_, request)) continue;
      verify_all(entry, request);
      ++done;
    }
    if (!QTest::currentTestFailed()) QCOMPARE(done, count);
  }

  void add_workloads() const {
    QTest::addColumn<QString>("workload");
    for (const auto& entry : catalog_.entries()) {
      if (std::ranges::any_of(entry.info.variants,
                              [&](const VariantInfo& variant) { return variant.is_for(device()); }))
        QTest::newRow(entry.id().c_str()) << text_of(entry.id());
    }
  }

  Catalog catalog_ = standard_catalog();

 private slots:
  void single_element_data() { add_workloads(); }
  void single_element() {
    verify_cases(8, [](int /*number*/, int /*draw*/) { return 1; });
  }

  void prime_and_odd_sizes_data() { add_workloads(); }
  void prime_and_odd_sizes() {
    verify_cases(random_cases, [](int number, int draw) {
      return awkward_sizes.at(Random(number, 1).below(draw, awkward_sizes.size()));
    });
  }

  void seeded_random_shapes_data() { add_workloads(); }
  /// Even in their logarithm, so that a vector can be long and a tensor can have one long side.
  void seeded_random_shapes() {
    verify_cases(random_cases, [](int number, int draw) {
      const double longest = number % 3 == 0 ? 0x1p20 : 0x1p7;
      return static_cast<std::int64_t>(std::pow(longest, Random(number, 2).uniform(draw)));
    });
  }

  void default_preset_data() { add_workloads(); }
  void default_preset() {
    QFETCH(const QString, workload);
    const Settings smaller =
        device().is_simulator() ? small_for_simulator().at(workload.toStdString()) : Settings();
    verify_all(catalog_.find(workload.toStdString()), once_on(device(), workload.toStdString(), smaller));
  }

  void tensorflow_cases_data() {
    QTest::addColumn<QString>("folder");
    const QFileInfoList folders = QDir(data_path("golden")).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot);
    QVERIFY(!folders.isEmpty());
    for (const QFileInfo& folder : folders) {
      if (!device().is_simulator() || !folder.fileName().startsWith("mlp"))
        QTest::newRow(qPrintable(folder.fileName())) << folder.filePath();
    }
  }

  /// Full-precision variants are held to TensorFlow's answer by the workload's own bounds, and bytes exactly.
  void tensorflow_cases() {
    QFETCH(const QString, folder);
    const QJsonObject description = QJsonDocument::fromJson(read_whole(folder + "/case.json")).object();
    const Catalog::Entry& entry = catalog_.find(description["workload"].toString().toStdString());
    Settings settings;
    const QVariantMap set = description["set"].toObject().toVariantMap();
    for (const auto& [key, value] : set.asKeyValueRange())
      settings[key.toStdString()] = value.toString().toStdString();
    const auto load = [&](const std::string& name) {
      return read_npy(folder.toStdString() + "/" + name + ".npy").tensor;
    };
    Tensors files;
    for (const QFileInfo& file : QDir(folder).entryInfoList({"*.npy"})) {
      const std::string name = file.completeBaseName().toStdString();
      if (covering(entry.info.inputs, name) != nullptr) files[name] = load(name);
    }

    const DirectRun result = run_directly(once_on(device(), entry.id(), settings), files);
    const Problem problem = entry.workload->resolve(result.run.parameters, {}, specs_of(files));
    Pacer pacer({}, [](const std::string& /*progress*/) {});
    const References references = entry.workload->reference(
        problem, entry.workload->make_inputs(problem, files, {pacer, 1}), {pacer, 1});
    for (const auto& m : result.run.measurements) {
      if (is_absent(m)) continue;
      QVERIFY2(conforms(m), (m.variant + ": " + outcome_of(m)).c_str());
      for (const auto& [name, output] : result.tensors.at(m.variant)) {
        const bool exact = m.precision == Precision::Full && output.dtype() == DType::UInt8;
        const ErrorStats error = compare(output, load("expected." + name));
        const Tolerance tolerance = entry.workload->tolerance(problem, name, {m.precision});
        const auto& weights = references.at(name).weights;
        const double weight = weights.empty() ? 0 : std::ranges::max(weights);
        const double bound = exact ? 0 : tolerance.absolute + tolerance.per_weight * weight;
        QVERIFY2(error.max_abs <= bound && error.relative_l2() <= tolerance.relative_l2,
                 (m.variant + " is off by " + format_exact(error.max_abs) + " in " + name).c_str());
      }
    }
  }
};

GPULAB_DEVICE_SUITE(ConformanceTest, "conformance");
GPULAB_SIMULATED_SUITE(ConformanceTest, "conformance");

}  // namespace gpulab::test

#include "conformance_test.moc"
