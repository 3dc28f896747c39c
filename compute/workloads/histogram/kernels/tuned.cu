// Histogram, step 3 of 3: a copy of the bins for each lane.
// In step 2 a warp's lanes still met in one bank, or at one address. Here lane i has all
// its bins in bank i, so no two ever collide, whatever the data. Each load brings 16 bytes.

constexpr int BINS = 256;

__global__ void __launch_bounds__(1024)
    kernel(const uint8_t* __restrict__ x, int64_t n, unsigned long long* counts) {
  __shared__ unsigned bins[BINS][32];
  const unsigned lane = threadIdx.x % 32;
  for (unsigned bin = threadIdx.x / 32; bin < BINS; bin += blockDim.x / 32) bins[bin][lane] = 0;
  __syncthreads();

  for (int64_t i = global_thread(); i < n / 16; i += grid_threads()) {
    const uint4 loaded = reinterpret_cast<const uint4*>(x)[i];
    const unsigned words[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
    for (const unsigned word : words) {
      for (unsigned shift = 0; shift < 32; shift += 8) atomicAdd(&bins[word >> shift & 255U][lane], 1);
    }
  }
  if (global_thread() < n % 16) atomicAdd(&bins[x[n - 1 - global_thread()]][lane], 1);
  __syncthreads();

  // Each lane starts at another copy, which again keeps them in different banks.
  for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
    uint64_t total = 0;
#pragma unroll 1  // Saves registers, so that two blocks fit a multiprocessor.
    for (unsigned copy = 0; copy < 32; ++copy) total += bins[bin][(copy + lane) % 32];
    atomicAdd(&counts[bin], total);
  }
}
// gpulab: workload=histogram block=1024 grid=min(ceil(items/65536),256)
