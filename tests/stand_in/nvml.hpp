#pragma once

#include "tests/support/suite.hpp"

namespace gpulab::test {

/// While it lives, this process and those that it starts load the stand-in in place of NVML.
class StandInNvml {
 public:
  /// nvml.cpp lists the words.
  explicit StandInNvml(const QByteArray& words = {}) {
    for (const char* name : {"GPULAB_NVML_LIBRARY", "GPULAB_STAND_IN", "CUDA_VISIBLE_DEVICES"}) {
      before_.emplace_back(name, qgetenv(name));
      qunsetenv(name);
    }
    qputenv("GPULAB_NVML_LIBRARY", program_path("gpulab-test-nvml.so").toUtf8());
    qputenv("GPULAB_STAND_IN", words);
  }
  StandInNvml(const StandInNvml&) = delete;
  StandInNvml& operator=(const StandInNvml&) = delete;

  ~StandInNvml() {
    for (const auto& [name, value] : before_) value.isNull() ? qunsetenv(name) : qputenv(name, value);
  }

 private:
  std::vector<std::pair<const char*, QByteArray>> before_;
};

}  // namespace gpulab::test
