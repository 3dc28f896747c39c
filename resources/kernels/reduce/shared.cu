// A tree in shared memory, with half as many threads in each round.
// The block must be a power of two.

__global__ void kernel(const T* x, int64_t n, T* results) {
  __shared__ T values[1024];
  const unsigned own = threadIdx.x;
  values[own] = global_thread() < n ? x[global_thread()] : start();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (own < half) values[own] = fold(values[own], values[own + half]);
  }
  if (own == 0) results[blockIdx.x] = values[0];
}
// gpulab: workload=reduce block=256 grid=auto
