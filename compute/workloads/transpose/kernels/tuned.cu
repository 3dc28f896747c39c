// Transpose, step 4 of 4: 16 bytes at a time.
// Memory is at its fastest with many bytes under way. So the tile is 64 x 64, and a
// thread moves four values at once wherever the matrix's rows are aligned for that.
// Neighbouring blocks write neighbouring memory, which is faster than reading it.

constexpr int TILE = 64;
constexpr int SECTOR = 8;  // values in 32 bytes

__global__ void __launch_bounds__(256)
    kernel(const T* __restrict__ x, T* __restrict__ y, int rows, int columns) {
  __shared__ T tile[TILE + SECTOR][TILE + 1];
  const int64_t top = blockIdx.x * TILE;
  const int64_t left = blockIdx.y * TILE;
  const int t = threadIdx.x;
  // A warp takes two whole rows of the tile. Two of its lanes then share each bank, but
  // that costs less than shorter runs of global memory would.
  const int j = t % 16 * 4;
  const int first = t / 16;
  if (top + TILE <= rows && left + TILE <= columns && rows % SECTOR == 0 && columns % 4 == 0) {
    Wide loaded[4];
    for (int r = 0; r < 4; ++r)
      loaded[r] = *reinterpret_cast<const Wide*>(x + (top + first + 16 * r) * columns + left + j);
    for (int r = 0; r < 4; ++r) {
      for (int s = 0; s < 4; ++s) tile[first + 16 * r][j + s] = loaded[r].values[s];
    }
  } else {
    const int64_t column = left + t % TILE;
    T loaded[(TILE + SECTOR) / 4];
    for (int r = 0; r < (TILE + SECTOR) / 4; ++r) {
      const int64_t row = top + t / TILE + 4 * r;
      loaded[r] = row < rows && column < columns ? x[row * columns + column] : 0;
    }
    for (int r = 0; r < (TILE + SECTOR) / 4; ++r) tile[t / TILE + 4 * r][t % TILE] = loaded[r];
  }
  __syncthreads();
  for (int i = first; i < TILE && left + i < columns; i += 16) {
    // Writing part of a sector is slow. So a row of y is shared out among the blocks at
    // whole sectors, which lie up to 7 values past the tiles' edges.
    const int64_t start = (left + i) * rows + top;
    const int shift = static_cast<int>(-start & (SECTOR - 1));
    Wide turned;
    for (int s = 0; s < 4; ++s) turned.values[s] = tile[shift + j + s][i];
    if (top + shift + j + 4 <= rows) {
      *reinterpret_cast<Wide*>(y + start + shift + j) = turned;
    } else {
      for (int s = 0; s < 4; ++s) {
        if (top + shift + j + s < rows) y[start + shift + j + s] = turned.values[s];
      }
    }
    if (top == 0 && t % 16 < shift && t % 16 < rows) y[start + t % 16] = tile[t % 16][i];
  }
}
// gpulab: workload=transpose block=256 grid=ceil(rows/64),ceil(columns/64)
