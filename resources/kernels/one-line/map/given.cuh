using Signature = void(T a, const T* x, const T* y, T* out, int64_t n);

__device__ inline T apply([[maybe_unused]] T a, [[maybe_unused]] T x, [[maybe_unused]] T y) {
  return GPULAB_EXPRESSION;
}
