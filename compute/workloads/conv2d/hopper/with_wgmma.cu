// Layers on Hopper's tensor cores. Few channels take with_mma.cu's tiles, and many take the product in
// "compute/workloads/conv2d/hopper/windows.cu". The inputs still pass through registers, where they are
// rounded or split. The tensor cores read the weights from shared memory themselves.
#include "compute/workloads/common/hopper.cuh"
#include "compute/workloads/conv2d/implicit.cuh"
#include "compute/workloads/conv2d/tensor_cores.hpp"
#include "compute/workloads/conv2d/tensor_tiles.cuh"

namespace gpulab::conv2d {
namespace {

using namespace hopper;

/// For tiles, whose four warps multiply together. The low parts of 8 x 32 weights follow their high ones.
/// With `Split`, the tensor cores add up to `Chain` rows of the filter at a time, and lose a little at each.
template <bool Split, int Chain = most_pass_side>
struct ByBlock {
  static constexpr bool split = Split;
  static constexpr int resident_blocks = Split ? 2 : 3;
  static constexpr int slots = Split ? 512 : 256;
  __device__ static int tap_at(int slot) { return slot / 32 % 2 * 4 + slot % 4; }
  __device__ static int column_at(int slot) { return slot / 64 % 4 * 8 + slot / 4 % 8; }
  __device__ static float part(float weight, int slot) {
    return Split ? tf32_part(weight, slot / 256 % 2 == 1) : weight;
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
        if (i >= Rows - 1) add_in_chains<0, Rows>(sums[i - Rows + 1], &inputs[i - Rows + 1], of_row);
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

  template <int First, int Rows, class Describe>
  __device__ static void add_in_chains(float4 (&sums)[4], const Tf32Parts<float4>* inputs, Describe of_row) {
    constexpr int end = First + Chain < Rows ? First + Chain : Rows;
    add_exactly<end - First>(sums, inputs + First, [=](int r, bool low) { return of_row(First + r, low); });
    if constexpr (end < Rows) add_in_chains<end, Rows>(sums, inputs, of_row);
  }
};

bool suits_copy_engine(const Sizes& s) {
  return s.channels % 4 == 0 && s.stride <= 8 && s.kernel <= 120 &&
         s.batch <= std::numeric_limits<int>::max();
}

}  // namespace

Kernel with_wgmma(Execution& execution, const Layer& layer, bool split) {
  if (suits_product(layer))
    return (suits_copy_engine(layer) ? in_windows : with_mma)(execution, layer, split);
  if (!split) return in_tensor_tiles<ByBlock<false>>(execution, layer);
  // With fewer taps, float32 rounds so seldom that long chains would lose twice as much.
  if (layer.channels < 3 || layer.kernel < 7) return in_tensor_tiles<ByBlock<true, 3>>(execution, layer);
  return in_tensor_tiles<ByBlock<true>>(execution, layer);
}

}  // namespace gpulab::conv2d
