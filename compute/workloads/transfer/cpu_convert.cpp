// No transfer at all, for comparison: float64 becomes float32 in host memory, as in PyTorch's CPU
// constructor. A round trip's additions are made on the way.
#include "compute/workloads/transfer/transfer.hpp"

namespace gpulab::transfer {

Kernel cpu_convert(Execution& execution) {
  const Problem& problem = execution.problem();
  const std::int64_t additions = is_round_trip(problem) ? problem.parameters.integer("work") : 0;
  return [&execution, additions, &x = execution.host_input("x"), out = execution.output<float>("out")] {
    if (additions == 0) return narrow_on_cpu(x.data<double>(), out, x.elements(), execution.workers());
    constexpr std::int64_t block = 256;
    execution.workers().for_blocks(x.elements(), block, [&](std::int64_t begin, std::int64_t end) {
      std::array<double, block> values{};
      std::copy(x.data<double>() + begin, x.data<double>() + end, values.begin());
      for (std::int64_t turn = 0; turn < additions; ++turn) {
        for (double& value : values) value += 1;
      }
      std::copy_n(values.begin(), end - begin, out + begin);
    });
  };
}

}  // namespace gpulab::transfer
