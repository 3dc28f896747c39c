#include "compute/client/recorded_output.hpp"

#include <QCryptographicHash>
#include <QDir>
#include "compute/diff/qt_text.hpp"
#include "compute/formats/json.hpp"

namespace gpulab {
namespace {

/// benchmarks/pack_output.py has the format.
Tensor unpacked(const Json& file, const Tensor& base) {
  const QByteArray planes = qUncompress(QByteArray::fromBase64(QByteArray::fromStdString(file.at("steps"))));
  const std::int64_t count = base.elements();
  if (base.dtype() != DType::Float32 || planes.size() != 4 * count) return {};
  Tensor values(base.spec());
  for (std::int64_t i = 0; i < count; ++i) {
    std::uint32_t folded = 0;
    for (std::int64_t plane = 4; plane-- > 0;)
      folded = folded << 8U | static_cast<std::uint8_t>(planes.at(plane * count + i));
    const std::uint32_t steps = folded >> 1U ^ -(folded & 1U);
    values.data<float>()[i] =
        std::bit_cast<float>(std::bit_cast<std::uint32_t>(base.data<float>()[i]) + steps);
  }
  const QByteArray hash = QCryptographicHash::hash(
      QByteArrayView(values.bytes().data(), std::ssize(values.bytes())), QCryptographicHash::Sha256);
  return hash.toHex().toStdString() == file.at("sha256").get<std::string>() ? values : Tensor();
}

}  // namespace

const RecordedOutput* recorded_output(const Record& record, const std::string& output) {
  const Run& run = record.run();
  const auto has_own_gpu_side = [&](const Measurement& m) {
    return !m.device.is_cpu() && m.status != Status::Unsupported;
  };
  const QString path = qt_format(":/outputs/{}-{}.json", run.request.workload, output);
  if (!run.request.input_files.empty() || std::ranges::any_of(run.measurements, has_own_gpu_side) ||
      !QFile::exists(path))
    return nullptr;
  static std::map<QString, std::pair<Json, RecordedOutput>> known;
  auto& [file, recorded] = known[path];
  if (file.is_null()) file = parse_json(text_at(path));
  if (file.at("parameters").get<Parameters>() != run.parameters) return nullptr;
  const Tensor* base = record.state.tensor(file.at("base"), output);
  if (recorded.values.empty() && base != nullptr)
    recorded = {qt(file.at("card")), file.at("variant"), unpacked(file, *base), file.at("seconds")};
  return recorded.values.empty() ? nullptr : &recorded;
}

}  // namespace gpulab
