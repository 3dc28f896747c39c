// Transfer in pieces, each on a stream of its own. A stream keeps its own work in order, and the GPU may run
// different streams at once: while one piece goes up, another is computed, and a third comes down.
// In one direction alone there is nothing to overlap, and the pieces only cost their launches.
#include "compute/workloads/transfer/route.cuh"
#include "compute/workloads/transfer/streams.cuh"

namespace gpulab::transfer {

Kernel cuda_streams(Execution& execution) {
  const PinnedRoute route(execution);
  const auto pieces =
      static_cast<int>(std::min(execution.problem().parameters.integer("pieces"), route.count));
  double* there = route.up && route.down ? execution.scratch<double>(route.count) : nullptr;
  return on_streams(execution, pieces, [=](Streams& streams) {
    for (int piece = 0; piece < pieces; ++piece)
      queue_piece(streams, piece, route, there, route.count * piece / pieces,
                  route.count * (piece + 1) / pieces);
  });
}

}  // namespace gpulab::transfer
