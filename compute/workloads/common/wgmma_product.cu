// The matrix product on Hopper, in tiles of 128 x 256, or 128 x 128 where that keeps more of the GPU busy.
// Two blocks, one above the other, form a cluster: each fetches half of their slice of b, for both.
// pipeline.cuh says how a block's warps share the work.
#include <cuda_bf16.h>

#include "compute/workloads/common/parts.cuh"
#include "compute/workloads/common/pieces.hpp"
#include "compute/workloads/common/pipeline.cuh"

namespace gpulab::hopper {
namespace {

constexpr int tile_rows = 128, slice_depth = 64;
// The clusters work down a band of this many of their tiles, so that those at work share most of their reads.
constexpr int band = 8;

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

  CUtensorMap a, b, c;
  const float* of_columns;
  int rows, columns;
  int down, across, slices;
  int pieces, slices_a_piece, rows_of_piece;
};

// With Fp16Parts, the two groups take turns on the tensor cores, so that one adds while the other multiplies.

__device__ void await_turn(int group) {
  asm volatile("bar.sync %0, 256;" ::"r"(1 + group) : "memory");
}

__device__ void give_turn(int group) {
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
      const float power = leading_power(largest, 0x1p-98F);
      weights[row] = power * 0x1p-28F;
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const Fp16Parts parts((&values[i].x)[row] * scale_for(power), (&values[i].z)[row] * scale_for(power));
        memcpy(&high[i / 2].x + i % 2 * 2 + row, &parts.high, 4);
        memcpy(&low[i / 2].x + i % 2 * 2 + row, &parts.low, 4);
      }
    }
    // The compiler would otherwise put the work off until the group's turn.
    settle(high);
    settle(low);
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
  __device__ void write(const Plan& plan, const Tile& tile) {
    constexpr int columns = Result == Form::Float32 ? 32 : 64;
    constexpr int parts = Result == Form::Bf16Parts ? 2 : 1;
    const int member = lane_ % 4;
    const int top = tile.top + 16 * warp_;
#pragma unroll
    for (int round = 0; round < parts * Columns / columns; ++round) {
      const int first = round / parts * columns;
      if (top >= plan.rows || tile.left + first >= plan.columns) break;
      Line* lines = shared_.results[warp_][round % 2];
      if (round == 0) finish_stores_but<0>();
      finish_stores_but<1>();
#pragma unroll
      for (int i = 0; i < columns / 4; ++i) {
        const int eight = i / 2;
        const auto vector = [&](int v) { return &lines[i % 2 * 8 + lane_ / 4][v ^ lane_ / 4]; };
        float2 pair{sums_[first / 2 + 2 * i], sums_[first / 2 + 2 * i + 1]};
        if constexpr (Factors == Form::Fp16Parts || Result == Form::Bf16Parts) {
          const float2 own = __ldg(reinterpret_cast<const float2*>(plan.of_columns + tile.left + first) +
                                   4 * eight + member);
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
      store_tile(lines, plan.c, top + tile.down, tile.left + first + round % parts * plan.columns);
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
            of_columns + min(tile.left + static_cast<int>(threadIdx.x), columns - 1)));
      if constexpr (exact) {
        sums.multiply_exactly(tile.slices);
      } else if constexpr (Factors == Form::Bf16Parts) {
        sums.multiply_parts(tile.slices);
      } else {
        sums.multiply(tile.slices);
      }
      sums.template write<Factors, Result>(*this, tile);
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
    prefetch(work.c);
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
       .c = map_of(p.c, Result == Form::Float32 ? 4 : 2, 16),
       .of_columns = p.of_columns,
       .rows = static_cast<int>(p.a.rows),
       .columns = static_cast<int>(p.b.columns),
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
