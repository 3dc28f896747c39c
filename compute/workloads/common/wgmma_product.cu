// The matrix product on Hopper, in tiles of 128 x 256, or narrower where that keeps more of the GPU busy.
// With the widest, two blocks, one above the other, form a cluster: each fetches half of their slice of b,
// for both. pipeline.cuh says how a block's warps share the work, and wgmma_sums.cuh how they multiply.

#include "compute/workloads/common/dependent_launch.cuh"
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
    constexpr int blocks = Memory<Columns>::blocks;
    for (int i = static_cast<int>(blockIdx.x / blocks); i < down * across * pieces;
         i += static_cast<int>(gridDim.x / blocks)) {
      const int piece = i / (down * across);
      const int number = i - piece * down * across;
      const int first = number / (band * across) * band;
      const int height = min(band, down - first);
      const int within = number - first * across;
      visit(Tile{(blocks * (first + within % height) + static_cast<int>(blockIdx.x % blocks)) * tile_rows,
                 within / height * Columns, piece * slices_a_piece,
                 min(slices_a_piece, slices - piece * slices_a_piece), piece * rows_of_piece});
    }
  }

  __device__ void prefetch_maps() const {
    if (threadIdx.x != 0) return;
    prefetch(a);
    prefetch(b);
    prefetch(out.c);
  }

  CUtensorMap a, b;
  Output out;
  int down, across, slices;
  int pieces, slices_a_piece, rows_of_piece;
  /// Under `tile_rows` if a has no more, since the copy engine is slow to put zeros for them.
  int fetched_rows;
};

template <int Columns, Form Factors, Form Result>
struct Work : Plan {
  static constexpr int groups = 2;
  static constexpr bool exact = Factors == Form::Fp16Parts;
  using Shared = Memory<Columns>;

  __device__ void supply(Shared& shared) const {
    const int bytes = sizeof(Slice<Columns>::b) + fetched_rows * sizeof(Line);
    unsigned turn = 0;
    await_previous_kernel();
    for_own_tiles<Columns>([&](const Tile& tile) {
      for (int i = tile.first_slice; i < tile.first_slice + tile.slices; ++i)
        shared.ring.fill(
            turn++, [&](Slice<Columns>& slice, Barrier& full) { fetch(slice, tile, i, full); }, bytes);
    });
  }

  __device__ void fetch(Slice<Columns>& slice, const Tile& tile, int i, Barrier& full) const {
    const int depth = slice_depth * (Factors == Form::Bf16Parts ? i / 2 + i % 2 * slices / 2 : i);
    load_tile(slice.a, a, tile.top, exact ? depth / 2 : depth, full);
    for (int quarter = static_cast<int>(blockIdx.x % Shared::blocks); quarter < Columns / 64;
         quarter += Shared::blocks) {
      if constexpr (Shared::blocks == 1) {
        load_tile(slice.b[quarter], b, depth, tile.left + 64 * quarter, full);
      } else if constexpr (exact) {  // See `multiply_exactly`.
        load_tile_for_both(slice.b[quarter], b, slice_depth * (i / 2 * 2 + quarter / 2),
                           tile.left + 128 * (i % 2) + 64 * (quarter % 2), full);
      } else {
        load_tile_for_both(slice.b[quarter], b, depth, tile.left + 64 * quarter, full);
      }
    }
  }

  __device__ void multiply(Shared& shared) const {
    Sums<Columns> sums(shared);
    await_previous_kernel();
    for_own_tiles<Columns>([&](const Tile& tile) {
      if (exact || Result == Form::Bf16Parts)
        prefetch_to_l1(out.of_columns + min(tile.left + static_cast<int>(threadIdx.x), out.columns - 1));
      if constexpr (exact && Columns == 128) {
        sums.multiply_in_two_levels(tile.slices);
      } else if constexpr (exact) {
        sums.multiply_exactly(tile.slices);
      } else if constexpr (Factors == Form::Bf16Parts) {
        sums.multiply_parts(tile.slices);
      } else {
        sums.multiply(tile.slices);
      }
      sums.template write<Factors, Result>(out, tile);
    });
    finish_stores_but<0>();
  }
};

template <class AnyWork>
__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(384, 1)
    multiply_in_clusters(const __grid_constant__ AnyWork work) {
  work.prefetch_maps();
  run_pipeline(work);
}

/// As clusters of one, these would be up to a third slower.
template <class AnyWork>
__global__ void __launch_bounds__(384, 1) multiply_in_blocks(const __grid_constant__ AnyWork work) {
  work.prefetch_maps();
  run_pipeline(work);
}

/// The kernel, and a launch with as many blocks as the GPU has room for.
template <class AnyWork>
auto full_launch(const GpuInfo& gpu, cudaStream_t stream) {
  if constexpr (AnyWork::Shared::blocks == 1) {
    const auto kernel = multiply_in_blocks<AnyWork>;
    return std::pair(kernel, pipeline_launch(kernel, gpu.multiprocessors, stream));
  } else {
    const auto kernel = multiply_in_clusters<AnyWork>;
    cudaLaunchConfig_t launch = pipeline_launch(kernel, gpu.multiprocessors / 2 * 2, stream);
    int clusters = 0;
    cuda::check(cudaOccupancyMaxActiveClusters(&clusters, kernel, &launch));
    launch.gridDim.x = 2 * clusters;
    return std::pair(kernel, launch);
  }
}

/// Parts are multiplied in pairs of slices, which no cut may separate.
int slices_together(const Product& p) {
  return p.factors == Form::Bf16 ? 1 : 2;
}

