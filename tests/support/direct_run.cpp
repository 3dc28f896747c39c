#include "tests/support/direct_run.hpp"

#include "compute/engine/planner.hpp"
#include "compute/engine/runner.hpp"
#include "tests/planted/planted.hpp"
#include "tests/support/suite.hpp"

namespace gpulab::test {

Machine& machine() {
  // Never destroyed: at exit, the CUDA runtime may already be gone.
  static auto* const shared = new Machine;
  return *shared;
}

const Measurement& DirectRun::of(const std::string& variant) const {
  const Measurement* found = find_by(run.measurements, &Measurement::variant, variant);
  if (found == nullptr) throw std::out_of_range("the run has no " + variant);
  return *found;
}

const ReportLine& DirectRun::line(const std::string& key) const {
  const ReportLine* found = find_by(run.report, &ReportLine::key, key);
  if (found == nullptr) throw std::out_of_range("the report has no " + key);
  return *found;
}

DirectRun run_directly(Request request, const Tensors& files, Machine& on) {
  static const Catalog catalog = planted::catalog();
  request.delivery.send_tensors = true;
  DirectRun result;
  std::string refusal;
  const auto without_device = [](const std::string& key) { return key.substr(0, key.find('@')); };
  run_request(catalog, on, {request}, files, {}, [&](const auto& body) {
    if (const auto* started = std::get_if<message::Started>(&body)) result.run = started->run;
    if (const auto* measured = std::get_if<message::Measured>(&body)) {
      Measurement* earlier = find_by(result.run.measurements, &Measurement::key, measured->measurement.key());
      (earlier != nullptr ? *earlier : result.run.measurements.emplace_back()) = measured->measurement;
    }
    if (const auto* refused = std::get_if<message::Refused>(&body)) refusal = refused->reason;
    if (const auto* finished = std::get_if<message::Finished>(&body)) {
      result.run.pair = finished->pair;
      result.run.report = finished->report;
    }
    if (const auto* data = std::get_if<message::Data>(&body)) {
      Tensor tensor = data->tensor;
      if (tensor.empty())
        tensor = (data->same_as == file_source ? files : result.tensors.at(without_device(data->same_as)))
                     .at(data->name);
      result.tensors[without_device(data->source)][data->name] = tensor;
    }
  });
  if (!refusal.empty()) throw std::runtime_error(refusal);
  return result;
}

Request once_on(DeviceId device, const std::string& workload, const Settings& settings) {
  return {.workload = workload,
          .settings = settings,
          .devices = {device},
          .sampling = {.mode = Mode::Once, .run_slow = true}};
}

std::string refusal_of(const std::string& workload, const Settings& settings, const TensorSpecs& files) {
  return thrown_by([&] {
    plan_run(standard_catalog(), machine().environment(), once_on(cpu_device, workload, settings), files);
  });
}

bool is_absent(const Measurement& m) {
  if (m.status == Status::Unsupported && m.reason.starts_with("it declines")) return true;
  if (m.status != Status::Unsupported || qEnvironmentVariableIsSet("GPULAB_REQUIRE_GPU")) return false;
  return m.reason.starts_with("not built") || m.reason.starts_with("library missing") ||
         m.reason.starts_with("it needs compute") || m.reason.starts_with("this build has no code");
}

bool conforms(const Measurement& m) {
  const Verdict worst = m.precision == Precision::Full ? Verdict::Rounding : Verdict::Approximate;
  return m.status == Status::Ok && m.check && m.check->verdict <= worst && m.check->compared > 0;
}

std::string faults_of(const DirectRun& result) {
  std::string faults = result.run.measurements.empty() ? "nothing ran" : "";
  for (const auto& m : result.run.measurements) {
    if (!conforms(m) && !is_absent(m)) faults += m.variant + ": " + outcome_of(m) + "\n";
  }
  return faults;
}

std::string outcome_of(const Measurement& measurement) {
  const auto& check = measurement.check;
  const std::string why = check ? check->detail : measurement.reason;
  return to_string(measurement.status) + (check ? " " + to_string(check->verdict) : "") +
         (why.empty() ? "" : " (" + why + ")");
}

}  // namespace gpulab::test
