// The network, step 4 of 4: cuBLASLt, at four precisions.
// Each layer is one call, with its bias and ReLU applied before the sums leave the registers. Sums are always
// float32. The precision is that of the factors: TF32 and fp16 keep 10 bits, and bf16 keeps 7. Only fp16 also
// gives up range: it ends at 65,504.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <array>

#include "compute/workloads/mlp/padded.cuh"
#include "compute/workloads/mlp/product.cuh"
#include "compute/workloads/mlp/softmax.cuh"

namespace gpulab::mlp {
namespace {

template <class T>
Kernel multiply_as(Execution& execution, cudaDataType type, cublasComputeType_t compute) {
  const auto aligned = [](std::int64_t width) { return round_up(width, 16 / sizeof(T)); };
  Network network(execution, execution.workers());
  cudaStream_t stream = stream_of(execution);
  const Multiplier multiplier(execution, stream);
  const std::int64_t batch = network.batch();
  const auto rows_of = [&](void* data, std::int64_t width) {
    return Matrix{data, type, batch, aligned(width), aligned(width)};
  };

  const std::int64_t inputs = network.layers().front().inputs;
  Matrix in = rows_of(const_cast<float*>(network.x()), inputs);
  if (type != CUDA_R_32F || in.length != inputs) {
    const PutAs<T> put{execution.scratch<T>(batch * in.pitch), in.pitch};
    network.add_input(
        [=, x = network.x()] { pad({x, batch, inputs, inputs}, batch, put.pitch, put, stream); });
    in.data = put.target;
  }

  const std::array buffers = network.buffers<T>(16 / sizeof(T));
  for (const Layer& layer : network.layers()) {
    Product product{.in = in,
                    .weights = {},
                    .out = rows_of(buffers.at(layer.number % 2), layer.outputs),
                    .compute = compute};
    const std::int64_t outputs = product.out.length;
    T* weights = execution.constant<T>(outputs * in.length);
    upload_padded(execution, by_output(layer), outputs, in.length, PutAs<T>{weights, in.length});
    product.weights = {weights, type, outputs, in.length, in.length};
    if (!layer.last) {
      product.bias = upload_bias<T>(execution, layer, outputs);
    } else if (type != CUDA_R_32F) {
      product.out = {execution.scratch<float>(batch * outputs), CUDA_R_32F, batch, outputs, outputs};
    }
    network.add_layer(multiplier.prepare(product));
    in = product.out;
  }
  return network.finish(softmax_on_gpu(
      execution, {static_cast<float*>(in.data), in.pitch, execution.constant(network.layers().back().bias)}));
}

}  // namespace

Kernel cuda_cublas(Execution& execution) {
  return multiply_as<float>(execution, CUDA_R_32F, CUBLAS_COMPUTE_32F);
}

Kernel cuda_cublas_tf32(Execution& execution) {
  require_ampere(execution);
  return multiply_as<float>(execution, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
}

Kernel cuda_cublas_bf16(Execution& execution) {
  require_ampere(execution);
  return multiply_as<__nv_bfloat16>(execution, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
}

Kernel cuda_cublas_fp16(Execution& execution) {
  return multiply_as<__half>(execution, CUDA_R_16F, CUBLAS_COMPUTE_32F);
}

}  // namespace gpulab::mlp
