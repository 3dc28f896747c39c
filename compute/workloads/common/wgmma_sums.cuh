// What a multiplying warp of wgmma_product.cu does: it adds up a tile's slices, and writes its rows of the
// tile.
#pragma once

#include "compute/workloads/common/parts.cuh"
#include "compute/workloads/common/pipeline.cuh"
#include "compute/workloads/common/split.hpp"

namespace gpulab::hopper {

inline constexpr int tile_rows = 128, slice_depth = 64;

template <int Columns>
struct Slice {
  Line a[tile_rows];
  Line b[Columns / 64][slice_depth];
};

/// Only for the widest tiles does sharing b repay a cluster, whose second block can be left without rows.
constexpr int cluster_blocks(int columns) {
  return columns == 256 ? 2 : 1;
}

template <int Columns>
struct Memory {
  static constexpr int blocks = cluster_blocks(Columns);
  Ring<Slice<Columns>, (192 << 10) / sizeof(Slice<Columns>), blocks> ring;
  Line results[8][2][16];
};

struct Tile {
  int top, left;
  int first_slice, slices;
  /// From `top` to the piece's row of c.
  int down;
};

struct Output {
  CUtensorMap c;
  const float* of_columns;
  int rows, columns;
};

/// A thread's share of `Slices` slices of float32, split in its registers. Each row is scaled by itself.
template <int Slices>
struct SplitRows {
  /// `lines_of(i)` gives the warp's rows of slice i.
  template <class LinesOf>
  __device__ SplitRows(LinesOf lines_of, int lane) {
    float4 values[4 * Slices];  // x and z are of one row, and y and w of the other.
#pragma unroll
    for (int slice = 0; slice < Slices; ++slice) {
      const Line& line = lines_of(slice)[lane % 16];
#pragma unroll
      for (int i = 0; i < 4; ++i)
        values[4 * slice + i] = load_matrices<false>(&line[(2 * i + lane / 16) ^ lane % 8]);
    }
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float largest = 0;
      for (const float4& four : values)
        largest = fmaxf(largest, fmaxf(fabsf((&four.x)[row]), fabsf((&four.z)[row])));
      for (int apart = 1; apart < 4; apart *= 2)
        largest = fmaxf(largest, __shfl_xor_sync(~0U, largest, apart));
      const float power = leading_power(largest, least_largest_of_a);
      weights[row] = power * 0x1p-28F;
#pragma unroll
      for (int i = 0; i < 4 * Slices; ++i) {
        const Fp16Parts parts((&values[i].x)[row] * scale_for(power), (&values[i].z)[row] * scale_for(power));
        (&high[i / 2].x)[i % 2 * 2 + row] = word_of(parts.high);
        (&low[i / 2].x)[i % 2 * 2 + row] = word_of(parts.low);
      }
    }
    // The compiler would otherwise mix the work into the products.
    settle(high);
    settle(low);
  }

  __device__ static float word_of(const __half2& pair) {
    const __half2_raw bits = pair;
    return __uint_as_float(bits.x | unsigned{bits.y} << 16U);
  }

  float4 high[2 * Slices], low[2 * Slices];
  /// What a row's terms are worth, in units of their column's leading power.
  float weights[2];
};

/// One multiplying warp's 16 rows of sums.
template <int Columns>
class Sums {
 public:
  __device__ explicit Sums(Memory<Columns>& shared) : shared_(shared) {}

  /// Each slice's products are queued before those of the one before are waited for.
  __device__ void multiply(int slices) {
    for (int i = 0; i < slices; ++i, ++turn_) {
      const Slice<Columns>& slice = shared_.ring.await(turn_);
      queue(slice, slice, i > 0);
      finish_products_but<1>();
      if (i > 0) shared_.ring.release(turn_ - 1);
    }
    finish_products_but<0>();
    settle(sums_);
    shared_.ring.release(turn_ - 1);
  }

  /// For Bf16Parts: a slice has a's low parts and b's high ones, and the next has the others.
  /// Tensor cores round each addition toward zero, by a share of the sum so far. So now and then, the leading
  /// bits of the sums move to other registers.
  __device__ void multiply_parts(int slices) {
    constexpr int between_moves = 48;
    __nv_bfloat162 leading[Columns / 4] = {};
    // The two groups move at different times, so that the tensor cores stay busy.
    for (int i = 0, end = between_moves >> warp_ / 4; i < slices; end += between_moves) {
      for (const int first = i; i < min(end, slices); i += 2, turn_ += 2) {
        const Slice<Columns>& one = shared_.ring.await(turn_);
        queue(one, one, i > 0);
        finish_products_but<1>();
        if (i > first) shared_.ring.release(turn_ - 1);
        const Slice<Columns>& other = shared_.ring.await(turn_ + 1);
        queue(other, one, true);
        queue(other, other, true);
        finish_products_but<1>();
        shared_.ring.release(turn_);
      }
      finish_products_but<0>();
      settle(sums_);
      shared_.ring.release(turn_ - 1);
#pragma unroll
      for (int j = 0; j < Columns / 4; ++j) {
        sums_[2 * j] += __low2float(leading[j]);
        sums_[2 * j + 1] += __high2float(leading[j]);
      }
      if (i == slices) break;
#pragma unroll
      for (int j = 0; j < Columns / 4; ++j) {
        leading[j] = __floats2bfloat162_rn(sums_[2 * j], sums_[2 * j + 1]);
        sums_[2 * j] -= __low2float(leading[j]);
        sums_[2 * j + 1] -= __high2float(leading[j]);
      }
      settle(sums_);
    }
  }

