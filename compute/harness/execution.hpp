#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <ranges>
#include <span>
#include <string>

#include "compute/backends/backend.hpp"
#include "compute/backends/cpu/cpu_backend.hpp"
#include "compute/backends/cpu/workers.hpp"
#include "compute/harness/problem.hpp"
#include "compute/model/span.hpp"

namespace gpulab {

inline std::int64_t round_up(std::int64_t size, std::int64_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

/// Device memory with a band of known bytes on each side, which shows a write past either end.
class GuardedBuffer {
 public:
  GuardedBuffer(Backend& backend, std::size_t bytes, std::byte guard);

  std::byte* data() const;
  std::size_t size() const { return bytes_; }
  Backend& backend() const { return *backend_; }
  /// "before the start" or "past the end" if that band has been written to. Empty if both are whole.
  std::string damage() const;

 private:
  Backend* backend_;
  std::size_t bytes_;
  std::size_t band_;
  std::byte guard_;
  std::shared_ptr<std::byte> memory_;
};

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
    return reinterpret_cast<const T*>(backend_.is_host() ? host_input(name).bytes().data()
                                                         : inputs_.at(name).data());
  }
  template <class T>
  T* output(const std::string& name) const {
    return reinterpret_cast<T*>(outputs_.at(name).data());
  }
  /// Poisoned before each checked run, so a kernel must not count on what it left there.
  template <class T>
  T* scratch(std::int64_t count) {
    return reinterpret_cast<T*>(add_to(scratch_, backend_, static_cast<std::size_t>(count) * sizeof(T)));
  }
  /// The same in ordinary host memory, whatever the device.
  template <class T>
  T* host_scratch(std::int64_t count) {
    return reinterpret_cast<T*>(add_to(scratch_, host_, static_cast<std::size_t>(count) * sizeof(T)));
  }

  /// Filled once by the variant, as weights are, and never poisoned.
  template <class T>
  T* constant(std::int64_t count) {
    return reinterpret_cast<T*>(add_to(constants_, backend_, static_cast<std::size_t>(count) * sizeof(T)));
  }
  /// A constant that starts as a copy of `values`, which are in host memory.
  template <std::ranges::contiguous_range Values>
  auto* constant(const Values& values) {
    auto* copy = constant<std::ranges::range_value_t<Values>>(std::ssize(values));
    copy_in(reinterpret_cast<std::byte*>(copy), std::as_bytes(std::span(values)));
    return copy;
  }

  /// Names a part of the work that the harness also times by itself. It runs them in the order given.
  void add_stage(std::string name, Kernel work) { stages_.emplace_back(std::move(name), std::move(work)); }

  /// Makes one call with events around its copies and kernels. Those cost time, so no sample has them.
  using Timeline = std::function<std::vector<Span>()>;
  void set_timeline(Timeline timeline) { timeline_ = std::move(timeline); }

  /// Runs equal steps one after another, in a way that can be stopped and estimated.
  void repeat(std::int64_t steps, const std::function<void(std::int64_t step)>& step,
              std::int64_t launches_per_step = 1) const;

  // For the harness.

  void upload() const;
  /// Into tensors shaped like the problem's outputs.
  void download(Tensors& outputs) const;
  Tensors download() const;
  void poison(std::byte value) const;
  /// Where a kernel has written outside its buffers. Empty if it has not.
  std::string overrun() const;
  /// The name of an input that a kernel has changed. Empty if there is none.
  std::string changed_input() const;
  double bytes_held() const;
  const std::vector<std::pair<std::string, Kernel>>& stages() const { return stages_; }
  const Timeline& timeline() const { return timeline_; }

 private:
  using Buffers = std::map<std::string, GuardedBuffer>;

  std::byte* add_to(Buffers& buffers, Backend& owner, std::size_t bytes);
  GuardedBuffer make_buffer(Backend& owner, std::size_t bytes);
  void copy_in(std::byte* target, std::span<const std::byte> source) const;
  /// For untimed work on fresh memory. Host memory is slow to touch, so Stop is checked between pieces.
  void in_pieces(const Backend& owner, std::size_t bytes,
                 const std::function<void(std::size_t offset, std::size_t size)>& work) const;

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
  Timeline timeline_;
};

}  // namespace gpulab
