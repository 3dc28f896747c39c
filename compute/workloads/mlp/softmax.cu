#include "compute/workloads/mlp/softmax.cuh"

namespace gpulab::mlp {
namespace {

constexpr int block_threads = 128;

/// Every thread gets the result.
template <class T, class Op>
__device__ T over_block(T value, Op op) {
  __shared__ T warps[block_threads / 32];
  for (int half = 16; half > 0; half /= 2) value = op(value, __shfl_xor_sync(~0U, value, half));
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
  __syncthreads();
  return op(op(warps[0], warps[1]), op(warps[2], warps[3]));
}

__global__ void softmax(Scores scores, std::int64_t width, float* logits, float* probs) {
  const float* sums = scores.sums + blockIdx.x * scores.pitch;
  logits += blockIdx.x * width;
  probs += blockIdx.x * width;
  const auto logit = [&](std::int64_t i) { return sums[i] + (scores.bias != nullptr ? scores.bias[i] : 0); };
  // Without its largest value taken off, a logit of 89 would overflow.
  float largest = -INFINITY;
  for (std::int64_t i = threadIdx.x; i < width; i += block_threads) largest = fmaxf(largest, logit(i));
  largest = over_block(largest, [](float a, float b) { return fmaxf(a, b); });
  double sum = 0;
  for (std::int64_t i = threadIdx.x; i < width; i += block_threads) sum += expf(logit(i) - largest);
  const auto scale = static_cast<float>(1 / over_block(sum, [](double a, double b) { return a + b; }));
  for (std::int64_t i = threadIdx.x; i < width; i += block_threads) {
    const float value = logit(i);
    logits[i] = value;
    probs[i] = expf(value - largest) * scale;
  }
}

}  // namespace

Kernel softmax_on_gpu(const Execution& execution, Scores scores) {
  const Shape& shape = execution.problem().outputs.at("probs").shape;
  return [scores, rows = shape[0], width = shape[1], logits = execution.output<float>("logits"),
          probs = execution.output<float>("probs"), stream = stream_of(execution)] {
    softmax<<<rows, block_threads, 0, stream>>>(scores, width, logits, probs);
  };
}

}  // namespace gpulab::mlp
