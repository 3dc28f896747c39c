// Matrix product, step 2 of 7: coalescing.
// Only x and y have changed places. Now a warp shares one value of a, and reads
// 32 neighbouring values of b, which take 4 sectors.

__global__ void kernel(const T* a, const T* b, T* c, int m, int n, int k) {
  const int64_t row = blockIdx.y * blockDim.y + threadIdx.y;
  const int64_t col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int64_t i = 0; i < k; ++i) {
    sum += float(a[row * k + i]) * float(b[i * n + col]);
  }
  c[row * n + col] = sum;
}
// gpulab: workload=matmul block=32x32 grid=auto
