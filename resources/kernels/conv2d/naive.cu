// An output a thread, by the definition. All comes from global memory.

__global__ void kernel(const T* x, const T* w, const T* b, T* y, Sizes s) {
  for (int64_t at = global_thread(); at < output_count(s); at += grid_threads()) {
    const Place p = place_of(at, s);
    const T* image = x + p.image * s.height * s.width * s.channels;
    T sum = b[p.filter];
    for (int i = 0; i < s.kernel; ++i) {
      for (int j = 0; j < s.kernel; ++j) {
        const int64_t row = p.top + i;
        const int64_t column = p.left + j;
        if (row < 0 || row >= s.height) continue;
        if (column < 0 || column >= s.width) continue;
        const T* in = image + (row * s.width + column) * s.channels;
        const int64_t first = (int64_t{i} * s.kernel + j) * s.channels;
        for (int c = 0; c < s.channels; ++c) {
          sum += in[c] * w[(first + c) * s.filters + p.filter];
        }
      }
    }
    y[at] = sum;
  }
}
// gpulab: workload=conv2d block=256 grid=auto
