// Which filters a thread of the tuned kernels holds, and how it stores them.
#pragma once

#include "compute/workloads/common/async_copy.cuh"
#include "compute/workloads/common/wide.cuh"

namespace gpulab::conv2d {

/// `Sharers` neighbouring threads hold a pixel's sums for 4 x Sharers filters, four each. If the layer's
/// filters are a multiple of four, a thread's four are neighbours, for one wide store. If not, they are dealt
/// out in turn, so that the threads' narrow stores lie side by side. This is the filter at a `place` among
/// those sums.
template <int Sharers>
__device__ int filter_at(int place, bool aligned) {
  const int within = place % (4 * Sharers);
  return aligned ? place : place - within + within / 4 + within % 4 * Sharers;
}

/// `out` is for the first of the four. From there on, the pixel has `filters` more. `Streaming` stores leave
/// L2 first, which helps a kernel that is limited by them.
template <bool Aligned, int Sharers, bool Streaming = false>
__device__ void store_four(float* out, const float (&values)[4], int filters) {
  if constexpr (Aligned && Streaming) {
    store_once(reinterpret_cast<float4*>(out), {values[0], values[1], values[2], values[3]});
  } else if constexpr (Aligned) {
    *reinterpret_cast<float4*>(out) = {values[0], values[1], values[2], values[3]};
  } else {
    out = opaque(out);
    for (int i = 0; i < 4; ++i) {
      if (i * Sharers < filters) out[i * Sharers] = values[i];
    }
  }
}

}  // namespace gpulab::conv2d
