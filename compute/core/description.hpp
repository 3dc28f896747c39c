#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "compute/core/parameter.hpp"

// What an engine says about its catalog: all that a form or a help page needs, without any kernel.
namespace gpulab {

struct VariantInfo {
  /// "cpu/..." or "cuda/...": the part before the slash is the kind of device.
  std::string id;
  /// Empty for the precision of the data itself; otherwise the lower one that it works in, such as "fp16".
  std::string precision;
  std::string lesson;
  std::string source_file;
  /// One plain thread: the third figure of a headline, never its baseline.
  bool serial = false;
  /// Why it cannot run on this machine at all. Empty if it can.
  std::string unavailable;

  bool on_gpu() const { return id.starts_with("cuda/"); }
};

struct Preset {
  std::string name;
  std::string summary;
  Settings settings;
};

struct TensorInfo {
  std::string name;
  /// [batch, height, width, 3]: it can be read from a picture file and shown as one.
  bool picture = false;
};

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
};

/// The item whose `field` equals `wanted`, or null.
template <class Items, class Field>
auto* find_by(Items& items, Field field, const std::string& wanted) {
  const auto found = std::ranges::find(items, wanted, field);
  return found == items.end() ? nullptr : &*found;
}

/// Each item's `field`, for a message that lists the choices.
template <class Items, class Field>
std::vector<std::string> names_of(const Items& items, Field field) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), field);
  return names;
}

}  // namespace gpulab
