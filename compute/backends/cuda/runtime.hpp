#pragma once

#include <cuda_runtime_api.h>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

// Errors as exceptions, and move-only owners for the CUDA runtime's handles.
namespace gpulab::cuda {

/// The error in words, with the mend where there is one.
std::string describe(cudaError_t error);

class CudaError : public std::runtime_error {
 public:
  explicit CudaError(cudaError_t error) : std::runtime_error(describe(error)) {}
};

void check(cudaError_t error);

/// Ignores the result: after a fault every call fails, and a destructor can do nothing about it.
template <auto Destroy>
struct Release {
  template <class Handle>
  void operator()(Handle* handle) const noexcept {
    Destroy(handle);
  }
};

using Stream = std::unique_ptr<CUstream_st, Release<cudaStreamDestroy>>;
using Graph = std::unique_ptr<CUgraph_st, Release<cudaGraphDestroy>>;
using Event = std::unique_ptr<CUevent_st, Release<cudaEventDestroy>>;
using DeviceMemory = std::unique_ptr<std::byte, Release<cudaFree>>;
using PinnedMemory = std::unique_ptr<std::byte, Release<cudaFreeHost>>;

Stream make_stream();
Event make_event(unsigned flags = cudaEventDisableTiming);
/// To the nanosecond: events tick far more coarsely, and files stay short.
double seconds_between(const Event& first, const Event& second);
DeviceMemory allocate_device(std::size_t bytes);
PinnedMemory allocate_pinned(std::size_t bytes);

std::vector<cudaGraphNode_t> kernel_nodes(cudaGraph_t graph);

}  // namespace gpulab::cuda
