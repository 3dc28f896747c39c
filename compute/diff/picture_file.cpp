#include "compute/diff/picture_file.hpp"
#include "compute/diff/files/loaders.hpp"
#include "compute/diff/files/pictures.hpp"

#include <QBuffer>
#include <QCryptographicHash>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QImageWriter>
#include <algorithm>
#include <cstring>

#include "compute/core/errors.hpp"
#include "compute/diff/batch.hpp"
#include "compute/diff/local_files.hpp"
#include "compute/diff/qt_text.hpp"
#include "compute/formats/npy.hpp"
#include "compute/model/request.hpp"

namespace gpulab {
namespace {

constexpr int jpeg_quality = 95;

[[noreturn]] void refuse(const QString& path, const QString& why) {
  throw InputError(fmt::format("{}: {}", path, why));
}

double unit_value(double value) {
  return value > 0 ? std::min(value, 1.0) : 0;  // NaN becomes 0.
}

/// Programs often save 8-bit colours in 16 bits, as each byte twice.
Tensor as_bytes_if_they_are(const Tensor& samples) {
  if (samples.dtype() != DType::UInt16) return samples;
  const std::span levels(samples.data<std::uint16_t>(), samples.elements());
  if (std::ranges::any_of(levels, [](int level) { return level % 257 != 0; })) return samples;
  Tensor bytes({DType::UInt8, samples.shape()});
  std::ranges::transform(levels, bytes.data<std::uint8_t>(),
                         [](int level) { return static_cast<std::uint8_t>(level / 257); });
  return bytes;
}

QImage alpha_of(const Tensor& rgba) {
  const Tensor floats = unit_floats(rgba);
  QImage alpha(static_cast<int>(rgba.shape()[1]), static_cast<int>(rgba.shape()[0]), QImage::Format_Alpha8);
  for (std::int64_t y = 0, i = 3; y < alpha.height(); ++y) {
    for (uchar& out : std::span(alpha.scanLine(static_cast<int>(y)), alpha.width()))
      out = qRound(255 * unit_value(floats.at(std::exchange(i, i + 4))));
  }
  return alpha;
}

/// As [height, width, 3], in uint8 or float32.
InputFile read_as_rgb(const QString& path) {
  const Stored given = read_picture(path, false);
  const Stored stored = in_colour(given);
  if (stored.channels() > 4)
    refuse(path, qt_format("it has {} channels, and a picture as an input has up to 4", stored.channels()));
  InputFile file{
      .path = path, .tensor = as_bytes_if_they_are(with_alpha(stored, false).tensor), .picture = true};
  file.extras = {stored.has_alpha() ? alpha_of(stored.tensor) : QImage(),
                 QColorSpace::fromIccProfile(stored.profile), given.channels() <= 2};
  QStringList notes;
  if (!stored.left_out.isEmpty()) notes.push_back("only its first frame is used");
  if (const DType type = file.tensor.dtype();
      (type != DType::UInt8 || white_level(stored) < 255) && type != DType::Float32) {
    notes.push_back(qt_format("{} bits a channel, read as float32", 8 * size_of(type)));
    file.tensor =
        unit_floats(with_alpha(stored, false).tensor, DType::Float32, stored.white).as(DType::Float32);
  }
  file.note = notes.join("; ");
  return file;
}

QImage with_extras(const Tensor& image, const PictureExtras& extras) {
  QImage picture = to_image(image);
  const bool has_alpha = extras.alpha.size() == picture.size();
  if (image.dtype() != DType::UInt8) {
    picture = QImage(picture.size(), has_alpha ? QImage::Format_RGBA64 : QImage::Format_RGBX64);
    std::int64_t i = 0;
    const auto next = [&] { return static_cast<quint16>(qRound(65535 * unit_value(image.at(i++)))); };
    for (int y = 0; y < picture.height(); ++y) {
      auto* row = reinterpret_cast<quint16*>(picture.scanLine(y));
      for (int x = 0; x < picture.width(); ++x, row += 4) {
        std::generate_n(row, 3, next);
        row[3] = has_alpha ? 257 * extras.alpha.constScanLine(y)[x] : 65535;
      }
    }
  } else if (has_alpha) {
    picture.convertTo(QImage::Format_RGBA8888);
    for (int y = 0; y < picture.height(); ++y) {
      uchar* row = picture.scanLine(y);
      for (int x = 0; x < picture.width(); ++x, row += 4) row[3] = extras.alpha.constScanLine(y)[x];
    }
  }
  picture.setColorSpace(extras.colour_space);
  return picture;
}

}  // namespace

QString InputFile::name() const {
  return batch.size() > 1 && path.contains(path_separator) ? QString("%1 pictures").arg(batch.size())
                                                           : QFileInfo(QDir::cleanPath(path)).fileName();
}

InputFile read_input_file(const QString& path) {
  if (path.contains(path_separator) && !QFileInfo::exists(path))
    return read_batch(path.split(path_separator));
  if (QFileInfo(path).isDir()) {
    InputFile batch = read_batch(pictures_in(path));
    batch.path = path;
    return batch;
  }
  if (is_archive(path))
    refuse(path, "it is a dump of named tensors; open two dumps together to compare them");
  InputFile input;
  if (is_npy(local_name(path))) {
    const LoadedArray array = read_npy(local_name(path));
    input = {.path = path, .tensor = array.tensor, .note = qt(array.note)};
  } else {
    input = read_as_rgb(path);
  }
  input.guard.add(local_name(path));
  QFile file(path);
  QCryptographicHash hash(QCryptographicHash::Sha256);
  if (!file.open(QIODevice::ReadOnly) || !hash.addData(&file))
    refuse(path, "cannot be read: " + file.errorString());
  input.hash = hash.result().toHex().toStdString();
  return input;
}

void write_picture(const QString& path, const Tensor& image, const PictureExtras& extras) {
  write_image(path, with_extras(image, extras));
}

void write_image(const QString& path, const QImage& image) {
  const QByteArray format = QFileInfo(path).suffix().toLower().toUtf8();
  if (!QImageWriter::supportedImageFormats().contains(format)) {
    refuse(path, "its extension names no picture format; use .png, .jpg, .tif, .webp or .bmp");
  }
  QBuffer encoded;
  QImageWriter writer(&encoded, format);
  if (format != "png") writer.setQuality(format == "webp" ? 100 : jpeg_quality);  // WebP is lossless at 100.
  if (!writer.write(image)) refuse(path, "cannot be written: " + writer.errorString());
  write_file(local_name(path), {{encoded.data().constData(), static_cast<std::size_t>(encoded.size())}});
}

QImage to_image(const Tensor& image) {
  auto bytes = std::make_unique<Tensor>(image);
  if (image.dtype() != DType::UInt8) {
    *bytes = Tensor({DType::UInt8, image.shape()});
    with_compute_type(image.dtype(), [&](auto zero) {
      const auto* values = image.data<decltype(zero)>();
      std::transform(values, values + image.elements(), bytes->data<std::uint8_t>(),
                     [](double value) { return static_cast<std::uint8_t>(255.5 * unit_value(value)); });
    });
  }
  const uchar* data = bytes->data<std::uint8_t>();
  const auto width = static_cast<int>(image.shape()[1]);
  return {data,
          width,
          static_cast<int>(image.shape()[0]),
          qsizetype{3} * width,
          QImage::Format_RGB888,
          [](void* owner) { delete static_cast<Tensor*>(owner); },
          bytes.release()};
}

}  // namespace gpulab
