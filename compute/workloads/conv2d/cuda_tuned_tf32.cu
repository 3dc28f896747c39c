// Conv2d, step 4 of 4: tensor cores.
// Step 3 is limited by its multiply-adds. A tensor core does 1,024 in one instruction: a warp multiplies
// 16 pixels x 8 taps by 8 taps x 8 filters. The price is TF32, which keeps 10 bits of a float's 23.
// No matrix of pixels x taps is ever built: a tap's input is at a fixed offset from its pixel in the patch.
#include "compute/workloads/conv2d/tiles.cuh"

namespace gpulab::conv2d {
namespace {

constexpr int warp_rows = 4;

// The warp's threads hold the three matrices between them. Thread (group, member) = (lane / 4, lane % 4) has
//   inputs:  pixels group and group + 8, for tap member, and then for tap member + 4;
//   weights: taps member and member + 4, for column group;
//   sums:    columns 2 member and 2 member + 1, for pixel group, and then for pixel group + 8.
__device__ void multiply_add(float4& sums, [[maybe_unused]] float4 inputs, [[maybe_unused]] float2 weights) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
      : "r"(__float_as_uint(inputs.x)), "r"(__float_as_uint(inputs.y)), "r"(__float_as_uint(inputs.z)),
        "r"(__float_as_uint(inputs.w)), "r"(__float_as_uint(weights.x)), "r"(__float_as_uint(weights.y)));
#else
  sums = {NAN, NAN, NAN, NAN};  // Only a build for an older card gets here, and its check then fails.
#endif
}

// A warp makes 4 rows of the tile, each as 4 products of 8 filters. Which filter is which column is ours to
// choose: product j has filters j, 16 + j, 4 + j, 20 + j and so on. Then a thread's weights and its sums are
// both four neighbouring filters, and move as one float4.
class WarpOfSums {
 public:
  // The tensor core would cut the low bits off, which errs always the same way.
  __device__ static float round(float value) {
#if __CUDA_ARCH__ >= 800
    asm("{ .reg .b32 t; cvt.rna.tf32.f32 t, %0; mov.b32 %0, t; }" : "+f"(value));
#endif
    return value;
  }

  __device__ WarpOfSums(const Layer& layer, const Tile& tile) {
    const float4 low = load_four(layer, layer.b, tile.first_filter + 4 * member());
    const float4 high = load_four(layer, layer.b, tile.first_filter + 4 * member() + 16);
    for (auto& row : sums_) {
      row[0] = {low.x, high.x, low.x, high.x};
      row[1] = {low.y, high.y, low.y, high.y};
      row[2] = {low.z, high.z, low.z, high.z};
      row[3] = {low.w, high.w, low.w, high.w};
    }
  }

  __device__ void add(const Staged& staged, const Pass& pass) {
    int tap = member();
#pragma unroll 2
    for (int left = pass.taps(); left >= 8; left -= 8, tap += 8) add_eight_taps(staged, tap, true, true);
    if (pass.taps() % 8 != 0) add_eight_taps(staged, tap, tap < pass.taps(), tap + 4 < pass.taps());
  }

  __device__ void store(const Layer& layer, const Tile& tile) const {
    const int filter = tile.first_filter + 4 * member();
    const int column = tile.left + group();
#pragma unroll
    for (int i = 0; i < warp_rows; ++i) {
      if (tile.top + first_row() + i >= layer.out_height) return;
      float* pixel = out_pixel(layer, tile.image, tile.top + first_row() + i, column);
      const float4* s = sums_[i];
      if (column < layer.out_width) {
        store_four(layer, pixel, filter, {s[0].x, s[1].x, s[2].x, s[3].x});
        store_four(layer, pixel, filter + 16, {s[0].y, s[1].y, s[2].y, s[3].y});
      }
      if (column + 8 < layer.out_width) {
        store_four(layer, pixel + 8 * layer.filters, filter, {s[0].z, s[1].z, s[2].z, s[3].z});
        store_four(layer, pixel + 8 * layer.filters, filter + 16, {s[0].w, s[1].w, s[2].w, s[3].w});
      }
    }
  }

 private:
  __device__ static int first_row() { return static_cast<int>(threadIdx.x / 32 * warp_rows); }
  __device__ static int group() { return static_cast<int>(threadIdx.x % 32 / 4); }
  __device__ static int member() { return static_cast<int>(threadIdx.x % 4); }

  /// The last eight taps may be short. Both factors of a missing one are zero, since 0 x NaN is not.
  __device__ void add_eight_taps(const Staged& staged, int tap, bool has_first, bool has_second) {
    const int filter = group() / 2 * 4 + group() % 2 * 16;
    const float4 w0 = has_first ? *reinterpret_cast<const float4*>(&staged.weights[tap][filter]) : float4{};
    const float4 w1 =
        has_second ? *reinterpret_cast<const float4*>(&staged.weights[tap + 4][filter]) : float4{};
    const float* corner = &staged.patch[0][first_row()][group()];
    const float* x0 = corner + (has_first ? staged.offsets[tap] : 0);
    const float* x1 = corner + (has_second ? staged.offsets[tap + 4] : 0);
#pragma unroll
    for (int i = 0; i < warp_rows; ++i, x0 += patch_side, x1 += patch_side) {
      const float4 inputs{has_first ? x0[0] : 0, has_first ? x0[8] : 0, has_second ? x1[0] : 0,
                          has_second ? x1[8] : 0};
      multiply_add(sums_[i][0], inputs, {w0.x, w1.x});
      multiply_add(sums_[i][1], inputs, {w0.y, w1.y});
      multiply_add(sums_[i][2], inputs, {w0.z, w1.z});
      multiply_add(sums_[i][3], inputs, {w0.w, w1.w});
    }
  }

  float4 sums_[warp_rows][4];
};

}  // namespace

Kernel cuda_tuned_tf32(Execution& execution) {
  require_ampere(execution);
  return in_tiles<WarpOfSums>(execution);
}

}  // namespace gpulab::conv2d
