// Heat, step 3 of 3: ten steps for each trip through memory.
// A warp walks down a strip of 128 columns, four to a lane. For each step it keeps the
// last two rows in registers, so one new row lets every step compute one more. The strip's
// edges go wrong by a cell a step, so strips overlap by a halo.

using Signature = void(const T* u, T* out, int height, int width, float rate, int steps);

constexpr int STEPS = 10;
constexpr int HALO = 12;                 // The steps, in whole lanes.
constexpr int COLUMNS = 128 - 2 * HALO;  // Those that a warp stores.
constexpr int ROWS = 96;
constexpr int WARPS = 2;

/// Only `WIDE` rows begin at multiples of 16 bytes.
template <bool INSIDE, bool WIDE>
__device__ Wide load4(const T* u, int height, int width, int row, int col) {
  Wide cells = {};
  if (!INSIDE && (row < 0 || row >= height || col < 0 || col >= width)) return cells;
  const T* from = u + int64_t{row} * width + col;
  if (WIDE) {
    cells = *reinterpret_cast<const Wide*>(from);
  } else {
    for (int j = 0; j < 4; ++j) cells.values[j] = INSIDE || col + j < width ? from[j] : 0;
  }
  return cells;
}

/// Through shared memory, so that neighbouring lanes store neighbouring cells.
__device__ void store_narrow(T* row, int width, int left, Wide cells) {
  __shared__ Wide strips[WARPS][32];
  Wide* strip = strips[threadIdx.x / 32];
  strip[threadIdx.x % 32] = cells;
  __syncwarp();
  for (int j = 0; j < 4; ++j) {
    const int i = 32 * j + threadIdx.x % 32;
    if (i < COLUMNS && left + i < width) row[left + i] = strip[(HALO + i) / 4].values[i % 4];
  }
  __syncwarp();
}

/// Most strips are `INSIDE`: they take every step, and need no test for the border.
template <bool INSIDE, bool WIDE>
__device__ void walk(const T* __restrict__ u, T* __restrict__ out, int height, int width, float rate,
                     int steps, int left, int top) {
  const int col = left - HALO + 4 * (threadIdx.x % 32);
  const int bottom = min(top + ROWS, height);
  const bool stores = col >= left && col < min(left + COLUMNS, width);
  Wide north[STEPS] = {};
  Wide centre[STEPS] = {};
  // After three rows, every value is back in the register where it began.
  Wide ahead[3];
  for (int i = 0; i < 3; ++i) ahead[i] = load4<INSIDE, WIDE>(u, height, width, top - STEPS + i, col);
  for (int first = top - STEPS; first < bottom + STEPS; first += 3) {
#pragma unroll
    for (int i = 0; i < 3; ++i) {
      Wide south = ahead[i];
      ahead[i] = load4<INSIDE, WIDE>(u, height, width, first + i + 3, col);
#pragma unroll
      for (int s = 0; s < STEPS; ++s) {
        const int row = first + i - 1 - s;
        const Wide own = centre[s];
        const T west = __shfl_up_sync(~0U, own.values[3], 1);
        const T east = __shfl_down_sync(~0U, own.values[0], 1);
        Wide result = own;
        for (int j = 0; j < 4; ++j) {
          const T around = north[s].values[j] + south.values[j] + (j > 0 ? own.values[(j + 3) % 4] : west) +
                           (j < 3 ? own.values[(j + 1) % 4] : east);
          const bool moves = s < steps && row > 0 && row < height - 1 && col + j > 0 && col + j < width - 1;
          if (INSIDE || moves) result.values[j] += rate * (around - 4 * own.values[j]);
        }
        north[s] = own;
        centre[s] = south;
        south = result;
      }
      const int row = first + i - STEPS;
      if (row < top || row >= bottom) continue;
      T* to = out + int64_t{row} * width;
      if (!WIDE) store_narrow(to, width, left, south);
      // The compiler would split a plain assignment into four.
      if (WIDE && stores) __stwt(reinterpret_cast<float4*>(to + col), *reinterpret_cast<float4*>(&south));
    }
  }
}

__global__ void __launch_bounds__(32 * WARPS, 6)
    kernel(const T* __restrict__ u, T* __restrict__ out, int height, int width, float rate, int steps) {
  const int left = (blockIdx.x * WARPS + __shfl_sync(~0U, threadIdx.x / 32, 0)) * COLUMNS;
  // The last rows go first, since they are among the slow ones.
  const int top = (blockIdx.y + gridDim.y - 1) % gridDim.y * ROWS;
  if (left >= width) return;
  const bool inside =
      steps == STEPS && left > 0 && left + 128 < width && top > 0 && top + ROWS + STEPS + 6 < height;
  const bool wide = width % 4 == 0;
  if (inside && wide) return walk<true, true>(u, out, height, width, rate, steps, left, top);
  if (inside) return walk<true, false>(u, out, height, width, rate, steps, left, top);
  if (wide) return walk<false, true>(u, out, height, width, rate, steps, left, top);
  walk<false, false>(u, out, height, width, rate, steps, left, top);
}
// gpulab: workload=stencil block=64 grid=ceil(width/208),ceil(height/96)
