// Matrix product, step 5 of 7: keep the arithmetic busy.
// Every load starts well before its values are needed. The next tiles come from global
// memory while the block computes with these, and a thread's next factors come from
// shared memory while it multiplies the last. Loads are 16 bytes wide, for which a's
// tile is stored transposed.

// A block makes ROWS x COLS of c. Where c has up to 64 rows or columns, cuda/tuned is
// built with a thin tile. A copy in the editor always gets the square one.
#ifdef THIN_ROWS
constexpr int ROWS = THIN_ROWS, COLS = THIN_COLS, BK = 16, RESIDENT_BLOCKS = 3;
#else
constexpr int ROWS = 128, COLS = 128, BK = 8, RESIDENT_BLOCKS = 2;
#endif
constexpr int THREADS = 128;
constexpr int TM = 8;                           // A thread's rows, in fours that lie 16 apart,
constexpr int TN = ROWS * COLS / THREADS / TM;  // and its columns, in fours that lie 32 apart.
// A thread's loads for each tile.
constexpr int A_LOADS = ROWS * BK / 4 / THREADS, B_LOADS = COLS * BK / 4 / THREADS;

struct alignas(16) Tiles {
  float a[BK][ROWS + 4];  // The 4 spreads its stores over more banks.
  float b[BK][COLS];
};

/// Four values of a matrix's row, with zeros past its edges. Rows lie `pitch` apart.
__device__ float4 load4(const T* matrix, int rows, int cols, int pitch, int row, int col) {
  const T* p = matrix + int64_t{row} * pitch + col;
  const auto at = [&](int i) { return row < rows && col + i < cols ? float(p[i]) : 0; };
  return {at(0), at(1), at(2), at(3)};
}

/// With `WIDE`, rows are whole vectors, so loads past the edge can repeat the last one.
template <bool WIDE>
__device__ void multiply(const T* a, const T* b, T* c, int m, int n, int k, int pitch, Tiles* tiles) {
  const int t = threadIdx.x;
  const int row0 = blockIdx.y * ROWS;
  const int col0 = blockIdx.x * COLS;
  const int a_row = t / (BK / 4), a_col = t % (BK / 4) * 4;
  const int b_row = t / (COLS / 4), b_col = t % (COLS / 4) * 4;
  constexpr int A_APART = ROWS / A_LOADS, B_APART = BK / B_LOADS;
  const T* from_a[A_LOADS];
  for (int j = 0; j < A_LOADS; ++j)
    from_a[j] = a + int64_t{min(row0 + a_row + j * A_APART, m - 1)} * pitch + a_col;
  const T* from_b = b + int64_t{b_row} * n + min(col0 + b_col, n - 4);

  float4 next_a[A_LOADS], next_b[B_LOADS];
  const auto fetch = [&](int k0) {
    for (int j = 0; j < max(A_LOADS, B_LOADS); ++j) {
      if (j < A_LOADS)
        next_a[j] = WIDE ? *reinterpret_cast<const float4*>(from_a[j] + k0)
                         : load4(a, m, k, pitch, row0 + a_row + j * A_APART, k0 + a_col);
      if (j < B_LOADS)
        next_b[j] = WIDE ? *reinterpret_cast<const float4*>(from_b + int64_t{k0 + j * B_APART} * n)
                         : load4(b, k, n, n, k0 + b_row + j * B_APART, col0 + b_col);
    }
  };
  const auto share = [&](Tiles& to) {
    for (int j = 0; j < max(A_LOADS, B_LOADS); ++j) {
      if (j < A_LOADS) {
        to.a[a_col + 0][a_row + j * A_APART] = next_a[j].x;
        to.a[a_col + 1][a_row + j * A_APART] = next_a[j].y;
        to.a[a_col + 2][a_row + j * A_APART] = next_a[j].z;
        to.a[a_col + 3][a_row + j * A_APART] = next_a[j].w;
      }
      if (j < B_LOADS) *reinterpret_cast<float4*>(&to.b[b_row + j * B_APART][b_col]) = next_b[j];
    }
    __syncthreads();  // One is enough: the next round writes the other tiles.
  };

  // A warp's lanes lie 4 down and 8 across.
  constexpr int WARPS_ACROSS = COLS / (8 * TN);
  const int ty = t / 32 / WARPS_ACROSS * 4 * TM + t % 32 / 8 * 4;
  const int tx = t / 32 % WARPS_ACROSS * 8 * TN + t % 8 * 4;
  alignas(16) float as[2][TM], bs[2][TN];
  const auto read = [&](const Tiles& from, int i) {
    for (int r = 0; r < TM; r += 4)
      *reinterpret_cast<float4*>(&as[i % 2][r]) = *reinterpret_cast<const float4*>(&from.a[i][ty + 4 * r]);
    for (int s = 0; s < TN; s += 4)
      *reinterpret_cast<float4*>(&bs[i % 2][s]) = *reinterpret_cast<const float4*>(&from.b[i][tx + 8 * s]);
  };

  float sum[TM][TN] = {};
  fetch(0);
  share(tiles[0]);
  read(tiles[0], 0);
  for (int k0 = 0, now = 0; k0 < k; k0 += BK) {
    fetch(k0 + BK < k ? k0 + BK : k0);
    __syncwarp();  // Or the compiler would put these loads off.
#pragma unroll
    for (int i = 0; i < BK; ++i) {
      if (i == BK - 1) share(tiles[now ^= 1]);
      read(tiles[now], (i + 1) % BK);
#pragma unroll
      for (int j = 0; j < TM * TN; ++j) {
        // To and fro, so that each multiply-add shares a factor with the one before.
        const int s = j / TM, r = s % 2 == 0 ? j % TM : TM - 1 - j % TM;
        sum[r][s] += as[i % 2][r] * bs[i % 2][s];
      }
    }
  }
#pragma unroll
  for (int r = 0; r < TM; ++r) {
#pragma unroll
    for (int s = 0; s < TN; ++s) {
      const int64_t row = row0 + ty + r / 4 * 16 + r % 4;
      const int col = col0 + tx + s / 4 * 32 + s % 4;
      if (row < m && col < n) c[row * n + col] = sum[r][s];
    }
  }
}

__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    kernel(const T* a, const T* b, T* c, int m, int n, int k) {
  __shared__ Tiles tiles[2];
  // A small c has too few tiles to fill a GPU. The lab then cuts k into pieces along the
  // grid's z, and adds up their results.
  const int piece = ((k - 1) / BK / gridDim.z + 1) * BK;
  const int begin = blockIdx.z * piece, length = min(piece, k - begin);
  a += begin;
  b += int64_t{begin} * n;
  c += int64_t{m} * n * blockIdx.z;
  if (sizeof(T) == 4 && k % BK == 0 && n % 4 == 0) {
    multiply<true>(a, b, c, m, n, length, k, tiles);
  } else {
    multiply<false>(a, b, c, m, n, length, k, tiles);
  }
}
// gpulab: workload=matmul block=128 grid=ceil(n/128),ceil(m/128)
