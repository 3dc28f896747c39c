#pragma once

#include <cstdint>
#include <functional>

#include "compute/backends/cpu/pacer.hpp"

namespace gpulab {

/// The CPU threads of a run. Work goes in blocks, and a stop request is checked between them.
class Workers {
 public:
  using Block = std::function<void(std::int64_t begin, std::int64_t end)>;

  Workers(Pacer& pacer, int threads) : pacer_(&pacer), threads_(threads) {}

  int threads() const { return threads_; }
  Pacer& pacer() const { return *pacer_; }
  Workers one_thread() const { return {*pacer_, 1}; }
  /// OpenMP's threads, for work beside a library that uses them: two teams would compete for the CPUs.
  Workers on_openmp() const {
    Workers same = *this;
    same.on_openmp_ = true;
    return same;
  }

  /// Moves the caller to the first CPU, which a full team leaves to it. For a library that `uses_openmp`, it
  /// gives each of OpenMP's threads one of the others. Such a library takes its number of threads from here
  /// too.
  void spread(bool uses_openmp = false) const;

  /// Covers [0, count) in blocks of `block` items, which should each take a millisecond at most.
  /// A thread gets the same stretch on every call, so it finds its data in its own cache. One that has
  /// finished helps the others, or the slowest core would set the time.
  void for_blocks(std::int64_t count, std::int64_t block, const Block& work) const;

 private:
  Pacer* pacer_;
  int threads_;
  bool on_openmp_ = false;
};

}  // namespace gpulab
