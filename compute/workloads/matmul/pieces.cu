#include "compute/workloads/matmul/pieces.hpp"

#include <cuda_bf16.h>

#include "compute/workloads/common/dependent_launch.cuh"
#include "compute/workloads/common/pieces.hpp"

namespace gpulab::matmul {
namespace {

constexpr int adding_threads = 128;

template <class T>
__global__ void add_pieces(Pieces pieces, unsigned n, unsigned count, T* c) {
  const unsigned i = blockIdx.x * adding_threads + threadIdx.x;
  const float* first = pieces.results + i / n * pieces.pitch + i % n;
  await_previous_kernel();
  if (i >= count) return;
  // Eight at a time, so that their loads wait together, and fewer roundings pile up.
  float total = 0;
  for (int piece = 0; piece < pieces.count; piece += 8) {
    float eight[8];
    for (int j = 0; j < 8; ++j) eight[j] = piece + j < pieces.count ? first[(piece + j) * pieces.apart] : 0;
    total +=
        ((eight[0] + eight[1]) + (eight[2] + eight[3])) + ((eight[4] + eight[5]) + (eight[6] + eight[7]));
  }
  c[i] = T(total);
}

}  // namespace

Kernel adding_up(const Execution& execution, const Pieces& pieces, const Sizes& sizes, void* c) {
  const auto count = static_cast<unsigned>(sizes.m * sizes.n);
  const cudaLaunchConfig_t launch{
      dim3(blocks_for(count, adding_threads)), dim3(adding_threads), 0, stream_of(execution), nullptr, 0};
  const auto into = [&]<class T>(T* typed) {
    return dependent_launch(add_pieces<T>, launch, pieces, sizes.n, count, typed);
  };
  return sizes.dtype == DType::Float32 ? into(static_cast<float*>(c)) : into(static_cast<__nv_bfloat16*>(c));
}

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
          add = adding_up(execution, {workspace.data, pieces, cut.results, s.n}, s, c)] {
    launch(grid, a, b, results, s.m, s.n, s.k);
    add();
  };
}

}  // namespace gpulab::matmul
