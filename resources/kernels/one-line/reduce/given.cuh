using Signature = void(const T* x, int64_t n, T* results);

__device__ inline T fold([[maybe_unused]] T a, [[maybe_unused]] T b) {
  return GPULAB_EXPRESSION;
}
