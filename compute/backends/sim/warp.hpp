#pragma once

#include <vector>

#include <algorithm>
#include "compute/backends/sim/instruction.hpp"

namespace gpulab::sim {

/// Lanes that are at the same instruction.
struct Path {
  enum class State {
    Ready,
    Yielded,  ///< it has had its turn, and may be waiting for what another path will write
    AtBarrier,
    AtCollective
  };

  int at;
  LaneMask lanes;
  State state = State::Ready;
};

/// The lanes of a register whose value came from shared memory that nobody had written.
struct Undefined {
  LaneMask lanes = 0;
  /// The load.
  int origin = 0;
};

/// The lanes that have taken one of a loop's branches back, at least once and at least twice.
struct Laps {
  int from_rank;
  int to_rank;
  LaneMask once = 0;
  LaneMask twice = 0;
};

struct Warp {
  int index = 0;
  std::vector<Lanes> registers;
  /// Together they hold the lanes that have not ended.
  std::vector<Path> paths;
  LaneMask live = 0;
  /// Those that have written memory since the last barrier.
  LaneMask busy = 0;
  /// Also since the last barrier.
  std::vector<Laps> laps;
  /// Empty until the warp first reads such memory.
  std::vector<Undefined> undefined;

  int thread(int lane) const { return index * warp_size + lane; }

  void count_lap(int from_rank, int to_rank, LaneMask lanes) {
    auto known = std::ranges::find(laps, from_rank, &Laps::from_rank);
    if (known == laps.end()) known = laps.insert(known, {from_rank, to_rank});
    known->twice |= known->once & lanes;
    known->once |= lanes;
  }

  /// Those that have made a whole turn of a loop which holds the instruction of that rank.
  LaneMask lapped(int rank) const {
    LaneMask lanes = 0;
    for (const Laps& loop : laps) lanes |= loop.to_rank <= rank && rank <= loop.from_rank ? loop.twice : 0;
    return lanes;
  }

  void set_undefined(int index_of_register, LaneMask written, Undefined value) {
    if (undefined.empty() && (value.lanes & written) == 0) return;
    undefined.resize(registers.size());
    Undefined& known = undefined[index_of_register];
    known.lanes = (known.lanes & ~written) | (value.lanes & written);
    if ((value.lanes & written) != 0) known.origin = value.origin;
  }

  Undefined undefined_in(int index_of_register) const {
    return undefined.empty() ? Undefined() : undefined[index_of_register];
  }
};

}  // namespace gpulab::sim
