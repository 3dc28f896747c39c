#pragma once

#include <QColorSpace>
#include <QImage>
#include <QString>
#include <map>

#include "compute/core/files.hpp"
#include "compute/core/tensor.hpp"

namespace gpulab {

/// What a picture has beside its colours. Workloads never see it, and a saved result gets it back.
struct PictureExtras {
  QImage alpha;
  QColorSpace colour_space;
  /// The file had one channel, which workloads get three times.
  bool grey = false;
};

/// One picture of a batch, as its file had it.
struct BatchMember {
  QString path;
  QSize size;
  PictureExtras extras;
};

struct InputFile {
  /// For a batch, its folder, or its pictures' paths with `path_separator` between them.
  QString path;
  Tensor tensor;
  PictureExtras extras{};
  /// How it was converted, if it was.
  QString note{};
  /// It was a picture file, and not an array.
  bool picture = false;
  /// Empty unless it was made of several pictures, or of a folder.
  std::vector<BatchMember> batch{};
  /// The file's SHA-256. A batch has that of its pictures' hashes, in their order.
  std::string hash{};
  InputGuard guard{};

  /// For people: the file's name, or how many pictures.
  QString name() const;
};

using InputFiles = std::map<std::string, InputFile>;

/// Reads a .npy file, or a picture as [height, width, 3], going by content and not by name. A picture is
/// turned upright, and is uint8 unless it really uses 16 bits. A folder, or a batch's `path`, is read as a
/// batch. Throws InputError with the path and the cause.
InputFile read_input_file(const QString& path);

/// Writes a [height, width, 3] tensor in the format that the extension names. Floats get 16 bits where the
/// format has them. Throws InputError.
void write_picture(const QString& path, const Tensor& image, const PictureExtras& extras);

void write_image(const QString& path, const QImage& image);

/// A [height, width, 3] tensor as 8-bit RGB. Bytes are shared with the tensor, and floats are clamped to [0,
/// 1].
QImage to_image(const Tensor& image);

}  // namespace gpulab
