#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "compute/core/backend.hpp"
#include "compute/cpu/cpu_backend.hpp"
#include "compute/cpu/workers.hpp"
#include "compute/workloads/guarded_buffer.hpp"
#include "compute/workloads/problem.hpp"

namespace gpulab {

/// One variant's buffers on one device. It never times itself.
class Execution {
 public:
  Execution(Backend& backend, const Problem& problem, const Tensors& inputs, Workers workers);

  // For variants. Pointers are into the device's memory, aligned to 256 bytes.

  const Problem& problem() const { return problem_; }
  const Workers& workers() const { return workers_; }
  Backend& backend() const { return backend_; }
  const Tensor& host_input(const std::string& name) const { return host_inputs_.at(name); }

  template <class T>
  const T* input(const std::string& name) const {
    return backend_.is_host() ? host_input(name).data<T>()
                              : reinterpret_cast<const T*>(inputs_.at(name).data());
  }
  template <class T>
  T* output(const std::string& name) const {
    return reinterpret_cast<T*>(outputs_.at(name).data());
  }
  /// Poisoned before each checked run, so a kernel must not count on what it left there.
  template <class T>
  T* scratch(std::int64_t count) {
    return reinterpret_cast<T*>(add_to(scratch_, static_cast<std::size_t>(count) * sizeof(T)));
  }

  /// Filled once by the variant, as weights are, and never poisoned.
  template <class T>
  T* constant(std::int64_t count) {
    return reinterpret_cast<T*>(add_to(constants_, static_cast<std::size_t>(count) * sizeof(T)));
  }

  /// Names a part of the work that the harness also times by itself. It runs them in the order given.
  void add_stage(std::string name, Kernel work) { stages_.emplace_back(std::move(name), std::move(work)); }

  /// Runs equal steps one after another, in a way that can be stopped and estimated.
  void repeat(std::int64_t steps, const std::function<void(std::int64_t step)>& step) const;

  // For the harness.

  void upload() const;
  /// Into tensors shaped like the problem's outputs.
  void download(Tensors& outputs) const;
  Tensors download() const;
  void poison(std::byte value) const;
  /// Where a kernel has written outside its buffers. Empty if it has not.
  std::string overrun() const;
  double bytes_held() const;
  const std::vector<std::pair<std::string, Kernel>>& stages() const { return stages_; }

 private:
  using Buffers = std::map<std::string, GuardedBuffer>;

  std::byte* add_to(Buffers& buffers, std::size_t bytes);
  GuardedBuffer make_buffer(Backend& owner, std::size_t bytes);

  Backend& backend_;
  const Problem& problem_;
  const Tensors& host_inputs_;
  Workers workers_;
  CpuBackend host_;
  Buffers inputs_;
  Buffers outputs_;
  Buffers scratch_;
  Buffers constants_;
  std::vector<std::pair<std::string, Kernel>> stages_;
};

}  // namespace gpulab
