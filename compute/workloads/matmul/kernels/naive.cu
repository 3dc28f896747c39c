// Matrix product, step 1 of 7: an element a thread, by the definition.
// The threads of a warp differ in threadIdx.x, which here is the row. So they
// read 32 different rows of a, and each load touches 32 sectors for 32 values.

__global__ void kernel(const T* a, const T* b, T* c, int m, int n, int k) {
  const int64_t row = blockIdx.x * blockDim.x + threadIdx.x;
  const int64_t col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int64_t i = 0; i < k; ++i) {
    sum += float(a[row * k + i]) * float(b[i * n + col]);
  }
  c[row * n + col] = sum;
}
// gpulab: workload=matmul block=32x32 grid=ceil(m/32),ceil(n/32)
