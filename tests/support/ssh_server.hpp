#pragma once

#include <QProcess>

namespace gpulab::test {

/// A real sshd on loopback, with keys of its own. While it lives, the `ssh` on the PATH reads a configuration
/// in which "gpubox" is that server, and so is "locked", for a key that it does not know. Each login prints a
/// greeting.
class SshServer {
 public:
  static bool is_installed();

  /// Throws std::runtime_error.
  SshServer();
  SshServer(const SshServer&) = delete;
  SshServer& operator=(const SshServer&) = delete;
  ~SshServer();

  /// Kills the server's side of every connection.
  void drop_connections() const;

 private:
  QByteArray path_before_;
  QProcess daemon_;
};

/// Puts an executable of that name first on the PATH of an SshServer's two sides.
void add_program(const QString& name, const QByteArray& script);

}  // namespace gpulab::test
