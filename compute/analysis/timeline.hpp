#pragma once

#include "compute/model/measurement.hpp"

namespace gpulab {

struct StreamTimeline {
  std::string name;
  /// In order, and never empty.
  std::vector<Span> spans;
  /// It is the last of its variant's streams to finish.
  bool ends_call = false;
};

/// The streams of every variant with a timeline. None unless some stream has several parts to show.
std::vector<StreamTimeline> stream_timelines(const Run& run);

/// Those, drawn with letters. Empty if there are none.
std::string timeline_text(const Run& run);

}  // namespace gpulab
