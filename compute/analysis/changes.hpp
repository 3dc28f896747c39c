#pragma once

#include <string>
#include <vector>

#include "compute/analysis/headline.hpp"
#include "compute/core/sheet.hpp"

// Two sets of results against each other: what got faster or slower, and what changed on the machine.
namespace gpulab {

enum class Trend {
  Faster,
  Slower,
  Same,
  Unclear,  ///< past the least effect, but within the spread between rounds
  Broken,   ///< it was right, and now fails or is wrong
  Untimed   ///< one side has no time
};

std::string to_string(Trend trend);

/// Runs on one machine differ by a few percent from one day to the next, however many samples each has.
inline constexpr double default_least_effect = 0.05;

struct Shift {
  Trend trend = Trend::Untimed;
  /// The old time over the new: above 1 is faster. 0 if either side has no time.
  Interval ratio{};
  /// Two-sided, from the Mann-Whitney U test of the rounds' medians. 1 if a side has no rounds.
  double p_value = 1;
};

Shift shift_between(const Timing& before, const Timing& after, double least_effect);
/// "1.20× slower", "the same".
std::string shift_text(const Shift& shift);

/// One variant that is on both sides. The pointers are into the results that were compared.
struct VariantChange {
  const Run* old_run;
  const Run* new_run;
  const Measurement* before;
  const Measurement* after;
  Shift kernel{};
  Shift end_to_end{};

  bool got_worse() const;
};

struct Changes {
  std::vector<VariantChange> variants;
  /// What differs between the machines and between the runs' settings: a name, the old and the new value.
  Sheet machine;
  /// Runs and variants that only one side has.
  std::vector<std::string> unmatched;
  double least_effect = default_least_effect;
  /// What must be read before any verdict: a side that was stopped, and what only the old side has.
  std::vector<std::string> stopped{};
  std::vector<std::string> vanished{};
  /// Each run's workload and size, and whatever else sets it apart from the others.
  std::map<const Run*, std::string> titles{};

  /// How many variants have times without rounds, and what follows. Empty if none has.
  std::string unknown_spread() const;
};

/// Runs are paired by workload and parameters. Two single runs of one workload are paired whatever their
/// parameters, which are then listed among the differences.
Changes changes_between(const Results& before, const Results& after,
                        double least_effect = default_least_effect);

/// "2 slower, 1 faster, 9 the same", with the test in its details.
Headline changes_headline(const Changes& changes);
/// A row for each of `variants`, in their order.
Sheet changes_sheet(const Changes& changes);

}  // namespace gpulab
