// 16 bytes at a time, which keeps more requests to memory under way.

__global__ void kernel(T a, const T* x, const T* y, T* out, int64_t n) {
  const int64_t whole = n / Wide::count;
  for (int64_t i = global_thread(); i < whole; i += grid_threads()) {
    const Wide xs = reinterpret_cast<const Wide*>(x)[i];
    Wide sums = reinterpret_cast<const Wide*>(y)[i];
    for (int j = 0; j < Wide::count; ++j) sums.values[j] += a * xs.values[j];
    reinterpret_cast<Wide*>(out)[i] = sums;
  }
  const int64_t spare = whole * Wide::count + global_thread();
  if (spare < n) out[spare] = a * x[spare] + y[spare];
}
// gpulab: workload=axpy block=512 grid=4096
