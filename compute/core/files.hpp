#pragma once

#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>

namespace gpulab {

/// Opens a file as binary. Throws InputError with the path and the cause.
std::ifstream open_for_reading(const std::string& path);

/// The largest results file, lesson or kernel that is read.
inline constexpr std::size_t largest_text_file = std::size_t{256} << 20U;

/// A whole file. Throws InputError with the path and the cause, also if it has more than `most_bytes`.
std::string read_text_file(const std::string& path, std::size_t most_bytes = largest_text_file);

/// Writes `parts` one after another. The old file stays whole until the new one is complete.
/// Throws InputError with the path and the cause.
void write_file(const std::string& path, std::initializer_list<std::string_view> parts);

/// Throws what write_file would for a bad folder, so that a long run is not wasted on a mistyped path.
void require_writable(const std::string& path);

/// Whether writing to one path would replace the other. Neither needs to exist.
bool same_file(const std::string& one, const std::string& other);

}  // namespace gpulab
