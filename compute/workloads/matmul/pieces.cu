#include "compute/workloads/matmul/pieces.hpp"

#include "compute/workloads/common/adding_up.cuh"
#include "compute/workloads/common/pieces.hpp"

namespace gpulab::matmul {

Kernel tuned_in_pieces(Execution& execution, const Launcher& launch, const void* a, const void* b, void* c,
                       const Sizes& s, Workspace& workspace) {
  Dimensions grid = launch.grid_for(s.m, s.n);
  const TunedTile tile(s);
  const Cut cut{.tiles = volume(grid),
                .at_once = (tile.is_thin() ? 3 : 2) * gpu_of(execution).multiprocessors,
                .slices = blocks_for(s.k, tile.is_thin() ? 16 : 8),
                .results = s.m * s.n,
                .seconds_a_slice = std::min(tile.rows, tile.columns) == 64 ? 2.2e-6 : 1.3e-6,
                .seconds_a_tile = 4e-6};
  const int pieces = cut.best_pieces();
  if (pieces == 1) return [=] { launch(grid, a, b, c, s.m, s.n, s.k); };
  grid[2] = pieces;
  if (const std::int64_t count = pieces * cut.results; count > workspace.count)
    workspace = {execution.scratch<float>(count), count};
  return [=, results = workspace.data,
          add = adding_up(execution, {workspace.data, pieces, cut.results, s.n}, s.m, s.n,
                          static_cast<float*>(c))] {
    launch(grid, a, b, results, s.m, s.n, s.k);
    add();
  };
}

}  // namespace gpulab::matmul
