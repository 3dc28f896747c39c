// Layers on Hopper's tensor cores: with_mma.cu's tiles for few channels, and for many, a product whose left
// matrix the copy engine gathers. The inputs still pass through registers, where they are rounded or split.
// The tensor cores read the weights from shared memory themselves.
#include "compute/workloads/common/pipeline.cuh"
#include "compute/workloads/conv2d/implicit.cuh"
#include "compute/workloads/conv2d/tensor_cores.hpp"
#include "compute/workloads/conv2d/tensor_tiles.cuh"

namespace gpulab::conv2d {
namespace {

using namespace hopper;

__device__ float part_of(float weight, bool low) {
  return low ? round_to_tf32(weight - high_part(weight)) : high_part(weight);
}

/// For tiles, whose four warps multiply together. The low parts of 8 x 32 weights follow their high ones.
template <bool Split>
struct ByBlock {
  static constexpr bool split = Split;
  static constexpr int resident_blocks = Split ? 2 : 3;
  static constexpr int slots = Split ? 512 : 256;
  __device__ static int tap_at(int slot) { return slot / 32 % 2 * 4 + slot % 4; }
  __device__ static int column_at(int slot) { return slot / 64 % 4 * 8 + slot / 4 % 8; }
  __device__ static float part(float weight, int slot) {
    return Split ? part_of(weight, slot / 256 % 2 == 1) : weight;
  }
  __device__ static void show_copies() { show_shared_writes(); }

  template <int Rows>
  __device__ static void add(float4 (&sums)[warp_rows][4], TwoTaps taps, const float4* weights) {
    const auto of_row = [first = describe_unswizzled(weights)](int r, bool low) {
      return first + r * slots / 4 + (low ? 64 : 0);
    };
    if constexpr (Split) {
      Tf32Parts<float4> inputs[warp_rows + Rows - 1];
#pragma unroll
      for (int i = 0; i < warp_rows + Rows - 1; ++i) {
        inputs[i] = Tf32Parts(taps.in_row(i));
        if (i >= Rows - 1) add_exactly<Rows>(sums[i - Rows + 1], &inputs[i - Rows + 1], of_row);
      }
    } else {
      float4 inputs[warp_rows + Rows - 1];
#pragma unroll
      for (int i = 0; i < warp_rows + Rows - 1; ++i) inputs[i] = taps.in_row(i);
      begin_products();
#pragma unroll
      for (int i = 0; i < warp_rows * Rows; ++i)
        wgmma(sums[i % warp_rows], inputs[i % warp_rows + i / warp_rows], of_row(i / warp_rows, false), true);
      group_products();
      finish_products_but<0>();
      for (auto& row : sums) settle(row);
    }
  }
};

/// The product of a layer of many channels, in tiles of 64 filters and 64 pixels for each group of warps. A
/// slice is 32 channels at one of the filter's places.
template <bool Split, int Groups>
struct Windows {
  static constexpr int groups = Groups, pixels = 64 * groups, parts = Split ? 2 : 1;
  using Slice = MmaSlice<float, pixels, Line[parts][64]>;
  struct Shared {
    Ring<Slice, Split ? 5 : 6, 1> ring;
  };

  /// A warp's 16 pixels.
  struct Sums : MmaSums<float, MmaTile<4 * groups, 1, 16, 64, Split>> {
    __device__ void add(Slice& slice) {
      const auto of_step = [first = describe(slice.b)](int step, bool low) {
        return first + 2 * step + (low ? 64 * 8 : 0);
      };
      std::conditional_t<Split, Tf32Parts<float4>, float4> a[4];
#pragma unroll
      for (int step = 0; step < 4; ++step)
        a[step] = std::remove_extent_t<decltype(a)>(this->load_a(slice, 0, step));
      if constexpr (Split) {
        add_exactly<4>(this->sums_[0], a, of_step);
      } else {
        begin_products();
#pragma unroll
        for (int step = 0; step < 4; ++step) wgmma(this->sums_[0], a[step], of_step(step, false), true);
        group_products();
        finish_products_but<0>();
        settle(this->sums_[0]);
      }
    }
  };

