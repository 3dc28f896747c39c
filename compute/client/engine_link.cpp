#include "compute/client/engine_link.hpp"

#include <QCoreApplication>
#include <QFileInfo>

#include "compute/client/engine_process.hpp"

namespace gpulab {

QStringList default_engine_command() {
  const QString beside = QCoreApplication::applicationDirPath() + "/gpulab-engine";
  return {QFileInfo::exists(beside) ? beside : "gpulab-engine"};
}

EngineLink::EngineLink(QStringList command) : command_(std::move(command)) {
  thread_.start();
}

EngineLink::~EngineLink() {
  close();
  thread_.quit();
  thread_.wait();
}

void EngineLink::open() {
  if (is_open()) return;
  process_ = new EngineProcess;
  process_->moveToThread(&thread_);
  connect(process_, &EngineProcess::received, this, [this, generation = generation_](const Message& message) {
    if (generation == generation_) emit received(message);
  });
  connect(process_, &EngineProcess::ended, this, [this, generation = generation_](const QString& how) {
    if (generation != generation_) return;
    close();
    emit lost(how);
  });
  QMetaObject::invokeMethod(process_, [process = process_, command = command_] { process->start(command); });
}

void EngineLink::close() {
  if (!is_open()) return;
  ++generation_;
  held_inputs_.clear();
  std::exchange(process_, nullptr)->deleteLater();
}

void EngineLink::send(Message message) {
  open();
  QMetaObject::invokeMethod(process_,
                            [process = process_, message = std::move(message)] { process->send(message); });
}

void EngineLink::put_inputs(const Tensors& inputs) {
  for (const auto& [name, tensor] : inputs) {
    const auto held = held_inputs_.find(name);
    if (held == held_inputs_.end() || held->second.bytes().data() != tensor.bytes().data() ||
        held->second.spec() != tensor.spec()) {
      send({0, message::PutInput{name, tensor}});
    }
  }
  held_inputs_ = inputs;
}

}  // namespace gpulab
