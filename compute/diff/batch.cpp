#include "compute/diff/batch.hpp"
#include "compute/diff/files/pictures.hpp"

#include <QCryptographicHash>
#include <QDir>
#include <cstring>

#include "compute/core/errors.hpp"
#include "compute/core/memory.hpp"
#include "compute/core/text.hpp"
#include "compute/diff/local_files.hpp"
#include "compute/model/request.hpp"

namespace gpulab {
namespace {

QSize size_of(const Tensor& image) {
  return {static_cast<int>(image.shape()[1]), static_cast<int>(image.shape()[0])};
}

/// The top left corner that both have. Slices share their data, so writing to one writes to `to`.
void copy_corner(const Tensor& from, const Tensor& to) {
  const QSize shared = size_of(from).boundedTo(size_of(to));
  const std::size_t pixel = 3 * gpulab::size_of(from.dtype());
  for (int y = 0; y < shared.height(); ++y) {
    std::memcpy(to.slice(y).bytes().data(), from.slice(y).bytes().data(), shared.width() * pixel);
  }
}

/// Empty if reading it added nothing.
std::vector<BatchMember> pictures_to_trim(const InputFile& file) {
  if (!file.batch.empty() || !file.extras.grey) return file.batch;
  return {{file.path, size_of(file.tensor), file.extras}};
}

}  // namespace

QStringList pictures_in(const QString& folder) {
  QStringList paths;
  for (const QFileInfo& file : QDir(folder).entryInfoList(QDir::Files, QDir::Name)) {
    if (claims_to_be_a_picture(file.filePath())) paths.push_back(file.filePath());
  }
  if (paths.isEmpty()) throw InputError(folder.toStdString() + ": the folder has no pictures");
  return paths;
}

InputFile read_batch(const QStringList& paths) {
  std::vector<InputFile> pictures;
  for (const QString& path : paths) pictures.push_back(read_input_file(path));
  return batch_of(pictures);
}

InputFile batch_of(const std::vector<InputFile>& pictures) {
  InputFile batch{.path = {}, .tensor = {}, .picture = true};
  QStringList paths;
  QSize largest(0, 0);
  DType dtype = DType::UInt8;
  QCryptographicHash hash(QCryptographicHash::Sha256);
  for (const InputFile& picture : pictures) {
    if (!picture.picture || !picture.batch.empty()) {
      throw InputError(picture.path.toStdString() +
                       ": only single pictures make a batch; open an array or a folder by itself");
    }
    batch.batch.push_back({picture.path, size_of(picture.tensor), picture.extras});
    paths.push_back(picture.path);
    hash.addData(QByteArray::fromStdString(picture.hash));
    batch.guard.add(local_name(picture.path));
    largest = largest.expandedTo(size_of(picture.tensor));
    dtype = std::max(dtype, picture.tensor.dtype());
  }
  const TensorSpec spec{dtype, {std::ssize(pictures), largest.height(), largest.width(), 3}};
  require_host_memory(spec.estimated_bytes(), "a batch of " + to_string(spec.shape));
  batch.path = paths.join(path_separator);
  batch.hash = hash.result().toHex().toStdString();
  batch.tensor = Tensor(spec);
  std::ranges::fill(batch.tensor.bytes(), std::byte{0});
  for (std::int64_t i = 0; const InputFile& picture : pictures) {
    copy_corner(dtype == DType::UInt8 ? picture.tensor : unit_floats(picture.tensor),
                batch.tensor.slice(i++));
  }
  QStringList notes;
  if (const auto smaller = std::ranges::count_if(
          batch.batch, [&](const BatchMember& member) { return member.size != largest; })) {
    notes.push_back(QString("%1 of the %2 pictures padded with black to %3x%4")
                        .arg(smaller)
                        .arg(pictures.size())
                        .arg(largest.width())
                        .arg(largest.height()));
  }
  if (dtype != DType::UInt8) notes.push_back("some have 16 bits a channel, so all are read as float32");
  batch.note = notes.join("; ");
  return batch;
}

TensorSpec own_spec(const InputFile& file) {
  std::int64_t count = 0;
  for (const auto& [path, size, extras] : pictures_to_trim(file))
    count += std::int64_t{size.width()} * size.height() * (extras.grey ? 1 : 3);
  return {file.tensor.dtype(), count > 0 ? Shape{count} : file.tensor.shape()};
}

Tensor own_values(const InputFile& file) {
  const std::vector<BatchMember> members = pictures_to_trim(file);
  if (members.empty()) return file.tensor;
  Tensor values(own_spec(file));
  const std::size_t bytes = gpulab::size_of(values.dtype());
  std::byte* to = values.bytes().data();
  for (std::int64_t i = 0; const auto& [path, size, extras] : members) {
    const Tensor image = file.batch.empty() ? file.tensor : file.tensor.slice(i++);
    for (int y = 0; y < size.height(); ++y) {
      const std::span row = image.slice(y).bytes().first(3 * bytes * size.width());
      const std::size_t run = extras.grey ? bytes : row.size();
      for (std::size_t at = 0; at < row.size(); at += 3 * run) to = std::copy_n(&row[at], run, to);
    }
  }
  return values;
}

void write_image_of(const QString& path, const Tensor& images, std::int64_t index, const InputFile& origin) {
  const Tensor image = images.slice(index);
  if (index >= std::ssize(origin.batch)) {
    write_picture(path, image, origin.extras);
    return;
  }
  const BatchMember& member = origin.batch[index];
  const Tensor cropped({image.dtype(), {member.size.height(), member.size.width(), 3}});
  copy_corner(image, cropped);
  write_picture(path, cropped, member.extras);
}

}  // namespace gpulab