  __device__ void supply(Shared& shared) const {
    await_previous_kernel();
    for (unsigned tile = blockIdx.x, turn = 0; tile < tiles; tile += gridDim.x) {
      const Window first = layer.window_of(std::int64_t{tile / across} * pixels);
      const int3 corner{first.left, first.top, static_cast<int>(first.image)};
      int number = static_cast<int>(tile % across) * slices;
      for (int channel = 0; channel < layer.channels; channel += 32) {
        for (int row = 0; row < layer.kernel; ++row) {
          for (int column = 0; column < layer.kernel; ++column, ++number) {
            shared.ring.fill(turn++, [&](Slice& slice, Barrier& full) {
              load_windows(slice.a, inputs, corner, row, column, channel, full);
              load_tile(slice.b, weights, number * parts * 64, 0, full);
            });
          }
        }
      }
    }
  }

  __device__ void multiply(Shared& shared) const {
    for (unsigned tile = blockIdx.x, turn = 0; tile < tiles; tile += gridDim.x) {
      Sums sums;
      for (int i = 0; i < slices; ++i, ++turn) {
        sums.add(shared.ring.await(turn));
        shared.ring.release(turn);
      }
      const std::int64_t top = std::int64_t{tile / across} * pixels;
      if (layer.filters % 4 == 0) {
        sums.template write<true>(product, top, static_cast<int>(tile % across * 64));
      } else {
        sums.template write<false>(product, top, static_cast<int>(tile % across * 64));
      }
    }
  }

  CUtensorMap inputs, weights;
  Layer layer;
  MmaProduct<float> product;
  unsigned tiles, across;
  int slices;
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
      return Split ? part_of(weights[i], low == 1) : round_to_tf32(weights[i]);
    };
    packed[((std::int64_t{number} * (Split ? 2 : 1) + low) * 64 + line) * 8 + vector] = {part(0), part(1),
                                                                                         part(2), part(3)};
  }
}

bool suits_copy_engine(const Sizes& s) {
  return s.channels % 4 == 0 && s.stride <= 8 && s.kernel <= 120 &&
         s.batch <= std::numeric_limits<int>::max();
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

template <bool Split, int Groups>
Kernel in_windows(Execution& execution, const Layer& layer) {
  using Work = Windows<Split, Groups>;
  const MmaProduct<float> product = product_of(layer);
  const unsigned across = blocks_for(product.n, 64);
  const unsigned slices = blocks_for(product.depth, 32) * product.runs;
  const std::int64_t lines = std::int64_t{across} * slices * Work::parts * 64;
  auto* packed = execution.scratch<float4>(8 * lines);
  const Work work{map_of_windows(layer, Work::pixels),
                  map_of({packed, lines, 32, 32}, 4, Work::parts * 64),
                  layer,
                  product,
                  blocks_for(product.m, Work::pixels) * across,
                  across,
                  static_cast<int>(slices)};
  cudaStream_t stream = stream_of(execution);
  const auto kernel = convolve_windows<Work>;
  const unsigned blocks = std::min<unsigned>(work.tiles, gpu_of(execution).multiprocessors);
  return [=, convolve = dependent_launch(kernel, pipeline_launch(kernel, blocks, stream), work)] {
    pack_slices<Split><<<across * slices, 512, 0, stream>>>(product, packed);
    convolve();
  };
}

template <bool Split>
Kernel prepare(Execution& execution, const Layer& layer) {
  if (!suits_product(layer)) return in_tensor_tiles<ByBlock<Split>>(execution, layer);
  if (!suits_copy_engine(layer)) return with_mma(execution, layer, Split);
  // Smaller tiles fetch the weights more often, so they only pay where the GPU takes all at once.
  const std::int64_t small_tiles =
      std::int64_t{blocks_for(layer.out_pixels(), 128)} * blocks_for(layer.filters, 64);
  return small_tiles <= gpu_of(execution).multiprocessors ? in_windows<Split, 2>(execution, layer)
                                                          : in_windows<Split, 3>(execution, layer);
}

}  // namespace

Kernel with_wgmma(Execution& execution, const Layer& layer, bool split) {
  return split ? prepare<true>(execution, layer) : prepare<false>(execution, layer);
}

}  // namespace gpulab::conv2d
