// A layer of many channels on Hopper: a product whose left matrix the copy engine gathers. The inputs still
// pass through registers, where they are rounded or split. The tensor cores read the weights from shared
// memory themselves.
#include "compute/workloads/common/adding_up.cuh"
#include "compute/workloads/common/pieces.hpp"
#include "compute/workloads/common/pipeline.cuh"
#include "compute/workloads/conv2d/implicit.cuh"
#include "compute/workloads/conv2d/tensor_cores.hpp"

namespace gpulab::conv2d {
namespace {

using namespace hopper;

/// A tile has 64 pixels for each group of warps, and `Banks` times 64 filters. A slice is 32 channels at one
/// of the filter's places.
template <bool Split, int Groups, int Banks>
struct Windows {
  static constexpr int groups = Groups, pixels = 64 * groups, filters = 64 * Banks, parts = Split ? 2 : 1;
  using Slice = MmaSlice<float, pixels, Line[Banks][parts][64]>;
  struct Shared {
    Ring<Slice, std::min<int>(6, (224 << 10) / sizeof(Slice)), 1> ring;
  };

  /// A warp's 16 pixels.
  struct Sums : MmaSums<float, MmaTile<4 * groups, 1, 16, filters, Split>> {
    __device__ void add(Slice& slice) {
      auto& banks = reinterpret_cast<float4(&)[Banks][8]>(this->sums_);
      const auto weights = [first = describe(slice.b)](int bank, int step, bool low) {
        return first + 2 * step + (bank * parts + int{low}) * 64 * 8;
      };
      std::conditional_t<Split, Tf32Parts<float4>, float4> a[4];
#pragma unroll
      for (int step = 0; step < 4; ++step)
        a[step] = std::remove_extent_t<decltype(a)>(this->load_a(slice, 0, step));
      if constexpr (Split) {
#pragma unroll
        for (int bank = 0; bank < Banks; ++bank)
          add_exactly<4>(banks[bank], a, [&](int step, bool low) { return weights(bank, step, low); });
      } else {
        begin_products();
#pragma unroll
        for (int i = 0; i < 4 * Banks; ++i)
          wgmma(banks[i % Banks], a[i / Banks], weights(i % Banks, i / Banks, false), true);
        group_products();
        finish_products_but<0>();
        settle(this->sums_[0]);
      }
    }
  };

  struct Tile {
    std::int64_t top;
    int left, piece, first_slice, end_slice;
  };

  template <class Visit>
  __device__ void for_own_tiles(Visit visit) const {
    for (unsigned i = blockIdx.x; i < tiles * pieces; i += gridDim.x) {
      const int piece = static_cast<int>(i / tiles);
      visit(Tile{std::int64_t{i % tiles / across} * pixels, static_cast<int>(i % across * filters), piece,
                 piece * slices_a_piece, min(slices, (piece + 1) * slices_a_piece)});
    }
  }

  __device__ void supply(Shared& shared) const {
    unsigned turn = 0;
    prefetch(inputs);
    prefetch(weights);
    await_previous_kernel();
    for_own_tiles([&](const Tile& tile) {
      const Window first = layer.window_of(tile.top);
      const int3 corner{first.left, first.top, static_cast<int>(first.image)};
      int channel = tile.first_slice / product.runs * 32;
      int row = tile.first_slice % product.runs / layer.kernel;
      int column = tile.first_slice % layer.kernel;
      for (int i = tile.first_slice; i < tile.end_slice; ++i) {
        shared.ring.fill(turn++, [&](Slice& slice, Barrier& full) {
          load_windows(slice.a, inputs, corner, row, column, channel, full);
          for (int bank = 0; bank < Banks; ++bank)
            load_tile(slice.b[bank], weights, ((tile.left / 64 + bank) * slices + i) * parts * 64, 0, full);
        });
        if (++column < layer.kernel) continue;
        column = 0;
        if (++row < layer.kernel) continue;
        row = 0;
        channel += 32;
      }
    });
  }

