// Scan, step 3 of 3: one pass, with Merrill and Garland's decoupled look-back.
// A block publishes its tile's sum at once. It then adds up the sums of the tiles before
// it, back to one that already knows its whole prefix, and publishes its own prefix.

using Signature = void(const T* x, T* y, int64_t n, uint64_t* states);

constexpr int WARPS = 8;
constexpr int ROUNDS = 24;  // Of 128 values, for each warp.
constexpr int TILE = WARPS * ROUNDS * 128;

/// A tile's state is read and written as one word, so its value needs no fence.
enum Status : unsigned { NOTHING, SUM, PREFIX };
union State {
  uint64_t word;
  struct {
    Status status;
    T value;
  } parts;
};

__device__ void publish(volatile uint64_t* state, Status status, T value) {
  State made;
  made.parts = {status, value};
  *state = made.word;
}

__device__ T scan_warp(T value) {
  for (unsigned stride = 1; stride < 32; stride *= 2) {
    const T earlier = __shfl_up_sync(~0U, value, stride);
    if (threadIdx.x % 32 >= stride) value += earlier;
  }
  return value;
}

/// The sum of all tiles before `tile`. One warp reads 32 states at a time.
__device__ T look_back(const volatile uint64_t* states, int64_t tile) {
  T carry = 0;
  for (int64_t other = tile - 1 - threadIdx.x;; other -= 32) {
    State state;
    state.parts = {other < 0 ? PREFIX : NOTHING, 0};
    while (state.parts.status == NOTHING) state.word = states[other];
    const unsigned whole = __ballot_sync(~0U, state.parts.status == PREFIX);
    const unsigned last = whole != 0 ? __ffs(static_cast<int>(whole)) - 1 : 31;
    carry += __shfl_sync(~0U, scan_warp(state.parts.value), static_cast<int>(last));
    if (whole != 0) return carry;
  }
}

__global__ void __launch_bounds__(32 * WARPS, 2)
    kernel(const T* __restrict__ x, T* __restrict__ y, int64_t n, uint64_t* states) {
  __shared__ int64_t ticket;
  __shared__ T before_warp[WARPS];
  // Tiles are handed out in the order that blocks start, so none waits for one that has not.
  if (threadIdx.x == 0) ticket = static_cast<int64_t>(atomicAdd(states + gridDim.x, 1));
  __syncthreads();
  const int64_t tile = ticket;
  const unsigned warp = threadIdx.x / 32;
  const int64_t first = tile * TILE + warp * ROUNDS * 128 + threadIdx.x % 32 * 4;
  const bool full = (tile + 1) * TILE <= n;

  Wide sums[ROUNDS];
#pragma unroll
  for (int r = 0; r < ROUNDS; ++r) {
    const int64_t i = first + 128 * r;
    if (full) sums[r] = *reinterpret_cast<const Wide*>(x + i);
    for (int j = 0; j < 4 && !full; ++j) sums[r].values[j] = i + j < n ? x[i + j] : 0;
  }
  T total = 0;
#pragma unroll
  for (Wide& four : sums) {
    for (int j = 1; j < 4; ++j) four.values[j] += four.values[j - 1];
    const T through = scan_warp(four.values[3]);
    const T earlier = __shfl_up_sync(~0U, through, 1);
    for (T& value : four.values) value += total + (threadIdx.x % 32 > 0 ? earlier : 0);
    total += __shfl_sync(~0U, through, 31);
  }
  if (threadIdx.x % 32 == 0) before_warp[warp] = total;
  __syncthreads();

  if (warp == 0) {
    const T through = scan_warp(threadIdx.x < WARPS ? before_warp[threadIdx.x] : 0);
    const T earlier = __shfl_up_sync(~0U, through, 1);
    if (threadIdx.x == 31) publish(states + tile, SUM, through);
    const T carry = look_back(states, tile);
    if (threadIdx.x == 31) publish(states + tile, PREFIX, carry + through);
    if (threadIdx.x < WARPS) before_warp[threadIdx.x] = carry + (threadIdx.x > 0 ? earlier : 0);
  }
  __syncthreads();
#pragma unroll
  for (int r = 0; r < ROUNDS; ++r) {
    const int64_t i = first + 128 * r;
    for (T& value : sums[r].values) value += before_warp[warp];
    // The compiler would split a plain assignment into four, like the stores below.
    if (full) __stwt(reinterpret_cast<uint4*>(y + i), *reinterpret_cast<const uint4*>(&sums[r]));
    for (int j = 0; j < 4; ++j) {
      if (!full && i + j < n) y[i + j] = sums[r].values[j];
    }
  }
}
// gpulab: workload=scan block=256 grid=ceil(items/24576)
