// The matrix product on Hopper, in tiles of 128 x 256, or 128 x 128 where that keeps more of the GPU busy.
// Two blocks, one above the other, form a cluster: each fetches half of their slice of b, for both.
// pipeline.cuh says how a block's warps share the work, and wgmma_sums.cuh how they multiply.

#include "compute/workloads/common/pieces.hpp"
#include "compute/workloads/common/wgmma_sums.cuh"

namespace gpulab::hopper {
namespace {

// The clusters work down a band of this many of their tiles, so that those at work share most of their reads.
constexpr int band = 8;

struct Plan {
  /// Calls `visit` for each tile of this block.
  template <int Columns, class Visit>
  __device__ void for_own_tiles(Visit visit) const {
    for (int i = static_cast<int>(blockIdx.x / 2); i < down * across * pieces;
         i += static_cast<int>(gridDim.x / 2)) {
      const int piece = i / (down * across);
      const int number = i - piece * down * across;
      const int first = number / (band * across) * band;
      const int height = min(band, down - first);
      const int within = number - first * across;
      visit(Tile{(2 * (first + within % height) + static_cast<int>(blockIdx.x % 2)) * tile_rows,
                 within / height * Columns, piece * slices_a_piece,
                 min(slices_a_piece, slices - piece * slices_a_piece), piece * rows_of_piece});
    }
  }

  CUtensorMap a, b;
  Output out;
  int down, across, slices;
  int pieces, slices_a_piece, rows_of_piece;
};

template <int Columns, Form Factors, Form Result>
struct Work : Plan {
  static constexpr int groups = 2;
  static constexpr bool exact = Factors == Form::Fp16Parts;
  using Shared = Memory<Columns>;

  __device__ void supply(Shared& shared) const {
    unsigned turn = 0;
    for_own_tiles<Columns>([&](const Tile& tile) {
      for (int i = tile.first_slice; i < tile.first_slice + tile.slices; ++i) {
        shared.ring.fill(turn++, [&](Slice<Columns>& slice, Barrier& full) {
          const int depth = slice_depth * (Factors == Form::Bf16Parts ? i / 2 + i % 2 * slices / 2 : i);
          load_tile(slice.a, a, tile.top, exact ? depth / 2 : depth, full);
          for (int quarter = static_cast<int>(blockIdx.x % 2); quarter < Columns / 64; quarter += 2)
            load_tile_for_both(slice.b[quarter], b, depth, tile.left + 64 * quarter, full);
        });
      }
    });
  }

  __device__ void multiply(Shared& shared) const {
    Sums<Columns> sums(shared);
    if (exact && threadIdx.x >= 128) give_turn(0);
    for_own_tiles<Columns>([&](const Tile& tile) {
      if (exact || Result == Form::Bf16Parts)
        asm volatile("prefetch.global.L1 [%0];" ::"l"(
            out.of_columns + min(tile.left + static_cast<int>(threadIdx.x), out.columns - 1)));
      if constexpr (exact) {
        sums.multiply_exactly(tile.slices);
      } else if constexpr (Factors == Form::Bf16Parts) {
        sums.multiply_parts(tile.slices);
      } else {
        sums.multiply(tile.slices);
      }
      sums.template write<Factors, Result>(out, tile);
    });
    if (exact && threadIdx.x < 128) await_turn(0);
    finish_stores_but<0>();
  }
};

template <class AnyWork>
__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(384, 1)
    multiply_with_wgmma(const __grid_constant__ AnyWork work) {
  if (threadIdx.x == 0) {
    prefetch(work.a);
    prefetch(work.b);
    prefetch(work.out.c);
  }
  run_pipeline(work);
}

int slices_of(const Product& p) {
  return static_cast<int>(blocks_for(p.b.rows, slice_depth));
}

/// The times are an H100's.
Cut cut_for(const Product& p, const GpuInfo& gpu, int columns) {
  const double slice = (columns == 256 ? 0.62e-6 : 0.40e-6) * (p.factors == Form::Bf16 ? 1 : 1.6);
  return {.tiles = std::int64_t{blocks_for(p.a.rows, 2 * tile_rows)} * blocks_for(p.b.columns, columns),
          .at_once = gpu.multiprocessors / 2,
          .slices = slices_of(p),
          .results = p.a.rows * p.b.columns,
          .seconds_a_slice = slice,
          .seconds_a_tile = 8e-9 * columns};
}

template <int Columns, Form Factors, Form Result>
Kernel prepare_as(const Product& p, const GpuInfo& gpu, cudaStream_t stream) {
  const Work<Columns, Factors, Result> work{
      {.a = map_of(p.a, Factors == Form::Fp16Parts ? 4 : 2, tile_rows),
       .b = map_of(p.b, 2, slice_depth),
       .out = {map_of(p.c, Result == Form::Float32 ? 4 : 2, 16), p.of_columns, static_cast<int>(p.a.rows),
               static_cast<int>(p.b.columns)},
       .down = static_cast<int>(blocks_for(p.a.rows, 2 * tile_rows)),
       .across = static_cast<int>(blocks_for(p.b.columns, Columns)),
       .slices = slices_of(p),
       .pieces = p.pieces,
       .slices_a_piece = static_cast<int>(blocks_for(slices_of(p), p.pieces)),
       .rows_of_piece = static_cast<int>(p.rows_of_piece())}};
  const auto kernel = multiply_with_wgmma<Work<Columns, Factors, Result>>;
  cudaLaunchConfig_t launch = pipeline_launch(kernel, gpu.multiprocessors / 2 * 2, stream);
  int clusters = 0;
  cuda::check(cudaOccupancyMaxActiveClusters(&clusters, kernel, &launch));
  launch.gridDim.x = 2 * std::min(clusters, work.down * work.across * work.pieces);
  return [=] { cuda::check(cudaLaunchKernelEx(&launch, kernel, work)); };
}

template <int Columns>
auto preparer_of(const Product& p) {
  using enum Form;
  if (p.factors == Fp16Parts) return prepare_as<Columns, Fp16Parts, Float32>;
  if (p.factors == Bf16Parts)
    return p.result == Bf16Parts ? prepare_as<Columns, Bf16Parts, Bf16Parts>
                                 : prepare_as<Columns, Bf16Parts, Float32>;
  return p.result == Bf16 ? prepare_as<Columns, Bf16, Bf16> : prepare_as<Columns, Bf16, Float32>;
}

}  // namespace

int best_pieces(const Product& p, const GpuInfo& gpu) {
  const Cut wide = cut_for(p, gpu, 256);
  const Cut narrow = cut_for(p, gpu, 128);
  return (wide.seconds(wide.best_pieces()) < narrow.seconds(narrow.best_pieces()) ? wide : narrow)
      .best_pieces();
}

Kernel prepare(const Product& p, const GpuInfo& gpu, cudaStream_t stream) {
  const bool wide = cut_for(p, gpu, 256).seconds(p.pieces) < cut_for(p, gpu, 128).seconds(p.pieces);
  return (wide ? preparer_of<256>(p) : preparer_of<128>(p))(p, gpu, stream);
}

}  // namespace gpulab::hopper
