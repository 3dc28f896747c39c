// Title: A transpose through a tile
// This kernel transposes x into y, but it stores down a column. Pass each 32 x 32 tile through shared
// memory, so that both loads and stores coalesce, and with no bank conflicts. Blocks are 32 x 32 threads.
// Hint: Write tile[ty][tx], wait, and read tile[tx][ty]. A column of a tile that is 32 floats wide lies in
// one bank. What if each row were one float longer?
// gpulab: problem=tiled-transpose launch=fixed
// gpulab: size rows=70 columns=100
// gpulab: input x float32[rows,columns]
// gpulab: output y float32[columns,rows]
// gpulab: block=32x32 grid=ceil(columns/32),ceil(rows/32)
// gpulab: limit global_load_sectors=5*rows*ceil(columns/32) global_store_sectors=5*columns*ceil(rows/32)
// gpulab: limit bank_conflicts=0

__device__ double reference(const float* x, int rows, int columns, int64_t i) {
  return x[i % rows * columns + i / rows];
}

#ifdef TEMPLATE
constexpr int TILE = 32;

__global__ void kernel(const float* x, float* y, int rows, int columns) {
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int top = blockIdx.y * TILE;
  const int left = blockIdx.x * TILE;
  if (top + ty >= rows || left + tx >= columns) return;
  y[(left + tx) * rows + top + ty] = x[(top + ty) * columns + left + tx];
}
#else
constexpr int TILE = 32;

__global__ void kernel(const float* x, float* y, int rows, int columns) {
  __shared__ float tile[TILE][TILE + 1];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int top = blockIdx.y * TILE;
  const int left = blockIdx.x * TILE;
  if (top + ty < rows && left + tx < columns) tile[ty][tx] = x[(top + ty) * columns + left + tx];
  __syncthreads();
  if (left + ty < columns && top + tx < rows) y[(left + ty) * rows + top + tx] = tile[tx][ty];
}
#endif
