#include "compute/workloads/conv2d/implicit.cuh"
#include "compute/workloads/conv2d/tensor_cores.hpp"
#include "compute/workloads/conv2d/tensor_tiles.cuh"

namespace gpulab::conv2d {
namespace {

template <bool Split>
Kernel prepare(Execution& execution, const Layer& layer) {
  if (!suits_product(layer)) return in_tensor_tiles<ByWarp<Split>>(execution, layer);
  return prepare_mma<MmaSums<float, MmaTile<4, 1, 32, 64, Split, true>>>(product_of(layer), WindowRows{layer},
                                                                         stream_of(execution));
}

}  // namespace

Kernel with_mma(Execution& execution, const Layer& layer, bool split) {
  require_ampere_code(execution);
  return split ? prepare<true>(execution, layer) : prepare<false>(execution, layer);
}

}  // namespace gpulab::conv2d
