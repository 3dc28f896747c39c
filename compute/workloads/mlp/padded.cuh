// Tensor cores are fastest on rows that start at aligned addresses, so the library's variants pad every width
// with zeros, which add nothing to any sum.
#pragma once

#include "compute/harness/launch.cuh"
#include "compute/workloads/mlp/network.hpp"

namespace gpulab::mlp {

/// Float32 values to read as `rows` of `length`, with zeros all around.
struct Source {
  const float* values;
  std::int64_t rows, length;
  std::int64_t row_step, column_step = 1;
};

/// `put(row, column, value)` stores one value in whatever form a variant wants.
template <class Put>
__global__ void copy_padded(Source source, std::int64_t rows, std::int64_t length, Put put) {
  const std::int64_t row = global_thread() / length;
  const std::int64_t column = global_thread() % length;
  if (row >= rows) return;
  put(row, column,
      row < source.rows && column < source.length
          ? source.values[row * source.row_step + column * source.column_step]
          : 0);
}

template <class Put>
void pad(Source source, std::int64_t rows, std::int64_t length, Put put, cudaStream_t stream) {
  copy_padded<<<blocks_for(rows * length, 256), 256, 0, stream>>>(source, rows, length, put);
}

/// The same for values in host memory, and finished when it returns.
template <class Put>
void upload_padded(const Execution& execution, Source source, std::int64_t rows, std::int64_t length,
                   Put put) {
  execution.workers().pacer().begin_call();
  Backend& gpu = execution.backend();
  const std::size_t bytes = source.rows * source.length * sizeof(float);
  const auto copy = gpu.allocate(bytes);
  gpu.upload(copy.get(), reinterpret_cast<const std::byte*>(source.values), bytes);
  source.values = reinterpret_cast<const float*>(copy.get());
  pad(source, rows, length, put, stream_of(execution));
  gpu.synchronize();
}

/// A row for each output, which is the order that the library reads fastest.
inline Source by_output(const Layer& layer) {
  return {layer.weights.data(), layer.outputs, layer.inputs, 1, layer.outputs};
}

template <class T>
struct PutAs {
  T* target;
  std::int64_t pitch;
  __device__ void operator()(std::int64_t row, std::int64_t column, float value) const {
    target[row * pitch + column] = static_cast<T>(value);
  }
};

template <class T>
const T* upload_bias(Execution& execution, const Layer& layer, std::int64_t length) {
  T* bias = execution.constant<T>(length);
  upload_padded(execution, {layer.bias.data(), 1, layer.outputs, 0}, 1, length, PutAs<T>{bias, length});
  return bias;
}

}  // namespace gpulab::mlp
