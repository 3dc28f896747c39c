// Matrix product, step 4 of 7: tiles in registers.
// In step 3 each multiply-add needed two loads from shared memory. Here a thread
// computes 4 x 4 elements, so 8 loads feed 16 multiply-adds.

constexpr int TILE = 64;  // Of c, for a block of 16 x 16 threads.
constexpr int BK = 16;    // Terms in a round.
constexpr int TM = 4;     // A thread's rows, and its columns. They lie 16 apart.

__global__ void kernel(const T* a, const T* b, T* c, int m, int n, int k) {
  __shared__ float As[TILE][BK];
  __shared__ float Bs[BK][TILE];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int64_t row0 = blockIdx.y * TILE + ty;
  const int64_t col0 = blockIdx.x * TILE + tx;

  float sum[TM][TM] = {};
  for (int64_t k0 = 0; k0 < k; k0 += BK) {
    for (int j = 0; j < TM; ++j) {
      const int64_t row = row0 + 16 * j;
      const int64_t col = col0 + 16 * j;
      As[ty + 16 * j][tx] = row < m && k0 + tx < k ? float(a[row * k + k0 + tx]) : 0;
      Bs[ty][tx + 16 * j] = col < n && k0 + ty < k ? float(b[(k0 + ty) * n + col]) : 0;
    }
    __syncthreads();
    for (int i = 0; i < BK; ++i) {
      for (int r = 0; r < TM; ++r) {
        for (int s = 0; s < TM; ++s) sum[r][s] += As[ty + 16 * r][i] * Bs[i][tx + 16 * s];
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < TM; ++r) {
    for (int s = 0; s < TM; ++s) {
      const int64_t row = row0 + 16 * r;
      const int64_t col = col0 + 16 * s;
      if (row < m && col < n) c[row * n + col] = sum[r][s];
    }
  }
}
// gpulab: workload=matmul block=16x16 grid=ceil(n/64),ceil(m/64)
