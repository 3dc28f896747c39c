// Every variant of every workload, on shapes that break careless kernels. Cases come from the schema alone.
#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>

#include "compute/core/npy.hpp"
#include "compute/core/random.hpp"
#include "compute/core/text.hpp"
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
    }
  }
  return settings;
}

bool conforms(const Measurement& m) {
  const Verdict worst = m.precision.empty() ? Verdict::Rounding : Verdict::Approximate;
  return m.status == Status::Ok && m.check && m.check->verdict <= worst && m.check->compared > 0;
}

}  // namespace

class ConformanceTest : public DeviceSuite {
  Q_OBJECT

 public:
  using DeviceSuite::DeviceSuite;

 private:
  void verify_all(const Request& request) const {
    const DirectRun result = run_directly(request);
    QVERIFY(!result.run.measurements.empty());
    std::string settings = request.workload;
    for (const auto& [key, value] : request.settings)
      settings.append(" ").append(key).append("=").append(value);
    for (const auto& m : result.run.measurements) {
      QVERIFY2(conforms(m), (m.variant + " on " + settings + ": " + outcome_of(m)).c_str());
    }
  }

  void verify_cases(int count, const std::function<std::int64_t(int number, int draw)>& size) const {
    const Catalog catalog = standard_catalog();
    for (const auto& entry : catalog.entries()) {
      for (int number = 0; number < count && !QTest::currentTestFailed(); ++number) {
        verify_all(once_on(device(), entry.id(),
                           draw_settings(entry.info, number, [&](int draw) { return size(number, draw); })));
      }
    }
  }

 private slots:
  void single_element() {
    verify_cases(8, [](int /*number*/, int /*draw*/) { return 1; });
  }

  void prime_and_odd_sizes() {
    verify_cases(random_cases, [](int number, int draw) {
      return awkward_sizes.at(Random(number, 1).below(draw, awkward_sizes.size()));
    });
  }

  void seeded_random_shapes() {
    verify_cases(random_cases, [](int number, int draw) { return 1 + Random(number, 2).below(draw, 64); });
  }

  void default_preset() {
    const Catalog catalog = standard_catalog();
    for (const auto& entry : catalog.entries()) verify_all(once_on(device(), entry.id(), {}));
  }

  void tensorflow_cases_data() {
    QTest::addColumn<QString>("folder");
    const QFileInfoList folders = QDir(data_path("golden")).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot);
    QVERIFY(!folders.isEmpty());
    for (const QFileInfo& folder : folders) QTest::newRow(qPrintable(folder.fileName())) << folder.filePath();
  }

  /// Full-precision variants are held to TensorFlow's answer by the workload's own bounds, and bytes exactly.
  void tensorflow_cases() {
    QFETCH(const QString, folder);
    const QJsonObject description = QJsonDocument::fromJson(read_whole(folder + "/case.json")).object();
    const Catalog catalog = standard_catalog();
    const Catalog::Entry& entry = catalog.find(description["workload"].toString().toStdString());
    Settings settings;
    const QVariantMap set = description["set"].toObject().toVariantMap();
    for (const auto& [key, value] : set.asKeyValueRange())
      settings[key.toStdString()] = value.toString().toStdString();
    const auto load = [&](const std::string& name) {
      return read_npy(folder.toStdString() + "/" + name + ".npy").tensor;
    };
    Tensors files;
    for (const auto& input : entry.info.inputs) files[input.name] = load(input.name);

    const DirectRun result = run_directly(once_on(device(), entry.id(), settings), files);
    const Problem problem = entry.workload->resolve(result.run.parameters, {}, specs_of(files));
    for (const auto& m : result.run.measurements) {
      QVERIFY2(conforms(m), (m.variant + ": " + outcome_of(m)).c_str());
      for (const auto& [name, output] : result.tensors.at(m.variant)) {
        const bool exact = m.precision.empty() && output.dtype() == DType::UInt8;
        const double bound = exact ? 0 : entry.workload->tolerance(problem, name, {m.precision}).absolute;
        const double error = compare(output, load("expected." + name)).max_abs;
        QVERIFY2(error <= bound, (m.variant + " is off by " + format_exact(error)).c_str());
      }
    }
  }
};

GPULAB_DEVICE_SUITE(ConformanceTest, "conformance");

}  // namespace gpulab::test

#include "conformance_test.moc"