/// For `slices_together`. These times, and the rates below, are an H100's.
double seconds_a_slice(const Product& p, int columns) {
  if (p.factors != Form::Bf16) return columns == 256 ? 2.23e-6 : 1.51e-6;
  return std::array{0.22e-6, 0.36e-6, 0.48e-6, 0.62e-6}.at(columns / 64 - 1);
}

/// The factors come from memory once, and from L2 for every tile. Parts leave L2 time enough.
double seconds_reading(const Product& p, std::int64_t tiles, int columns) {
  const auto bytes = [&](std::int64_t lines) { return static_cast<double>(2 * lines * p.b.rows); };
  const double once = bytes(p.a.rows + p.b.columns) / 2.8e12;
  if (p.factors != Form::Bf16) return once;
  // Lines that straddle those of the cache take longer.
  const auto straddling = [](const Matrix& factor) { return factor.pitch % 64 == 0 ? 1 : 1.5; };
  const std::int64_t rows =
      std::min<std::int64_t>(p.a.rows, std::int64_t{cluster_blocks(columns)} * tile_rows);
  const double of_tile = bytes(rows) * straddling(p.a) + bytes(columns) * straddling(p.b);
  return std::max(once, static_cast<double>(tiles) * of_tile / 10e12);
}

Cut cut_for(const Product& p, const GpuInfo& gpu, int columns) {
  const int blocks = cluster_blocks(columns);
  const std::int64_t tiles =
      std::int64_t{blocks_for(p.a.rows, blocks * tile_rows)} * blocks_for(p.b.columns, columns);
  return {.tiles = tiles,
          .at_once = gpu.multiprocessors / blocks,
          .slices = blocks_for(p.b.rows, slices_together(p) * slice_depth),
          .results = p.a.rows * p.b.columns,
          .seconds_a_slice = seconds_a_slice(p, columns),
          .seconds_a_tile = 8e-9 * columns,
          .seconds_reading = seconds_reading(p, tiles, columns)};
}

/// The widths that tiles can have. With Fp16Parts a wide one has about twice the error. That is too much
/// beside cuBLAS where sums are short, or where it cuts them short to fill the GPU.
std::vector<int> widths_for(const Product& p) {
  if (p.factors == Form::Bf16) return {64, 128, 192, 256};
  const bool large = std::min(p.a.rows, p.b.columns) >= 1024 && p.a.rows * p.b.columns >= 1 << 22;
  if (p.factors == Form::Fp16Parts && (p.a.columns < 256 || !large)) return {128};
  return {128, 256};
}

template <int Columns, Form Factors, Form Result>
Kernel prepare_as(const Product& p, const GpuInfo& gpu, cudaStream_t stream) {
  constexpr int blocks = cluster_blocks(Columns);
  const std::int64_t together = cut_for(p, gpu, Columns).slices;
  const int fetched_rows = static_cast<int>(std::min<std::int64_t>(p.a.rows, tile_rows));
  const Work<Columns, Factors, Result> work{
      {.a = map_of(p.a, Factors == Form::Fp16Parts ? 4 : 2, fetched_rows),
       .b = map_of(p.b, 2, slice_depth),
       .out = {map_of(p.c, Result == Form::Float32 ? 4 : 2, 16), p.of_columns, static_cast<int>(p.a.rows),
               static_cast<int>(p.b.columns)},
       .down = static_cast<int>(blocks_for(p.a.rows, blocks * tile_rows)),
       .across = static_cast<int>(blocks_for(p.b.columns, Columns)),
       .slices = static_cast<int>(together) * slices_together(p),
       .pieces = p.pieces,
       .slices_a_piece = static_cast<int>(blocks_for(together, p.pieces)) * slices_together(p),
       .rows_of_piece = static_cast<int>(p.rows_of_piece()),
       .fetched_rows = fetched_rows}};
  auto [kernel, launch] = full_launch<Work<Columns, Factors, Result>>(gpu, stream);
  launch.gridDim.x = std::min<unsigned>(launch.gridDim.x, blocks * work.down * work.across * work.pieces);
  if (p.follows) return dependent_launch(kernel, launch, work);
  return [=] { cuda::check(cudaLaunchKernelEx(&launch, kernel, work)); };
}

template <int Columns>
auto preparer_of(const Product& p) {
  using enum Form;
  if constexpr (Columns % 128 == 0) {
    if (p.factors == Fp16Parts) return prepare_as<Columns, Fp16Parts, Float32>;
    if (p.factors == Bf16Parts)
      return p.result == Bf16Parts ? prepare_as<Columns, Bf16Parts, Bf16Parts>
                                   : prepare_as<Columns, Bf16Parts, Float32>;
  }
  return p.result == Bf16 ? prepare_as<Columns, Bf16, Bf16> : prepare_as<Columns, Bf16, Float32>;
}

}  // namespace

int best_pieces(const Product& p, const GpuInfo& gpu) {
  const int columns = std::ranges::min(widths_for(p), {}, [&](int width) {
    const Cut cut = cut_for(p, gpu, width);
    return cut.seconds(cut.best_pieces());
  });
  return cut_for(p, gpu, columns).best_pieces();
}

Kernel prepare(const Product& p, const GpuInfo& gpu, cudaStream_t stream) {
  const int columns = std::ranges::min(widths_for(p), {},
                                       [&](int width) { return cut_for(p, gpu, width).seconds(p.pieces); });
  return (columns == 256   ? preparer_of<256>(p)
          : columns == 192 ? preparer_of<192>(p)
          : columns == 128 ? preparer_of<128>(p)
                           : preparer_of<64>(p))(p, gpu, stream);
}

}  // namespace gpulab::hopper
