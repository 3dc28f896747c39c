// The matrix product on tensor cores, for compute capability 8.0 and later: c = a b + bias.
// A block makes a tile of c from slices of a and b, 128 bytes deep. While it multiplies one slice, the next
// two are on their way into shared memory.
//
// A row of a may lie in several runs of `depth` values, as the inputs under a filter do. `Rows` finds them:
//   Row row(i)              what a thread remembers of row i
//   Run run(number)         the same of a run
//   offset(row, run)        where that run of that row begins in a
//   exists(row, run)        false for a run of zeros
#pragma once

#include "compute/harness/launch.cuh"
#include "compute/workloads/common/mma.cuh"
#include "compute/workloads/common/wide.cuh"

namespace gpulab {

template <class T>
struct MmaProduct {
  const T* a;
  /// [runs x depth, n].
  const T* b;
  T* c;
  /// Null for none.
  const float* bias;
  std::int64_t m;
  int n, runs, depth;
};

/// A block is `Down` x `Across` warps, each of which makes `WarpRows` x `WarpColumns` of c. With `Split`,
/// float32 keeps its accuracy, for three times the work. `Overlapping` rows share their values through L1.
template <int Down, int Across, int WarpRows, int WarpColumns, bool Split = false, bool Overlapping = false>
struct MmaTile {
  static constexpr int across = Across, warp_rows = WarpRows, warp_columns = WarpColumns;
  static constexpr int rows = Down * WarpRows, columns = Across * WarpColumns, threads = 32 * Down * Across;
  static constexpr bool split = Split, overlapping = Overlapping;
  static constexpr int stages = 3;
};

template <class T, int Rows, class B>
struct MmaSlice {
  static constexpr int wide = Wide<T>::count, depth = 8 * wide;

  /// Each row has its eight vectors in another order, so that a column of them lies in all banks.
  __device__ Wide<T>& of_a(int row, int vector) { return a[row][vector ^ row % 8]; }

  Wide<T> a[Rows][8];
  B b;
};

/// `count` values, and zeros after them. Only `Aligned` matrices have all or none, at a multiple of 16 bytes.
template <bool Aligned, bool Reused, class T>
__device__ void fetch_vector(T* shared, const T* global, int count) {
  if constexpr (Aligned) {
    start_wide_copy<Reused>(shared, global, count > 0);
  } else if constexpr (sizeof(T) == 4) {
    for (int i = 0; i < 4; ++i) start_copy(shared + i, global + i, i < count);
  } else {
    Wide<T> vector{};
    for (int i = 0; i < vector.count; ++i) vector.values[i] = i < count ? global[i] : T(0.0F);
    *reinterpret_cast<Wide<T>*>(shared) = vector;
  }
}

/// One warp's share of the tile.
template <class T, class Shape>
class MmaSums {
 public:
  using Tile = Shape;

  // The 8 puts a column of b in all banks.
  using Slice = MmaSlice<T, Tile::rows, T[8 * Wide<T>::count][Tile::columns + 8]>;

  template <bool Aligned>
  __device__ static void fetch_b(Slice& slice, const MmaProduct<T>& p, int run, int depth, int first_column) {
    constexpr int vectors = Tile::columns / Slice::wide;
    const int row = static_cast<int>(threadIdx.x / vectors);
    const int column = static_cast<int>(threadIdx.x % vectors * Slice::wide);
    const T* b = p.b + (std::int64_t{run} * p.depth + depth + row) * p.n + first_column + column;
#pragma unroll
    for (int i = 0; i < Slice::depth; i += Tile::threads / vectors)
      fetch_vector<Aligned, false>(&slice.b[row + i][column], b + std::int64_t{i} * p.n,
                                   depth + row + i < p.depth ? p.n - first_column - column : 0);
  }

  __device__ void add(Slice& slice) {
#pragma unroll
    for (int step = 0; step < 4; ++step) {
      float2 b[columns];
      load_b(slice, step, b);
#pragma unroll
      for (int i = 0; i < rows; ++i) {
        const float4 a = load_a(slice, i, step);
#pragma unroll
        for (int j = 0; j < columns; ++j) {
          if constexpr (Tile::split) {
            mma(sums_[i][j], Tf32Parts(a), Tf32Parts(b[j]));
          } else {
            mma<sizeof(T)>(sums_[i][j], a, b[j]);
          }
        }
      }
    }
  }

  template <bool Aligned>
  __device__ void write(const MmaProduct<T>& p, std::int64_t first_row, int first_column) const {
    constexpr int together = sizeof(T) == 4 ? 4 : 2;
    struct alignas(together * sizeof(T)) Neighbours {
      T values[together];
    };
#pragma unroll
    for (int part = 0; part < 2 * columns / together; ++part) {
      const int column =
          first_column + left() + (together == 4 ? 16 * part + 4 * member() : 8 * part + 2 * member());
      float bias[together];
      for (int v = 0; v < together; ++v)
        bias[v] = p.bias != nullptr && column + v < p.n ? p.bias[column + v] : 0;
#pragma unroll
      for (int i = 0; i < 2 * rows; ++i) {
        const std::int64_t row = first_row + top() + 8 * i + lane() / 4;
        if (row >= p.m || column >= p.n) continue;
        Neighbours out;
        for (int v = 0; v < together; ++v) {
          const float4& four = sums_[i / 2][together == 4 ? 2 * part + v % 2 : part];
          out.values[v] = T((&four.x)[i % 2 * 2 + (together == 4 ? v / 2 : v)] + bias[v]);
        }
        T* to = p.c + row * p.n + column;
        if (Aligned) *reinterpret_cast<Neighbours*>(to) = out;
        for (int v = 0; v < together; ++v) {
          if (!Aligned && column + v < p.n) to[v] = out.values[v];
        }
      }
    }
  }

