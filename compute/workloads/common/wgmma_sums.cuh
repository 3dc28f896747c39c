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

template <int Columns>
struct Memory {
  Ring<Slice<Columns>, Columns == 256 ? 4 : 6, 2> ring;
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

// With Fp16Parts, the two groups take turns on the tensor cores, so that one adds while the other multiplies.

__device__ inline void await_turn(int group) {
  asm volatile("bar.sync %0, 256;" ::"r"(1 + group) : "memory");
}

__device__ inline void give_turn(int group) {
  asm volatile("bar.arrive %0, 256;" ::"r"(1 + group) : "memory");
}

/// A thread's share of a slice of float32, split in its registers. Each row of the slice is scaled by itself.
struct SplitRows {
  __device__ SplitRows(const Line* lines, int lane) {
    float4 values[4];  // x and z are of one row, and y and w of the other.
#pragma unroll
    for (int i = 0; i < 4; ++i)
      values[i] = load_matrices<false>(&lines[lane % 16][(2 * i + lane / 16) ^ lane % 8]);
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
      for (int i = 0; i < 4; ++i) {
        const Fp16Parts parts((&values[i].x)[row] * scale_for(power), (&values[i].z)[row] * scale_for(power));
        (&high[i / 2].x)[i % 2 * 2 + row] = word_of(parts.high);
        (&low[i / 2].x)[i % 2 * 2 + row] = word_of(parts.low);
      }
    }
    // The compiler would otherwise put the work off until the group's turn.
    settle(high);
    settle(low);
  }

  __device__ static float word_of(const __half2& pair) {
    const __half2_raw bits = pair;
    return __uint_as_float(bits.x | unsigned{bits.y} << 16U);
  }

  float4 high[2], low[2];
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

  /// Tensor cores round their sums toward zero. So they get one slice's terms at a time, the small ones
  /// first, and the long sum is left to the float32 units.
  __device__ void multiply_exactly(int slices) {
    for (float& sum : sums_) sum = 0;
    // Two at a time, since a copy from one to the other would have to wait for the tensor cores.
    SplitRows even = split(turn_);
    SplitRows odd = even;
    for (int i = 0; i < slices; i += 2) {
      add_slice(even, odd, i + 1 < slices);
      if (i + 1 == slices) break;
      add_slice(odd, even, i + 2 < slices);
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
  __device__ SplitRows split(unsigned turn) { return {&shared_.ring.await(turn).a[16 * warp_], lane_}; }

  /// While the tensor cores work, it splits the `next` slice, if there are `more`.
  __device__ void add_slice(const SplitRows& a, SplitRows& next, bool more) {
    const Slice<Columns>& slice = shared_.ring.at(turn_);
#pragma unroll
    for (int first = 0; first < Columns; first += 128) {
      float terms[64];
      await_turn(warp_ / 4);
      begin_products();
#pragma unroll
      for (int step = 0; step < 6; ++step)  // Steps 0 and 1 of b are its high parts.
        wgmma(terms, (step < 2 ? a.low : a.high)[step % 2], right_factor(slice, first / 64, step % 4),
              step > 0);
      group_products();
      give_turn(1 - warp_ / 4);
      if (first + 128 == Columns) next = split(more ? turn_ + 1 : turn_);
      finish_products_but<0>();
      settle(terms);
      if (first + 128 == Columns) shared_.ring.release(turn_);
#pragma unroll
      for (int j = 0; j < 64; ++j) sums_[first / 2 + j] += terms[j] * a.weights[j / 2 % 2];
    }
    ++turn_;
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
