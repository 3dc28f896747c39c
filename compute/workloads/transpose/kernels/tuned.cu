// Transpose, step 4 of 4: 16 bytes at a time.
// Memory is at its fastest with many bytes under way. So the tile is 64 x 64, and a
// thread moves four values at once. blockIdx.x now goes down x, so that blocks which
// run together write neighbouring parts of y.
//
// Writing part of a 32-byte sector is slow. Where the rows of y begin in mid-sector,
// each block's share of a row is shifted to the next sector, by up to 7 values. That
// is why the tile has 8 more rows. With sides like 8192 nothing shifts.

constexpr int TILE = 64;
constexpr int SECTOR = 8;  // values in 32 bytes

__global__ void __launch_bounds__(256)
    kernel(const T* __restrict__ x, T* __restrict__ y, int rows, int columns) {
  __shared__ T tile[TILE + SECTOR][TILE + 1];
  const int64_t top = blockIdx.x * TILE;
  const int64_t left = blockIdx.y * TILE;
  const int t = threadIdx.x;
  // A warp takes two whole rows of the tile. Two or four of its lanes then share a bank,
  // but that costs less than shorter runs of global memory would.
  const int j = t % 16 * 4;
  const int first = t / 16;
  if (top + TILE <= rows && left + TILE <= columns && rows % SECTOR == 0 && columns % 4 == 0) {
    Wide loaded[4];
    for (int r = 0; r < 4; ++r)
      loaded[r] = *reinterpret_cast<const Wide*>(x + (top + first + 16 * r) * columns + left + j);
    for (int r = 0; r < 4; ++r) {
      for (int s = 0; s < 4; ++s) tile[first + 16 * r][j + s] = loaded[r].values[s];
    }
  } else {  // At an edge, or with odd sides: one value at a time, and the extra rows.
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
    const int64_t start = (left + i) * rows + top;
    const int shift = static_cast<int>(-start & (SECTOR - 1));  // to the next sector
    Wide turned;
    for (int s = 0; s < 4; ++s) turned.values[s] = tile[shift + j + s][i];
    if (top + shift + j + 4 <= rows) {
      *reinterpret_cast<Wide*>(y + start + shift + j) = turned;
    } else {
      for (int s = 0; s < 4; ++s) {
        if (top + shift + j + s < rows) y[start + shift + j + s] = turned.values[s];
      }
    }
    // The first block also writes what its shift left out.
    if (top == 0 && t % 16 < shift && t % 16 < rows) y[start + t % 16] = tile[t % 16][i];
  }
}
// gpulab: workload=transpose block=256 grid=ceil(rows/64),ceil(columns/64)
