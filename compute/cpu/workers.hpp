#pragma once

#include <cstdint>
#include <functional>

#include "compute/cpu/pacer.hpp"

namespace gpulab {

/// The CPU threads of a run. Work goes in blocks, and Stop is heard between them.
class Workers {
 public:
  using Block = std::function<void(std::int64_t begin, std::int64_t end)>;

  Workers(Pacer& pacer, int threads) : pacer_(&pacer), threads_(threads) {}

  int threads() const { return threads_; }
  Pacer& pacer() const { return *pacer_; }
  Workers one_thread() const { return {*pacer_, 1}; }

  /// Gives each thread a CPU of its own if there are just as many, and otherwise leaves them free to move.
  /// OpenMP's threads wait by spinning, so two that the system has put on one CPU can make every call last a
  /// whole time slice, for seconds on end. Libraries and staged copies use these same threads.
  void spread() const;

  /// Covers [0, count) in blocks of `block` items, which should each take a millisecond at most.
  /// A thread gets the same stretch on every call, so it finds its data in its own cache. In a long loop, one
  /// that has finished helps the others, or the slowest core would set the time.
  void for_blocks(std::int64_t count, std::int64_t block, const Block& work) const;

 private:
  Pacer* pacer_;
  int threads_;
};

}  // namespace gpulab
