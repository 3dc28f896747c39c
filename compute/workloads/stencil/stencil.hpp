#pragma once

#include "compute/harness/execution.hpp"

// Heat on a plate. A step is u + rate (north + south + west + east - 4u), and the border stays.
namespace gpulab::stencil {

/// Of the tuned variants. kernels/tuned.cu has the same.
inline constexpr int steps_per_pass = 10;

struct Plate {
  explicit Plate(const Parameters& p)
      : height(p.integer("height")),
        width(p.integer("width")),
        steps(p.integer("steps")),
        rate(static_cast<float>(p.real("rate"))) {}

  std::int64_t height, width, steps;
  float rate;
};

template <class T>
T next_value(T centre, T north, T south, T west, T east, T rate) {
  return centre + rate * (north + south + west + east - 4 * centre);
}

/// Makes a variant of `pass(in, out, steps)`, which takes up to `at_once` steps.
template <class Pass>
Kernel in_passes(Execution& execution, std::int64_t at_once, Pass pass) {
  const Plate plate(execution.problem().parameters);
  const std::int64_t passes = (plate.steps + at_once - 1) / at_once;
  return [=, &execution, u = execution.input<float>("u"), out = execution.output<float>("out"),
          spare = passes > 1 ? execution.scratch<float>(plate.height * plate.width) : nullptr] {
    const float* from = u;
    execution.repeat(passes, [&](std::int64_t i) {
      // The two buffers take turns, so that the last pass lands in the output.
      float* to = (passes - i) % 2 == 1 ? out : spare;
      pass(from, to, std::min(at_once, plate.steps - i * at_once));
      from = to;
    });
  };
}

}  // namespace gpulab::stencil