  __device__ void multiply(Shared& shared) const {
    unsigned turn = 0;
    for_own_tiles([&](const Tile& tile) {
      Sums sums;
      for (int i = tile.first_slice; i < tile.end_slice; ++i, ++turn) {
        sums.add(shared.ring.await(turn));
        shared.ring.release(turn);
      }
      MmaProduct<float> own = product;
      own.c += tile.piece * product.m * product.n;
      if (tile.piece > 0) own.bias = nullptr;
      if (layer.filters % 4 == 0) {
        sums.template write<true>(own, tile.top, tile.left);
      } else {
        sums.template write<false>(own, tile.top, tile.left);
      }
    });
  }

  CUtensorMap inputs, weights;
  Layer layer;
  /// Its c has a result for each piece.
  MmaProduct<float> product;
  unsigned tiles, across, pieces;
  int slices, slices_a_piece;
};

template <class Work>
__global__ void __launch_bounds__(128 * (Work::groups + 1), 1)
    convolve_windows(const __grid_constant__ Work windows) {
  run_pipeline(windows);
}

/// A block for each slice of the weights, which become a line for each filter, and for `Split` then their low
/// parts.
template <bool Split>
__global__ void pack_slices(MmaProduct<float> p, float4* packed) {
  let_next_kernel_start();
  const int depths = (p.depth + 31) / 32;
  const int number = static_cast<int>(blockIdx.x);
  const int line = static_cast<int>(threadIdx.x / 2 % 64);
  const int vector = static_cast<int>(threadIdx.x / 128 * 2 + threadIdx.x % 2);
  const int channel = number / p.runs % depths * 32 + 4 * vector;
  // Two products take 16 filters in turn, as MmaSums writes them.
  const int filter = number / p.runs / depths * 64 + line / 16 * 16 + line % 8 * 2 + line / 8 % 2;
  float weights[4] = {};
  for (int i = 0; i < 4 && channel < p.depth && filter < p.n; ++i)
    weights[i] = p.b[(std::int64_t{number % p.runs} * p.depth + channel + i) * p.n + filter];
  for (int low = 0; low <= int{Split}; ++low) {
    const auto part = [&](int i) {
      return Split ? tf32_part(weights[i], low == 1) : round_to_tf32(weights[i]);
    };
    packed[((std::int64_t{number} * (Split ? 2 : 1) + low) * 64 + line) * 8 + vector] = {part(0), part(1),
                                                                                         part(2), part(3)};
  }
}

CUtensorMap map_of_windows(const Layer& s, unsigned pixels) {
  const auto wide = [](std::int64_t size) { return static_cast<cuuint64_t>(size); };
  const std::array sizes{wide(s.channels), wide(s.width), wide(s.height), wide(s.batch)};
  const std::array pitches{4 * sizes[0], 4 * sizes[0] * sizes[1], 4 * sizes[0] * sizes[1] * sizes[2]};
  // The first window's corner from the image's first pixel, and the last one's from its last.
  const std::array first{-s.pad_left, -s.pad_top};
  const std::array last{first[0] + (s.out_width - 1) * s.stride - (s.width - 1),
                        first[1] + (s.out_height - 1) * s.stride - (s.height - 1)};
  const auto stride = static_cast<cuuint32_t>(s.stride);
  const std::array<cuuint32_t, 4> steps{1, stride, stride, 1};
  CUtensorMap map{};
  GPULAB_CALL(driver, cuTensorMapEncodeIm2col, &map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4,
              const_cast<float*>(s.x), sizes.data(), pitches.data(), first.data(), last.data(), 32, pixels,
              steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
              CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

int slices_of(const Sizes& s) {
  return static_cast<int>(blocks_for(s.channels, 32)) * s.kernel * s.kernel;
}

template <bool Split, int Groups, int Banks>
Kernel in_windows_of(Execution& execution, const Layer& layer, int pieces) {
  using Work = Windows<Split, Groups, Banks>;
  MmaProduct<float> product = product_of(layer);
  if (pieces > 1) product.c = execution.scratch<float>(pieces * layer.outputs());
  const unsigned across = blocks_for(product.n, Work::filters);
  const int slices = slices_of(layer);
  const unsigned packed_slices = blocks_for(product.n, 64) * slices;
  const std::int64_t lines = std::int64_t{packed_slices} * Work::parts * 64;
  auto* packed = execution.scratch<float4>(8 * lines);
  const Work work{map_of_windows(layer, Work::pixels),
                  map_of({packed, lines, 32, 32}, 4, Work::parts * 64),
                  layer,
                  product,
                  blocks_for(product.m, Work::pixels) * across,
                  across,
                  static_cast<unsigned>(pieces),
                  slices,
                  static_cast<int>(blocks_for(slices, pieces))};
  cudaStream_t stream = stream_of(execution);
  const auto kernel = convolve_windows<Work>;
  const unsigned blocks = std::min<unsigned>(work.tiles * pieces, gpu_of(execution).multiprocessors);
  const Pieces results{product.c, pieces, layer.outputs(), product.n};
  return [=, convolve = dependent_launch(kernel, pipeline_launch(kernel, blocks, stream), work),
          add = pieces > 1 ? adding_up(execution, results, product.m, product.n, layer.y) : Kernel()] {
    pack_slices<Split><<<packed_slices, 512, 0, stream>>>(product, packed);
    convolve();
    if (add) add();
  };
}

struct Tiling {
  int groups, banks;
  /// On an H100, in TF32 and split.
  std::array<double, 2> seconds_a_slice;
  std::array<Kernel (*)(Execution&, const Layer&, int pieces), 2> prepare;
};

template <int Groups, int Banks>
constexpr Tiling tiling(double plain, double split) {
  return {Groups,
          Banks,
          {plain, split},
          {in_windows_of<false, Groups, Banks>, in_windows_of<true, Groups, Banks>}};
}

// Larger tiles fetch less for each product, and smaller ones fill the GPU more evenly.
constexpr std::array tilings{tiling<2, 1>(0.30e-6, 0.58e-6), tiling<3, 1>(0.36e-6, 0.70e-6),
                             tiling<2, 2>(0.42e-6, 1.03e-6), tiling<3, 2>(0.50e-6, 1.32e-6)};

Cut cut_for(const Sizes& s, const Tiling& t, bool split, const GpuInfo& gpu) {
  constexpr double l2_bytes_a_second = 8e12;
  const std::int64_t tiles =
      std::int64_t{blocks_for(s.out_pixels(), 64 * t.groups)} * blocks_for(s.filters, 64 * t.banks);
  const double slice_bytes = 64.0 * sizeof(Line) * (t.groups + t.banks * (split ? 2 : 1));
  return {.tiles = tiles,
          .at_once = gpu.multiprocessors,
          .slices = slices_of(s),
          .results = s.outputs(),
          .seconds_a_slice = t.seconds_a_slice.at(split ? 1 : 0),
          .seconds_a_tile = 0.6e-6 * t.groups * t.banks,
          .seconds_reading = static_cast<double>(tiles * slices_of(s)) * slice_bytes / l2_bytes_a_second};
}

}  // namespace

Kernel in_windows(Execution& execution, const Layer& layer, bool split) {
  const auto cut_of = [&](const Tiling& t) { return cut_for(layer, t, split, gpu_of(execution)); };
  const Tiling best = std::ranges::min(
      tilings, {}, [&](const Tiling& t) { return cut_of(t).seconds(cut_of(t).best_pieces()); });
  return best.prepare.at(split ? 1 : 0)(execution, layer, cut_of(best).best_pieces());
}

}  // namespace gpulab::conv2d
