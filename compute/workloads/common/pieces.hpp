// Split-K. A product with a small result has too few tiles to fill a GPU. So k is cut into pieces, each piece
// gets a result of its own, and those are added up afterwards.
#pragma once

#include <algorithm>
#include <cstdint>

namespace gpulab {

struct Cut {
  /// The most that the pieces' results take.
  static constexpr std::int64_t most_bytes = 32 << 20;

  /// A forecast.
  double seconds(int pieces) const {
    const std::int64_t rounds = (tiles * pieces - 1) / at_once + 1;
    const std::int64_t each = (slices - 1) / pieces + 1;
    const double adding = pieces == 1 ? 0 : 3e-6 + 2e-12 * static_cast<double>(results * pieces);
    const double working =
        static_cast<double>(rounds) * (static_cast<double>(each) * seconds_a_slice + seconds_a_tile);
    // The longer of the two hides most of the other.
    return std::max(working, seconds_reading) + std::min(working, seconds_reading) / 8 + adding;
  }

  /// All but the last have ceil(slices / pieces) slices. None is empty, since fewer would then be faster.
  int best_pieces() const {
    int best = 1;
    for (int pieces = 2; pieces <= at_once && 4 * results * pieces <= most_bytes; ++pieces) {
      if (seconds(pieces) < seconds(best)) best = pieces;
    }
    return best;
  }

  std::int64_t tiles;
  /// How many tiles the GPU works on together.
  int at_once;
  /// Along k.
  std::int64_t slices;
  std::int64_t results;
  double seconds_a_slice, seconds_a_tile;
  /// For fetching the factors, however many pieces there are.
  double seconds_reading = 0;
};

}  // namespace gpulab
