// Title: A histogram with private bins
// This kernel counts how often each byte occurs, with an atomic in global memory for every byte. Let each
// of its 4 blocks of 256 threads count in shared memory first, so that it needs only 256 global atomics.
// Hint: Shared memory does not start at zero. Clear the bins, wait, count, wait again, and let each of the
// 256 threads add one bin to the result.
// gpulab: problem=private-bins launch=fixed
// gpulab: size n=8000
// gpulab: input x uint8[n] uniform
// gpulab: output counts int32[256] zeros
// gpulab: block=256 grid=4
// gpulab: limit global_atomics=1024
// gpulab: case n=5000
// gpulab: case n=1025
// gpulab: case n=3

__device__ double reference(const uint8_t* x, int n, int64_t value) {
  int count = 0;
  for (int i = 0; i < n; ++i) count += x[i] == value;
  return count;
}

#ifdef TEMPLATE
__global__ void kernel(const uint8_t* x, int* counts, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x) atomicAdd(&counts[x[i]], 1);
}
#else
__global__ void kernel(const uint8_t* x, int* counts, int n) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x) atomicAdd(&bins[x[i]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}
#endif
