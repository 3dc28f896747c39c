#pragma once

#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>

namespace gpulab {

/// Opens a file as binary. Throws InputError with the path and the cause.
std::ifstream open_for_reading(const std::string& path);

/// Writes `parts` one after another. The old file stays whole until the new one is complete.
/// Throws InputError with the path and the cause.
void write_file(const std::string& path, std::initializer_list<std::string_view> parts);

/// Throws what write_file would for a bad folder, so that a long run is not wasted on a mistyped path.
void require_writable(const std::string& path);

}  // namespace gpulab
