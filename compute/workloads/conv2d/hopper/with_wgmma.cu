// The same tiles and the same product as with_mma.cu's, multiplied by wgmma. The inputs still pass through
// registers, where they are rounded or split. The tensor cores read the weights from shared memory
// themselves.
#include "compute/workloads/common/hopper.cuh"
#include "compute/workloads/conv2d/implicit.cuh"
#include "compute/workloads/conv2d/tensor_cores.hpp"
#include "compute/workloads/conv2d/tensor_tiles.cuh"

namespace gpulab::conv2d {
namespace {

using namespace hopper;

constexpr int product_warps = 8;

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
        if (i >= Rows - 1) add_exactly<Rows>(sums[i - Rows + 1], &inputs[i - Rows + 1], of_row, [] {});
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

/// A slice of the weights: 32 channels of 64 filters, in swizzled rows, and for `Split` then their low parts.
template <bool Split>
using Weights = float4[Split ? 2 : 1][64][8];

/// For the product. Each warp makes 16 pixels of 64 filters, and b is a Weights after another.
template <bool Split>
class SumsOfGroups : public MmaSums<float, MmaTile<product_warps, 1, 16, 64, Split, true>> {
 public:
  static constexpr int resident_blocks = 2;
  using Slice = MmaSlice<float, 16 * product_warps, Weights<Split>>;

  template <bool Aligned>
  __device__ static void fetch_b(Slice& slice, const MmaProduct<float>& p, int run, int depth,
                                 int first_column) {
    constexpr int vectors = sizeof(Weights<Split>) / sizeof(float4);
    const std::int64_t number =
        (std::int64_t{first_column / 64} * ((p.depth + 31) / 32) + depth / 32) * p.runs + run;
    const float4* packed = reinterpret_cast<const float4*>(p.b) + number * vectors + threadIdx.x;
#pragma unroll
    for (int i = 0; i < vectors; i += 32 * product_warps)
      start_wide_copy<false>(slice.b[0][0] + threadIdx.x + i, packed + i, true);
  }

  __device__ static void show_copies() { show_shared_writes(); }

  template <class Fetch>
  __device__ void add(Slice& slice, Fetch fetch_another) {
    const auto of_step = [first = describe(slice.b)](int step, bool low) {
      return first + 2 * step + (low ? 64 * 8 : 0);
    };
    std::conditional_t<Split, Tf32Parts<float4>, float4> a[4];
#pragma unroll
    for (int step = 0; step < 4; ++step)
      a[step] = std::remove_extent_t<decltype(a)>(this->load_a(slice, 0, step));
    if constexpr (Split) {
      add_exactly<4>(this->sums_[0], a, of_step, fetch_another);
    } else {
      begin_products();
#pragma unroll
      for (int step = 0; step < 4; ++step) wgmma(this->sums_[0], a[step], of_step(step, false), true);
      group_products();
      fetch_another();
      finish_products_but<0>();
      settle(this->sums_[0]);
    }
  }
};

/// A block for each eighth of a Weights, and a thread for each weight.
template <bool Split>
__global__ void pack_slices(MmaProduct<float> p, Weights<Split>* packed) {
  const int depths = (p.depth + 31) / 32;
  const int number = static_cast<int>(blockIdx.x / 8);
  const int place = static_cast<int>(threadIdx.x % 64);
  const int k = static_cast<int>(blockIdx.x % 8 * 4 + threadIdx.x / 64);
  const int channel = number / p.runs % depths * 32 + k;
  // Two products take 16 filters in turn, as MmaSums writes them.
  const int filter = number / p.runs / depths * 64 + place / 16 * 16 + place % 8 * 2 + place / 8 % 2;
  const float weight = channel < p.depth && filter < p.n
                           ? p.b[(std::int64_t{number % p.runs} * p.depth + channel) * p.n + filter]
                           : 0;
  for (int low = 0; low <= int{Split}; ++low)
    (&packed[number][low][place][k / 4 ^ place % 8].x)[k % 4] =
        Split ? part_of(weight, low == 1) : round_to_tf32(weight);
}

template <bool Split>
Kernel prepare(Execution& execution, const Layer& layer) {
  if (!suits_product(layer)) return in_tiles<WarpOfSums<ByBlock<Split>>>(execution, layer);
  cudaStream_t stream = stream_of(execution);
  const MmaProduct<float> given = product_of(layer);
  const unsigned slices = blocks_for(given.n, 64) * blocks_for(given.depth, 32) * given.runs;
  auto* packed = execution.scratch<Weights<Split>>(slices);
  MmaProduct<float> product = given;
  product.b = reinterpret_cast<const float*>(packed);

  return [=, multiply = prepare_mma<SumsOfGroups<Split>>(product, WindowRows{layer}, stream)] {
    pack_slices<Split><<<8 * slices, 256, 0, stream>>>(given, packed);
    multiply();
  };
}

}  // namespace

Kernel with_wgmma(Execution& execution, const Layer& layer, bool split) {
  return split ? prepare<true>(execution, layer) : prepare<false>(execution, layer);
}

}  // namespace gpulab::conv2d
