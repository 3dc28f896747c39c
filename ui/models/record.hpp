#pragma once

#include <QString>
#include <memory>

#include "compute/client/client.hpp"
#include "compute/core/series.hpp"
#include "ui/imaging/picture_file.hpp"

namespace gpulab {

/// A run as the window holds it. Never changed once shared, so other threads may read it.
struct Record {
  RunState state;
  Environment environment;
  InputFiles files{};
  bool running = false;
  /// The results file that it was read from. Empty if it was measured in this window.
  QString origin{};
  /// In a series, the runs before this one.
  Series earlier{};

  const Run& run() const { return state.run; }
  bool is_preview() const { return run().request.mode == Mode::Preview; }

  Series runs() const {
    Series all = earlier;
    all.push_back(run());
    return all;
  }
};

using RecordPtr = std::shared_ptr<const Record>;

}  // namespace gpulab
