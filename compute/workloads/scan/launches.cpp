#include "compute/workloads/scan/launches.hpp"

#include <bit>

#include "compute/core/errors.hpp"

namespace gpulab::scan {
namespace {

// Both element types have four bytes, and the host only passes pointers on.
using Element = std::uint32_t;

constexpr std::int64_t longest_whole_list = 70'000;

Kernel in_sections(Execution& execution, const Launcher& launch, const Dimensions& grid, const Element* x,
                   Element* y, std::int64_t n) {
  const std::int64_t sections = volume(grid);
  const Element* nothing = nullptr;
  auto* totals = execution.scratch<Element>(sections);
  if (sections == 1) return [=] { launch(grid, x, y, n, nothing, totals); };
  if (launch.block_threads() == 1)
    throw Unsupported("blocks of one thread never get to a single section; use at least 2");
  auto* carries = execution.scratch<Element>(sections);
  return [=, scan_totals =
                 in_sections(execution, launch, launch.covering(sections), totals, carries, sections)] {
    launch(grid, x, y, n, nothing, totals);
    scan_totals();
    launch(grid, x, y, n, carries, totals);
  };
}

/// With `continues`, y[0] holds a total, which takes the place of x[0].
void double_up(const Execution& execution, const Launcher& launch, const Element* x, Element* y,
               Element* spare, std::int64_t n, bool continues) {
  const std::int64_t rounds = std::max<std::int64_t>(1, std::bit_width(static_cast<std::uint64_t>(n - 1)));
  const auto buffer = [&](std::int64_t round) { return (rounds - round) % 2 == 1 ? y : spare; };
  const Dimensions grid = launch.covering(n);
  if (continues) {
    // With a stride past the end, the kernel copies.
    launch(grid, x + 1, buffer(-1) + 1, n - 1, n);
    launch(launch.covering(1), y, buffer(-1), 1, n);
    x = buffer(-1);
  }
  execution.repeat(rounds, [&](std::int64_t i) {
    launch(grid, i == 0 ? x : buffer(i - 1), buffer(i), n, std::int64_t{1} << i);
  });
}

template <class Bind>
JitBinding binding_of(const Problem& problem, std::optional<std::string> given, Bind bind) {
  const TensorSpec& spec = problem.outputs.at("y");
  return {"scan",
          spec.dtype,
          [bind, n = spec.elements()](Execution& execution, const Launcher& launch) -> Kernel {
            return bind(execution, launch, launch.grid_for(n), execution.input<Element>("x"),
                        execution.output<Element>("y"), n);
          },
          {},
          std::move(given)};
}

}  // namespace

JitBinding make_jit_binding(const Problem& problem) {
  return binding_of(problem, std::nullopt, in_sections);
}

JitBinding by_doubling(const Problem& problem) {
  return binding_of(problem, "",
                    [](Execution& execution, const Launcher& launch, const Dimensions& /*grid*/,
                       const Element* x, Element* y, std::int64_t n) {
                      // A long list goes in thirds, which keeps the second buffer small. Each begins on the
                      // last total of the one before.
                      const std::int64_t apart = n < longest_whole_list ? n : (n / 192 + 1) * 64;
                      return [=, &execution, spare = execution.scratch<Element>(std::min(n, apart + 1))] {
                        for (std::int64_t begin = 0; begin == 0 || begin < n - 1; begin += apart)
                          double_up(execution, launch, x + begin, y + begin, spare,
                                    std::min(n - begin, apart + 1), begin > 0);
                      };
                    });
}

JitBinding in_one_pass(const Problem& problem) {
  return binding_of(problem, "",
                    [](Execution& execution, const Launcher& launch, const Dimensions& grid, const Element* x,
                       Element* y, std::int64_t n) {
                      const std::int64_t bytes = 8 * (volume(grid) + 1);
                      return
                          [=, &backend = execution.backend(), states = execution.scratch<std::byte>(bytes)] {
                            backend.fill(states, std::byte{0}, bytes);
                            launch(grid, x, y, n, states);
                          };
                    });
}

}  // namespace gpulab::scan
