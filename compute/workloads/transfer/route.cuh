// The two ends of a transfer, and what can be done on the way.
#pragma once

#include <cstring>

#include "compute/harness/launch.cuh"
#include "compute/workloads/transfer/transfer.hpp"

namespace gpulab::transfer {

/// The round trip's work is `additions`: each waits for the one before, so the time grows with them.
template <class To>
__global__ void add_ones(const double* from, To* to, std::int64_t count, int additions) {
  const std::int64_t i = global_thread();
  if (i >= count) return;
  double value = from[i];
  for (int turn = 0; turn < additions; ++turn) value += 1;
  to[i] = static_cast<To>(value);
}

struct Route {
  explicit Route(const Execution& execution)
      : up(execution.problem().host_inputs.contains("x")),
        down(execution.problem().outputs_on_host),
        source(up ? execution.host_input("x").data<double>() : execution.input<double>("x")),
        count(execution.host_input("x").elements()),
        additions(up && down ? static_cast<int>(execution.problem().parameters.integer("work")) : 0),
        stream(stream_of(execution)),
        workers(execution.workers()) {}

  /// One plain copy, finished when it returns, as cudaMemcpy's is.
  template <class T>
  void copy(T* to, const T* from, std::int64_t values) const {
    cuda::check(cudaMemcpyAsync(to, from, values * sizeof(T), cudaMemcpyDefault, stream));
    cuda::check(cudaStreamSynchronize(stream));
  }

  template <class T>
  void compute(T* to, const double* from, std::int64_t values, cudaStream_t on) const {
    add_ones<<<blocks_for(values, 256), 256, 0, on>>>(from, to, values, additions);
  }

  void narrow(bool on_gpu, float* to, const double* from) const {
    on_gpu ? compute(to, from, count, stream) : narrow_on_cpu(from, to, count, workers);
  }

  /// The whole trip for a path that differs only in how it copies: `move(to, from, upward)`.
  template <class Move>
  Kernel by(Execution& execution, Move move) const {
    auto* out = execution.output<double>("out");
    if (up != down) return [=, *this] { move(out, source, up); };
    return [=, *this, there = execution.scratch<double>(count)] {
      move(there, source, true);
      compute(there, there, count, stream);
      cuda::check(cudaStreamSynchronize(stream));  // A path may copy on other streams.
      move(out, there, false);
    };
  }

  bool up, down;
  const double* source;
  std::int64_t count;
  int additions;
  cudaStream_t stream;
  Workers workers;
};

/// A route whose ends on the host are pinned, so that the GPU reaches them by itself.
struct PinnedRoute : Route {
  explicit PinnedRoute(const Execution& execution) try
      : Route(execution), out(execution.output<double>("out")) {
    const std::size_t bytes = count * sizeof(double);
    if (up) {
      pinned_source = cuda::allocate_pinned(bytes);
      source = static_cast<const double*>(std::memcpy(pinned_source.get(), source, bytes));
    }
    if (down) {
      cuda::check(cudaHostRegister(out, bytes, cudaHostRegisterMapped));
      pinned_out.reset(out, cuda::Release<cudaHostUnregister>());
    }
  } catch (const cuda::CudaError& error) {
    // Pinning can fail far below free memory, as under WSL.
    throw Unsupported(std::string("this much host memory could not be pinned: ") + error.what());
  }

  double* out;
  std::shared_ptr<void> pinned_source, pinned_out;
};

}  // namespace gpulab::transfer
