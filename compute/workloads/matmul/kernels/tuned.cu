// Matrix product, step 5 of 7: keep the arithmetic busy.
// A thread computes 8 x 8 elements from four loads of 16 bytes, for which a's tile is
// stored transposed. Each tile has two buffers: the next is on its way from global
// memory while the block computes with the other.

constexpr int TILE = 128;
constexpr int BK = 8;

/// Four values of a matrix's row, with zeros past its edges.
__device__ float4 load4(const T* matrix, int rows, int cols, int row, int col) {
  if (row >= rows || col >= cols) return {};
  const T* p = matrix + int64_t{row} * cols + col;
  if (sizeof(T) == 4 && cols % 4 == 0) return *reinterpret_cast<const float4*>(p);
  return {float(p[0]), col + 1 < cols ? float(p[1]) : 0, col + 2 < cols ? float(p[2]) : 0,
          col + 3 < cols ? float(p[3]) : 0};
}

__global__ void __launch_bounds__(256, 2) kernel(const T* a, const T* b, T* c, int m, int n, int k) {
  __shared__ __align__(16) float As[2][BK][TILE + 4];  // The 4 avoids bank conflicts.
  __shared__ __align__(16) float Bs[2][BK][TILE];
  const int t = threadIdx.x;
  const int row0 = blockIdx.y * TILE;
  const int col0 = blockIdx.x * TILE;
  // A thread's rows are two groups of four, 64 apart, and so are its columns.
  const int ty = t / 16 * 4;
  const int tx = t % 16 * 4;

  float sum[8][8] = {};
  float4 next_a = load4(a, m, k, row0 + t / 2, t % 2 * 4);
  float4 next_b = load4(b, k, n, t / 32, col0 + t % 32 * 4);
  for (int k0 = 0, now = 0; k0 < k; k0 += BK, now ^= 1) {
    As[now][t % 2 * 4 + 0][t / 2] = next_a.x;
    As[now][t % 2 * 4 + 1][t / 2] = next_a.y;
    As[now][t % 2 * 4 + 2][t / 2] = next_a.z;
    As[now][t % 2 * 4 + 3][t / 2] = next_a.w;
    *reinterpret_cast<float4*>(&Bs[now][t / 32][t % 32 * 4]) = next_b;
    __syncthreads();  // One is enough: the next round writes the other buffers.
    next_a = load4(a, m, k, row0 + t / 2, k0 + BK + t % 2 * 4);
    next_b = load4(b, k, n, k0 + BK + t / 32, col0 + t % 32 * 4);
#pragma unroll
    for (int i = 0; i < BK; ++i) {
      const float4 a0 = *reinterpret_cast<const float4*>(&As[now][i][ty]);
      const float4 a1 = *reinterpret_cast<const float4*>(&As[now][i][ty + 64]);
      const float4 b0 = *reinterpret_cast<const float4*>(&Bs[now][i][tx]);
      const float4 b1 = *reinterpret_cast<const float4*>(&Bs[now][i][tx + 64]);
      const float as[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
      const float bs[8] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
      for (int r = 0; r < 8; ++r) {
        for (int s = 0; s < 8; ++s) sum[r][s] += as[r] * bs[s];
      }
    }
  }
#pragma unroll
  for (int r = 0; r < 8; ++r) {
    for (int s = 0; s < 8; ++s) {
      const int64_t row = row0 + ty + r / 4 * 64 + r % 4;
      const int col = col0 + tx + s / 4 * 64 + s % 4;
      if (row < m && col < n) c[row * n + col] = sum[r][s];
    }
  }
}
// gpulab: workload=matmul block=256 grid=ceil(n/128),ceil(m/128)
