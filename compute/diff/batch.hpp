#pragma once

#include <QStringList>

#include "compute/diff/picture_file.hpp"

namespace gpulab {

/// A folder's pictures, by name. Other files and hidden ones are passed over. Throws InputError if none is
/// left.
QStringList pictures_in(const QString& folder);

/// Reads pictures as [count, height, width, 3]. Smaller ones are padded with black, to the right and below,
/// and the note says so. Throws InputError.
InputFile read_batch(const QStringList& paths);
InputFile batch_of(const std::vector<InputFile>& pictures);

/// A picture or a batch without what reading it added: padding, and the copies of a grey channel.
Tensor own_values(const InputFile& file);
/// Of those, without copying them.
TensorSpec own_spec(const InputFile& file);

/// One image of a result as a picture to save: without its padding, and with what its file had beside
/// colours.
void write_image_of(const QString& path, const Tensor& images, std::int64_t index, const InputFile& origin);

}  // namespace gpulab
