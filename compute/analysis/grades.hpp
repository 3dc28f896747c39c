#pragma once

#include "compute/core/sheet.hpp"
#include "compute/model/measurement.hpp"

namespace gpulab {

/// A row for each submission. A student is named by the path below the class's folder, less the file's name
/// where that is alone in its folder: "alice", "ben/src", "ann/hw1".
Sheet grades_sheet(const std::vector<Submission>& submissions);

/// "7 of 9 submissions pass".
std::string grades_sentence(const std::vector<Submission>& submissions);

}  // namespace gpulab
