#pragma once

#include <QEventLoop>

#include "compute/client/client.hpp"
#include "tests/support/direct_run.hpp"

namespace gpulab::test {

inline RunState run_through(Client& client, const Request& request, const Tensors& inputs = {}) {
  QEventLoop loop;
  RunState result;
  QObject::connect(&client, &Client::finished, &loop, [&](const RunState& state) {
    result = state;
    loop.quit();
  });
  client.start(request, inputs);
  loop.exec();
  return result;
}

inline std::string outcome_in(const RunState& state, const std::string& variant) {
  return outcome_of(DirectRun{state.run, {}}.of(variant));
}

inline bool has_nvrtc() {
  return machine().environment().versions.contains("nvrtc");
}

/// An axpy kernel that the user typed, whose body starts on line 3.
inline UserKernel axpy_kernel(const std::string& body, const std::string& name = "mine") {
  return {.name = name,
          .source =
              "__global__ void kernel(T a, const T* x, const T* y, T* out, int64_t n) {\n"
              "  const int64_t i = global_thread();\n" +
              body + "\n}\n",
          .trusted = true};
}

inline constexpr const char* right_axpy = "if (i < n) out[i] = a * x[i] + y[i];";

}  // namespace gpulab::test
