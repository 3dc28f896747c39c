#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/lookup.hpp"
#include "compute/core/parameter.hpp"
#include "compute/model/device.hpp"
#include "compute/model/user_kernel.hpp"

// What an engine says about its catalog: all that a form or a help page needs, without any kernel.
namespace gpulab {

struct VariantInfo {
  std::string id;
  DeviceKind device_kind = DeviceKind::Cpu;
  Precision precision = Precision::Full;
  std::string lesson;
  std::string source_file;
  /// One plain thread: the third figure of a headline, never its baseline.
  bool serial = false;
  /// Why it cannot run on this machine at all. Empty if it can.
  std::string unavailable;
  /// What it loads at run time, as Environment::versions names it. Empty for nothing.
  std::string library{};
  /// Its place on its device's ladder, from 1, where each step adds one idea. 0 if it is not a step.
  int step = 0;
  /// The simulator can run it on this machine.
  bool simulated = false;

  bool on_gpu() const { return device_kind == DeviceKind::Cuda; }
  bool is_for(DeviceId device) const {
    return device.is_simulator() ? simulated : device_kind == device.kind;
  }
};

struct Preset {
  std::string name;
  std::string summary;
  Settings settings;
  /// If any: the variants that run by default, however long they take.
  std::vector<std::string> variants{};
  /// If any: one run is made for each of these values of `series_key`, unless the user sets that parameter.
  std::string series_key{};
  std::vector<std::string> series_values{};
  /// The suite runs it.
  bool in_suite = false;

  /// The window opens the workload on it. The command line keeps to the first.
  bool first_look = false;
};

struct TensorInfo {
  std::string name;
  /// [batch, height, width, 3]: it can be read from a picture file and shown as one.
  bool picture = false;
  /// Stands for NAME1, NAME2 and so on, such as the weights of each layer.
  bool numbered = false;
  /// A vector of counts, which is drawn as bars.
  bool bins = false;
  /// Its shape means nothing, so a picture gives only the values that its file has.
  bool flat = false;

  bool covers(const std::string& tensor) const {
    if (!numbered) return tensor == name;
    return tensor.starts_with(name) && tensor.find_first_of("123456789", name.size()) == name.size() &&
           tensor.find_first_not_of("0123456789", name.size()) == std::string::npos;
  }
};

/// One row of the window's form.
struct FormRow {
  std::string label;
  std::vector<std::string> keys;
  /// For several keys, what each is called beneath its field.
  std::vector<std::string> parts{};
  /// The input whose size in bytes stands beside the label, or several, as in "a+b".
  std::string input{};
  /// It is folded away, under "More settings".
  bool rare = false;
};

inline FormRow rarely(FormRow row) {
  row.rare = true;
  return row;
}

struct WorkloadInfo {
  std::string id;
  std::string title;
  std::string summary;
  std::vector<Parameter> parameters;
  /// The first is the default.
  std::vector<Preset> presets;
  std::vector<TensorInfo> inputs;
  std::vector<TensorInfo> outputs;
  std::vector<VariantInfo> variants{};
  /// What its errors grow with, such as "layer". Empty if nothing.
  std::string depth{};
  /// The sweep that shows best from what size the GPU pays, such as "n=2^10..2^26".
  std::string sweep{};
  /// For the gallery: what can be learnt from it.
  std::string teaches{};
  /// A parameter that no row names gets a row of its own, under its key.
  std::vector<FormRow> form{};
  /// Each pixel of the output follows from the same pixel of the input, so a preview may leave pixels out.
  bool per_pixel = false;
  /// The problem file that a client made it from. The engine's catalog has none.
  std::optional<UserKernel> problem{};
};

/// One line of a workload's own report.
struct ReportLine {
  std::string key;
  std::string label;
  std::string text;
  std::optional<double> value{};
};

/// The entry that a tensor's name belongs to, or null.
inline const TensorInfo* covering(const std::vector<TensorInfo>& entries, const std::string& tensor) {
  const auto found =
      std::ranges::find_if(entries, [&](const TensorInfo& entry) { return entry.covers(tensor); });
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace gpulab
