#pragma once

#include <cstdint>

#include <algorithm>
#include <array>
#include "compute/backends/cuda/cuda_backend.hpp"
#include "compute/core/errors.hpp"
#include "compute/harness/execution.hpp"

// What every CUDA variant needs to launch a kernel.
namespace gpulab {

inline cuda::CudaBackend& cuda_backend_of(const Execution& execution) {
  return dynamic_cast<cuda::CudaBackend&>(execution.backend());
}

inline cudaStream_t stream_of(const Execution& execution) {
  return cuda_backend_of(execution).stream();
}

inline const GpuInfo& gpu_of(const Execution& execution) {
  return cuda_backend_of(execution).gpu();
}

/// For variants that use the tensor cores' TF32 or bf16.
inline void require_ampere(const Execution& execution) {
  const std::string& capability = gpu_of(execution).compute_capability;
  if (std::stoi(capability) < 8)
    throw Unsupported("it needs compute capability 8.0, and this GPU has " + capability);
}

/// The same for kernels of our own, which older code does not have even where it runs on a newer card.
inline void require_ampere_code(const Execution& execution) {
  require_ampere(execution);
  const double own = 100 * std::stod(gpu_of(execution).compute_capability);
  if (std::ranges::none_of(std::array{__CUDA_ARCH_LIST__},
                           [own](int built) { return built >= 800 && built <= own + 1; }))
    throw Unsupported(
        "this build has no code for compute capability 8.0 or later; build it again on this machine");
}

inline bool is_hopper(const Execution& execution) {
  return gpu_of(execution).compute_capability == "9.0";
}

/// Enough blocks to cover `items`, the last one perhaps only in part.
inline unsigned blocks_for(std::int64_t items, std::int64_t items_per_block) {
  return static_cast<unsigned>((items + items_per_block - 1) / items_per_block);
}

/// This thread's number in the whole grid. 64 bits, since a tensor can pass 2^31 elements.
__device__ inline std::int64_t global_thread() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline std::int64_t grid_threads() {
  return std::int64_t{gridDim.x} * blockDim.x;
}

}  // namespace gpulab
