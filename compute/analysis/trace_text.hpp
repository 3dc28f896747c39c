#pragma once

#include "compute/core/sheet.hpp"
#include "compute/model/trace.hpp"

// The simulator's counts, in words.
namespace gpulab {

inline constexpr const char* counts_caveat =
    "The counts are those of the source: a card's assembler may merge neighbouring accesses.";
inline constexpr const char* sass_target = "for compute capability 8.0";
inline constexpr const char* sass_missing =
    "the SASS needs NVRTC and nvdisasm; './lab nvrtc' fetches both, without root";

/// "4 sectors a request", "32-way bank conflicts", or both.
std::string line_summary(const AccessCounts& counts);

/// Whether some request of the line costs at least twice what its bytes need.
bool is_wasteful(const LineTrace& line);
/// The line whose worst request wastes the largest share. Null if no line touches memory.
const LineTrace* costliest_line(const Trace& trace);
/// The sample that wastes the most, and of equals the one in shared memory. The line must have some.
const WarpAccess& worst_access(const LineTrace& line);
/// The faults' lines, for an editor to mark.
std::vector<Diagnostic> fault_marks(const Trace& trace);

/// "warp 0 of block 0 loads x".
std::string access_title(const WarpAccess& access);
/// What that request costs, and why.
std::string access_reading(const WarpAccess& access);

/// A row for each line that touches memory, with its text.
Sheet trace_sheet(const Trace& trace, const std::string& source);

}  // namespace gpulab
