#pragma once

#include <QStringList>

namespace gpulab {

/// Where an engine is to run, as the user fills it in. It never comes from a results file or a lesson.
struct Remote {
  /// For ssh: "gpubox", "me@gpubox", or a name from ~/.ssh/config. Empty for this machine.
  QString host;
  bool slurm = false;
  QString slurm_options = "--gres=gpu:1";
  /// On that machine.
  QString engine = "gpulab-engine";

  bool is_local() const { return host.isEmpty() && !slurm; }
};

/// The program and its arguments, to be started without a shell. Throws InputError.
QStringList command_for(const Remote& remote);

}  // namespace gpulab
