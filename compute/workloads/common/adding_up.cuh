// The last step of a product that pieces.hpp has cut. Static, since its users are built for different GPUs.
#pragma once

#include "compute/workloads/common/dependent_launch.cuh"

namespace gpulab {

/// The pieces' float32 results, on the GPU.
struct Pieces {
  const float* results;
  int count;
  /// From one result to the next, and from one row to the next.
  std::int64_t apart, pitch;
};

inline constexpr int adding_threads = 128;

template <class T>
static __global__ void add_pieces(Pieces pieces, unsigned n, unsigned count, T* c) {
  const unsigned i = blockIdx.x * adding_threads + threadIdx.x;
  const float* first = pieces.results + i / n * pieces.pitch + i % n;
  await_previous_kernel();
  if (i >= count) return;
  // Eight at a time, so that their loads wait together, and fewer roundings pile up.
  float total = 0;
  for (int piece = 0; piece < pieces.count; piece += 8) {
    float eight[8];
    for (int j = 0; j < 8; ++j) eight[j] = piece + j < pieces.count ? first[(piece + j) * pieces.apart] : 0;
    total +=
        ((eight[0] + eight[1]) + (eight[2] + eight[3])) + ((eight[4] + eight[5]) + (eight[6] + eight[7]));
  }
  c[i] = T(total);
}

/// Into c [m, n].
template <class T>
static Kernel adding_up(const Execution& execution, const Pieces& pieces, std::int64_t m, std::int64_t n,
                        T* c) {
  const auto count = static_cast<unsigned>(m * n);
  const cudaLaunchConfig_t launch{
      dim3(blocks_for(count, adding_threads)), dim3(adding_threads), 0, stream_of(execution), nullptr, 0};
  return dependent_launch(add_pieces<T>, launch, pieces, n, count, c);
}

}  // namespace gpulab
