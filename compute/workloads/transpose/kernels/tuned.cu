// Transpose, step 4 of 4: 16 bytes at a time.
// Memory is at its fastest with many bytes under way. So the tile is 64 x 64, and a
// thread moves four values at once wherever the matrix's rows are aligned for that.
// Neighbouring blocks write neighbouring memory, which is faster than reading it.

constexpr int TILE = 64;

__global__ void __launch_bounds__(256)
    kernel(const T* __restrict__ x, T* __restrict__ y, int rows, int columns) {
  __shared__ T tile[TILE][TILE + 1];
  const int64_t top = blockIdx.x * TILE;
  const int64_t left = blockIdx.y * TILE;
  const int t = threadIdx.x;
  if (top + TILE > rows || left + TILE > columns || rows % 4 != 0 || columns % 4 != 0) {
    const int j = t % TILE;
    T loaded[TILE / 4];
    for (int r = 0; r < TILE / 4; ++r) {
      const int64_t row = top + t / TILE + 4 * r;
      loaded[r] = row < rows && left + j < columns ? x[row * columns + left + j] : 0;
    }
    for (int r = 0; r < TILE / 4; ++r) tile[t / TILE + 4 * r][j] = loaded[r];
    __syncthreads();
    for (int r = 0; r < TILE / 4; ++r) {
      const int i = t / TILE + 4 * r;
      if (left + i < columns && top + j < rows) y[(left + i) * rows + top + j] = tile[j][i];
    }
    return;
  }
  // A warp takes two whole rows of the tile. Two of its lanes then share each bank, but
  // that costs less than shorter runs of global memory would.
  const int j = t % 16 * 4;
  const int first = t / 16;
  Wide loaded[4];
  for (int r = 0; r < 4; ++r)
    loaded[r] = *reinterpret_cast<const Wide*>(x + (top + first + 16 * r) * columns + left + j);
  for (int r = 0; r < 4; ++r) {
    for (int s = 0; s < 4; ++s) tile[first + 16 * r][j + s] = loaded[r].values[s];
  }
  __syncthreads();
  for (int r = 0; r < 4; ++r) {
    Wide turned;
    for (int s = 0; s < 4; ++s) turned.values[s] = tile[j + s][first + 16 * r];
    *reinterpret_cast<Wide*>(y + (left + first + 16 * r) * rows + top + j) = turned;
  }
}
// gpulab: workload=transpose block=256 grid=ceil(rows/64),ceil(columns/64)
