#include "compute/cuda/cuda_backend.hpp"

#include <utility>

namespace gpulab::cuda {
namespace {

// Below this, waking the threads costs more than they save.
constexpr std::size_t smallest_staged_copy = 1U << 20U;

}  // namespace

CudaBackend::CudaBackend(GpuInfo gpu)
    : gpu_(std::move(gpu)), timer_(stream(), static_cast<std::size_t>(gpu_.l2_bytes), gpu_.multiprocessors) {}

void CudaBackend::begin_job(int threads) {
  check(cudaSetDevice(gpu_.index));
  timer_.try_holding_again();
  if (staged_ && staged_threads_ == threads) return;
  staged_threads_ = threads;
  try {
    staged_.emplace(gpu_.index, threads);
  } catch (const CudaError&) {
    staged_.reset();  // Pinning can fail far below free memory, as under WSL. notes() says so.
  }
}

std::vector<std::string> CudaBackend::notes() const {
  std::vector<std::string> notes;
  if (!staged_) notes.emplace_back("host memory could not be pinned, so transfers use plain cudaMemcpy");
  if (!timer_.holds_stream())
    notes.emplace_back("the stream could not be held, so kernel times include launch cost");
  return notes;
}

double CudaBackend::free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaSetDevice(gpu_.index));
  check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

void CudaBackend::fill(std::byte* target, std::byte value, std::size_t bytes) {
  check(cudaMemsetAsync(target, static_cast<int>(value), bytes, stream()));
}

void CudaBackend::upload(std::byte* target, const std::byte* host, std::size_t bytes) {
  if (staged_ && bytes >= smallest_staged_copy) {
    synchronize();
    staged_->upload(target, host, bytes);
  } else {
    check(cudaMemcpyAsync(target, host, bytes, cudaMemcpyHostToDevice, stream()));
    synchronize();
  }
}

void CudaBackend::download(std::byte* host, const std::byte* source, std::size_t bytes) {
  if (staged_ && bytes >= smallest_staged_copy) {
    synchronize();
    staged_->download(host, source, bytes);
  } else {
    check(cudaMemcpyAsync(host, source, bytes, cudaMemcpyDeviceToHost, stream()));
    synchronize();
  }
}

void CudaBackend::synchronize() {
  check(cudaGetLastError());  // A launch that was refused shows only here.
  check(cudaStreamSynchronize(stream()));
}

void CudaBackend::limit_backlog() {
  timer_.release();
  std::swap(backlog_marks_[0], backlog_marks_[1]);
  check(cudaEventRecord(backlog_marks_[0].get(), stream()));
  check(cudaEventSynchronize(backlog_marks_[1].get()));
}

}  // namespace gpulab::cuda
