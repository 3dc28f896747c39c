// The network with nearly float32's accuracy, on bf16 tensor cores.
// A float32 is close to the sum of two bf16 numbers, a high part and a low one, which hold 16 of its 24 bits.
// So a x w = low(a) high(w) + high(a) low(w) + high(a) high(w), less a term too small to matter. That is
// three times the work, on units that are 15 times as fast.
//
// A row of inputs is stored as [low | high], and each output's weights as [high | low]. On Hopper, one kernel
// makes all three products, and splits its result for the next layer:
// "compute/workloads/common/wgmma_product.cu". Other cards call cuBLASLt twice. A product of the whole rows
// gives both small terms, and one of the high halves adds the large one.

#include "compute/workloads/common/parts.cuh"
#include "compute/workloads/common/wgmma_product.hpp"
#include "compute/workloads/mlp/padded.cuh"
#include "compute/workloads/mlp/product.cuh"
#include "compute/workloads/mlp/softmax.cuh"

namespace gpulab::mlp {
namespace {

using Part = __nv_bfloat16;

// So that the second half of a row starts on 256 bytes, as cuBLASLt expects of a matrix.
constexpr std::int64_t alignment = 128;
constexpr int block_threads = 256;

__device__ void split(float value, Part& high, Part& low) {
  high = value;
  low = bf16_remainder(value);
}

struct PutParts {
  Part* high;
  Part* low;
  std::int64_t pitch;
  __device__ void operator()(std::int64_t row, std::int64_t column, float value) const {
    split(value, high[row * pitch + column], low[row * pitch + column]);
  }
};

// Bias, ReLU and the split for the next layer, in one pass over the sums, four at a time.
__global__ void activate_and_split(const float4* __restrict__ sums, const float4* __restrict__ bias,
                                   int quads, Part* parts) {
  struct alignas(8) Quad {
    Part values[4];
  };
  const std::int64_t row = blockIdx.x;
  auto* lows = reinterpret_cast<Quad*>(parts) + 2 * row * quads;
#pragma unroll 4
  for (int i = static_cast<int>(threadIdx.x); i < quads; i += block_threads) {
    const float4 s = sums[row * quads + i];
    const float4 b = bias[i];
    const float values[4] = {s.x + b.x, s.y + b.y, s.z + b.z, s.w + b.w};
    Quad high;
    Quad low;
    for (int j = 0; j < 4; ++j) split(values[j] < 0 ? 0 : values[j], high.values[j], low.values[j]);
    lows[i] = low;
    lows[quads + i] = high;
  }
}

/// The layers' work, from the input's `parts`. These return the last layer's sums.
float* with_library(Execution& execution, Network& network, Part* parts) {
  cudaStream_t stream = stream_of(execution);
  const Multiplier multiplier(execution, stream);
  const std::int64_t batch = network.batch();
  auto* sums =
      execution.scratch<float>(batch * std::max(network.widest(0, alignment), network.widest(1, alignment)));
  for (const Layer& layer : network.layers()) {
    const std::int64_t k = round_up(layer.inputs, alignment);
    const std::int64_t n = round_up(layer.outputs, alignment);
    Part* weights = execution.constant<Part>(2 * k * n);
    upload_padded(execution, by_output(layer), n, k, PutParts{weights, weights + k, 2 * k});
    const Matrix out{sums, CUDA_R_32F, batch, n, n};
    const Kernel small_terms = multiplier.prepare(
        {{parts, CUDA_R_16BF, batch, 2 * k, 2 * k}, {weights, CUDA_R_16BF, n, 2 * k, 2 * k}, out});
    const Kernel large_term = multiplier.prepare({.in = {parts + k, CUDA_R_16BF, batch, k, 2 * k},
                                                  .weights = {weights, CUDA_R_16BF, n, k, 2 * k},
                                                  .out = out,
                                                  .accumulate = true});
    const auto* bias =
        layer.last ? nullptr : reinterpret_cast<const float4*>(upload_bias<float>(execution, layer, n));
    network.add_layer([=] {
      small_terms();
      large_term();
      if (bias != nullptr)
        activate_and_split<<<batch, block_threads, 0, stream>>>(reinterpret_cast<float4*>(sums), bias,
                                                                static_cast<int>(n / 4), parts);
    });
  }
  return sums;
}

float* on_hopper(Execution& execution, Network& network, Part* parts) {
  using hopper::Form;
  const std::int64_t batch = network.batch();
  // Two parts take the room of one float.
  const std::array<void*, 2> buffers{execution.scratch<float>(batch * network.widest(0, alignment)), parts};
  for (const Layer& layer : network.layers()) {
    const std::int64_t k = round_up(layer.inputs, alignment);
    const std::int64_t n = round_up(layer.outputs, alignment);
    const std::int64_t written = layer.last ? n : 2 * n;
    Part* weights = execution.constant<Part>(2 * k * n);
    upload_padded(execution, {layer.weights.data(), layer.inputs, layer.outputs, layer.outputs}, k, n,
                  PutParts{weights, weights + k * n, n});
    network.add_layer(
        hopper::prepare({.factors = Form::Bf16Parts,
                         .result = layer.last ? Form::Float32 : Form::Bf16Parts,
                         .a = {buffers.at(1 - layer.number % 2), batch, 2 * k, 2 * k},
                         .b = {weights, 2 * k, n, n},
                         .c = {buffers.at(layer.number % 2), batch, written, written},
                         .of_columns = layer.last ? nullptr : upload_bias<float>(execution, layer, n)},
                        gpu_of(execution), stream_of(execution)));
  }
  return static_cast<float*>(buffers.at(network.layers().back().number % 2));
}

}  // namespace

Kernel cuda_split(Execution& execution) {
  require_ampere(execution);
  Network network(execution, execution.workers());
  const std::int64_t batch = network.batch();
  const std::int64_t inputs = network.layers().front().inputs;
  const std::int64_t k = round_up(inputs, alignment);
  auto* parts = execution.scratch<Part>(
      2 * batch * std::max({k, network.widest(0, alignment), network.widest(1, alignment)}));
  network.add_input([=, x = network.x(), stream = stream_of(execution)] {
    pad({x, batch, inputs, inputs}, batch, k, PutParts{parts + k, parts, 2 * k}, stream);
  });
  float* sums = (is_hopper(execution) ? on_hopper : with_library)(execution, network, parts);
  const Layer& last = network.layers().back();
  return network.finish(
      softmax_on_gpu(execution, {sums, round_up(last.outputs, alignment), execution.constant(last.bias)}));
}

}  // namespace gpulab::mlp