  /// For Fp16Parts. Tensor cores round their sums toward zero. So they get a short run of terms at a time,
  /// the small ones first, and the long sum is left to the float32 units. In a wide tile a run is two slices
  /// of a. The first comes with b's left half for the whole run, and the second with its right half.
  __device__ void multiply_exactly(int slices) {
    constexpr int run = Columns / 128;
    for (float& sum : sums_) sum = 0;
    for (int i = 0; i < slices; i += run) {
      const SplitRows<run> a([&](int j) { return &shared_.ring.await(turn_ + j).a[16 * warp_]; }, lane_);
#pragma unroll
      for (int half = 0; half < run; ++half, ++turn_) {
        float terms[64];
        // Waiting once more keeps the compiler from putting the left half's additions among these products.
        multiply_run(terms, a, half > 0 ? shared_.ring.await(turn_) : shared_.ring.at(turn_));
        shared_.ring.release(turn_);
#pragma unroll
        for (int j = 0; j < 64; ++j) sums_[64 * half + j] += terms[j] * a.weights[j / 2 % 2];
        settle(sums_);
      }
    }
  }

  /// The same in two levels, so that the error hardly grows with the length of the sums. Only a narrow tile
  /// has the registers for that.
  __device__ void multiply_in_two_levels(int slices) {
    constexpr int between_levels = 16;
    float totals[Columns / 2] = {};
    for (int i = 0; i < slices; i += between_levels) {
      multiply_exactly(min(between_levels, slices - i));
#pragma unroll
      for (int j = 0; j < Columns / 2; ++j) sums_[j] = totals[j] += sums_[j];
    }
  }

  /// 128 bytes of each row at a time, through two buffers, from which the copy engine takes them.
  template <Form Factors, Form Result>
  __device__ void write(const Output& out, const Tile& tile) {
    constexpr int columns = Result == Form::Float32 ? 32 : 64;
    constexpr int parts = Result == Form::Bf16Parts ? 2 : 1;
    const int member = lane_ % 4;
    const int top = tile.top + 16 * warp_;
#pragma unroll
    for (int round = 0; round < parts * Columns / columns; ++round) {
      const int first = round / parts * columns;
      if (top >= out.rows || tile.left + first >= out.columns) break;
      Line* lines = shared_.results[warp_][round % 2];
      if (round == 0) finish_stores_but<0>();
      finish_stores_but<1>();
#pragma unroll
      for (int i = 0; i < columns / 4; ++i) {
        const int eight = i / 2;
        const auto vector = [&](int v) { return &lines[i % 2 * 8 + lane_ / 4][v ^ lane_ / 4]; };
        float2 pair{sums_[first / 2 + 2 * i], sums_[first / 2 + 2 * i + 1]};
        if constexpr (Factors == Form::Fp16Parts || Result == Form::Bf16Parts) {
          const float2 own =
              __ldg(reinterpret_cast<const float2*>(out.of_columns + tile.left + first) + 4 * eight + member);
          pair = Factors == Form::Fp16Parts ? float2{pair.x * own.x, pair.y * own.y}
                                            : float2{activated(pair.x + own.x, round % 2 == 0),
                                                     activated(pair.y + own.y, round % 2 == 0)};
        }
        if constexpr (Result == Form::Float32) {
          reinterpret_cast<float2*>(vector(2 * eight + member / 2))[member % 2] = pair;
        } else {
          reinterpret_cast<__nv_bfloat162*>(vector(eight))[member] = __float22bfloat162_rn(pair);
        }
      }
      store_tile(lines, out.c, top + tile.down, tile.left + first + round % parts * out.columns);
    }
  }

 private:
  template <int Slices>
  __device__ void multiply_run(float (&terms)[64], const SplitRows<Slices>& a, const Slice<Columns>& with_b) {
    constexpr int steps = 2 * Slices;
    begin_products();
#pragma unroll
    for (int i = 0; i < 3 * steps; ++i) {
      const int step = i % steps;
      const bool low_a = i < steps, low_b = i / steps == 1;
      wgmma(terms, (low_a ? a.low : a.high)[step],
            right_factor(with_b, step / 2 * 2, step % 2 + (low_b ? 2 : 0)), i > 0);
    }
    group_products();
    finish_products_but<0>();
    settle(terms);
  }

  __device__ void queue(const Slice<Columns>& with_a, const Slice<Columns>& with_b, bool keep) {
    begin_products();
#pragma unroll
    for (int step = 0; step < 4; ++step)
      wgmma(sums_, describe(with_a.a[warp_ / 4 * 64]) + 2 * step, right_factor(with_b, 0, step),
            keep || step > 0);
    group_products();
  }

  /// ReLU, or with `low`, what bfloat16 misses of that.
  __device__ static float activated(float sum, bool low) {
    const float value = sum < 0 ? 0 : sum;
    return low ? bf16_remainder(value) : value;
  }

  __device__ static std::uint64_t right_factor(const Slice<Columns>& slice, int quarter, int step) {
    return describe(slice.b, sizeof slice.b[0]) + (quarter * slice_depth + 16 * step) * sizeof(Line) / 16;
  }

  Memory<Columns>& shared_;
  // The shuffle shows the compiler that all lanes have the same.
  int warp_ = __shfl_sync(~0U, static_cast<int>(threadIdx.x / 32), 0);
  int lane_ = static_cast<int>(threadIdx.x % 32);
  unsigned turn_ = 0;
  float sums_[Columns / 2];
};

}  // namespace gpulab::hopper
