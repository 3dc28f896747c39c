// A pixel a thread: find its hue, add to it, and make a colour again.

__global__ void kernel(const T* in, T* out, int64_t pixels, float delta) {
  for (int64_t i = global_thread(); i < pixels; i += grid_threads()) {
    float3 c = load_pixel(in + 3 * i);
    const float top = fmaxf(c.x, fmaxf(c.y, c.z));
    const float chroma = top - fminf(c.x, fminf(c.y, c.z));
    if (chroma > 0) {  // A grey has no hue.
      const float hue = hue_of(c, top, chroma) + 6 * delta;
      c.x = top - chroma * dip(hue);
      c.y = top - chroma * dip(hue - 2);
      c.z = top - chroma * dip(hue - 4);
    }
    store_pixel(out + 3 * i, c);
  }
}
// gpulab: workload=hue block=256 grid=auto