 protected:
  static constexpr int rows = Tile::warp_rows / 16, columns = Tile::warp_columns / 8;

  __device__ static int lane() { return static_cast<int>(threadIdx.x % 32); }
  __device__ static int member() { return lane() % 4; }
  __device__ static int top() { return static_cast<int>(threadIdx.x / 32 / Tile::across * Tile::warp_rows); }
  __device__ static int left() {
    return static_cast<int>(threadIdx.x / 32 % Tile::across * Tile::warp_columns);
  }
  __device__ static float rounded(float word) {
    return sizeof(T) == 4 && !Tile::split ? round_to_tf32(word) : word;
  }

  template <class AnySlice>
  __device__ static float4 load_a(AnySlice& slice, int i, int step) {
    const float4 a = load_matrices<false>(&slice.of_a(top() + 16 * i + lane() % 16, 2 * step + lane() / 16));
    return {rounded(a.x), rounded(a.y), rounded(a.z), rounded(a.w)};
  }

  __device__ static void load_b(const Slice& slice, int step, float2* b) {
#pragma unroll
    for (int j = 0; j < columns; j += 2) {
      if constexpr (sizeof(T) == 4) {
        // Two products take 16 columns in turn. So a thread loads two neighbours, and ends up with four.
        const float* pair = &slice.b[8 * step + member()][left() + 8 * j + lane() / 4 * 2];
        const float2 first = *reinterpret_cast<const float2*>(pair);
        const float2 second = *reinterpret_cast<const float2*>(pair + 4 * (Tile::columns + 8));
        b[j] = {rounded(first.x), rounded(second.x)};
        b[j + 1] = {rounded(first.y), rounded(second.y)};
      } else {
        const float4 both =
            load_matrices<true>(&slice.b[16 * step + lane() % 16][left() + 8 * (j + lane() / 16)]);
        b[j] = {both.x, both.y};
        b[j + 1] = {both.z, both.w};
      }
    }
  }

  float4 sums_[rows][columns] = {};  // NOLINT(readability-identifier-naming): only subclasses see it
};

template <class Sums, bool Aligned, class T, class Rows>
__global__ void __launch_bounds__(Sums::Tile::threads, 1) multiply_in_slices(MmaProduct<T> p, Rows rows) {
  using Tile = typename Sums::Tile;
  using Slice = typename Sums::Slice;
  extern __shared__ __align__(1024) float4 mma_memory[];
  auto* slices = reinterpret_cast<Slice*>(mma_memory);
  const unsigned across = (p.n + Tile::columns - 1) / Tile::columns;
  const std::int64_t top = std::int64_t{blockIdx.x / across} * Tile::rows;
  const int left = static_cast<int>(blockIdx.x % across * Tile::columns);
  const int t = static_cast<int>(threadIdx.x);

  constexpr int a_apart = Tile::threads / 8;
  typename Rows::Row own_rows[Tile::rows / a_apart];
#pragma unroll
  for (int i = 0; i < Tile::rows / a_apart; ++i)
    own_rows[i] = rows.row(min(top + t / 8 + i * a_apart, p.m - 1));

  // All runs go by before the depth moves on, while their values are still in L1.
  int next_run = 0;
  int next_depth = 0;
  const auto fetch = [&](Slice& slice) {
    if (next_depth < p.depth) {
      const auto run = rows.run(next_run);
      const int depth = next_depth + t % 8 * Slice::wide;
#pragma unroll
      for (int i = 0; i < Tile::rows / a_apart; ++i)
        fetch_vector<Aligned, Tile::overlapping>(slice.of_a(t / 8 + i * a_apart, t % 8).values,
                                                 p.a + rows.offset(own_rows[i], run) + depth,
                                                 rows.exists(own_rows[i], run) ? p.depth - depth : 0);
      Sums::template fetch_b<Aligned>(slice, p, next_run, next_depth, left);
      next_run = next_run + 1 == p.runs ? 0 : next_run + 1;
      if (next_run == 0) next_depth += Slice::depth;
    }
    group_copies();
  };

  for (int stage = 0; stage < Tile::stages - 1; ++stage) fetch(slices[stage]);
  Sums sums;
  const int count = p.runs * ((p.depth + Slice::depth - 1) / Slice::depth);
  for (int done = 0, stage = 0, spare = Tile::stages - 1; done < count; ++done) {
    finish_groups_but<Tile::stages - 2>();

    __syncthreads();  // This slice is whole, and the one before is used up.
    fetch(slices[spare]);
    sums.add(slices[stage]);
    spare = stage;
    stage = stage + 1 == Tile::stages ? 0 : stage + 1;
  }
  sums.template write<Aligned>(p, top, left);
}

template <class Sums, class T, class Rows>
Kernel prepare_mma(const MmaProduct<T>& p, const Rows& rows, cudaStream_t stream) {
  using Tile = typename Sums::Tile;
  const bool aligned = p.depth % Wide<T>::count == 0 && p.n % Wide<T>::count == 0;
  const auto kernel =
      aligned ? multiply_in_slices<Sums, true, T, Rows> : multiply_in_slices<Sums, false, T, Rows>;
  constexpr int shared_bytes = Tile::stages * sizeof(typename Sums::Slice);
  cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  const unsigned blocks = blocks_for(p.m, Tile::rows) * blocks_for(p.n, Tile::columns);
  return [=] { kernel<<<blocks, Tile::threads, shared_bytes, stream>>>(p, rows); };
}

}  // namespace gpulab
