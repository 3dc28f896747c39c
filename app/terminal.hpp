#pragma once

#include <QSocketNotifier>
#include <functional>
#include <string>

#include "compute/client/client.hpp"

// What the verbs need of the terminal and the event loop.
namespace gpulab {

void print(const std::string& text);
/// "gpulab: ..." on standard error, as one line whatever a file's name holds.
void complain(const std::string& text);
/// To a file, or to standard output for "-".
void write_output(const std::string& path, const std::string& text);
/// Replaces the last progress line. Does nothing unless standard error is a terminal.
void show_progress(const QString& text);

/// Starts the client's engine and waits for it. Throws std::runtime_error if there is none.
void wait_for_engine(Client& client);

/// While it lives, the first Ctrl-C or SIGTERM calls `handler` from the event loop. A second Ctrl-C ends the
/// program.
class InterruptHandler {
 public:
  explicit InterruptHandler(const std::function<void()>& handler);
  InterruptHandler(const InterruptHandler&) = delete;
  InterruptHandler& operator=(const InterruptHandler&) = delete;
  ~InterruptHandler();

 private:
  QSocketNotifier notifier_;
};

}  // namespace gpulab
