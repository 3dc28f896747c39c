#include "compute/backends/cuda/runtime.hpp"

#include <fmt/format.h>
#include <cmath>

namespace gpulab::cuda {

std::string describe(cudaError_t error) {
  std::string text = fmt::format("CUDA error {}: {}", static_cast<int>(error), cudaGetErrorString(error));
  if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorUnsupportedPtxVersion) {
    text +=
        "; build again with -DCMAKE_CUDA_ARCHITECTURES=native (cards below compute capability 7.5 need CUDA "
        "12)";
  } else if (error == cudaErrorMemoryAllocation) {
    text += "; choose a smaller size, or close other programs that use the GPU";
  }
  return text;
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // Or the next variant would be blamed for it.
  throw CudaError(error);
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return Event(event);
}

double seconds_between(const Event& first, const Event& second) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, first.get(), second.get()));
  return std::round(1e6 * milliseconds) / 1e9;
}

DeviceMemory allocate_device(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return DeviceMemory(static_cast<std::byte*>(memory));
}

std::vector<cudaGraphNode_t> kernel_nodes(cudaGraph_t graph) {
  std::size_t count = 0;
  check(cudaGraphGetNodes(graph, nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) check(cudaGraphGetNodes(graph, nodes.data(), &count));
  std::erase_if(nodes, [](cudaGraphNode_t node) {
    cudaGraphNodeType type{};
    check(cudaGraphNodeGetType(node, &type));
    return type != cudaGraphNodeTypeKernel;
  });
  return nodes;
}

PinnedMemory allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped));
  return PinnedMemory(static_cast<std::byte*>(memory));
}

}  // namespace gpulab::cuda
