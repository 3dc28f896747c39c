// Matrix product, step 3 of 7: tiles in shared memory.
// In step 2 each value of a and b was loaded by 32 threads of a block. Here the
// block loads a tile of each once, a value a thread, and all use them from there.

constexpr int TILE = 32;

__global__ void kernel(const T* a, const T* b, T* c, int m, int n, int k) {
  __shared__ float As[TILE][TILE];
  __shared__ float Bs[TILE][TILE];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int64_t row = blockIdx.y * TILE + ty;
  const int64_t col = blockIdx.x * TILE + tx;

  // Threads past the edge stay, to load zeros and to meet the barriers.
  float sum = 0;
  for (int64_t k0 = 0; k0 < k; k0 += TILE) {
    As[ty][tx] = row < m && k0 + tx < k ? float(a[row * k + k0 + tx]) : 0;
    Bs[ty][tx] = col < n && k0 + ty < k ? float(b[(k0 + ty) * n + col]) : 0;
    __syncthreads();  // Until both tiles are whole.
    for (int i = 0; i < TILE; ++i) sum += As[ty][i] * Bs[i][tx];
    __syncthreads();  // Until nobody needs them any more.
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
// gpulab: workload=matmul block=32x32 grid=auto
