#include "app/terminal.hpp"

#include <sys/eventfd.h>
#include <unistd.h>
#include <QEventLoop>
#include <csignal>
#include <cstdio>

#include "compute/core/descriptor.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

constexpr int progress_columns = 78;

int interrupt_descriptor() {
  static const int descriptor = eventfd(0, EFD_CLOEXEC);
  return descriptor;
}

void set_interrupt_action(void (*action)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, action);
}

}  // namespace

void print(const std::string& text) {
  if (!write_all(STDOUT_FILENO, std::as_bytes(std::span(text)))) {
    throw InputError("standard output cannot be written: " + std::generic_category().message(errno));
  }
}

void complain(const std::string& text) {
  show_progress({});
  std::fprintf(stderr, "gpulab: %s\n", one_line(text).c_str());
}

void write_output(const std::string& path, const std::string& text) {
  if (path == "-") {
    print(text);
  } else {
    write_file(path, {text});
  }
}

void show_progress(const QString& text) {
  if (isatty(STDERR_FILENO) != 0)
    std::fprintf(stderr, "\r\033[K%s", qUtf8Printable(text.left(progress_columns)));
}

void wait_for_engine(Client& client) {
  QEventLoop loop;
  QString failure;
  QObject::connect(&client, &Client::ready, &loop, &QEventLoop::quit);
  QObject::connect(&client, &Client::unavailable, &loop, [&](const QString& why) {
    failure = why;
    loop.quit();
  });
  client.start_engine();
  loop.exec();
  if (!failure.isEmpty()) throw std::runtime_error(failure.toStdString());
}

InterruptHandler::InterruptHandler(const std::function<void()>& handler)
    : notifier_(interrupt_descriptor(), QSocketNotifier::Read) {
  set_interrupt_action([](int /*signal*/) { eventfd_write(interrupt_descriptor(), 1); });
  QObject::connect(&notifier_, &QSocketNotifier::activated, [this, handler] {
    notifier_.setEnabled(false);
    std::signal(SIGINT, SIG_DFL);  // Not SIGTERM, which timeout(1) always sends twice.
    handler();
  });
}

InterruptHandler::~InterruptHandler() {
  // After an interrupt, the second SIGTERM of timeout(1) may still be on its way.
  if (notifier_.isEnabled()) set_interrupt_action(SIG_DFL);
}

}  // namespace gpulab
