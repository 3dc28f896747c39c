#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace gpulab {

/// Something the user gave cannot be used. The message names the thing, the cause and the mend.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message, std::string field = {})
      : std::runtime_error(message), field_(std::move(field)) {}

  /// The parameter or input at fault, so that a form can mark it. Empty if there is no single one.
  const std::string& field() const { return field_; }

 private:
  std::string field_;
};

/// A problem file is at fault, whichever kernel is run against it.
class ProblemError : public InputError {
 public:
  static constexpr const char* field_name = "problem";
  explicit ProblemError(const std::string& message) : InputError(message, field_name) {}
};

/// A GPU was asked for and there is none.
class NoDeviceError : public std::runtime_error {
 public:
  explicit NoDeviceError(const std::string& why) : std::runtime_error("GPU device not found: " + why) {}
};

/// A variant cannot take this problem. That is a status, not a failure.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Unwinds work that the user stopped.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("stopped") {}
};

/// The bytes on the pipe are not the engine's protocol.
class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gpulab
