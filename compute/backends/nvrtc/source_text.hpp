#pragma once

#include <map>
#include <string>

#include "compute/model/launch.hpp"

// What can be told from a kernel's text without compiling it.
namespace gpulab::nvrtc {

/// With plain spaces for the special ones that web pages and PDFs put into copied code.
std::string with_plain_spaces(std::string source);

/// With its comments and literals blanked, and its lines where they were.
std::string code_only(const std::string& source);

/// The file's kernel, as in "lab::saxpy<T>": the one called `kernel`, or else the only one. Throws InputError
/// if there are several, or if a template's arguments cannot be known.
std::string find_entry(const std::string& code);

/// For code that did not compile: a cause that the compiler's own words would hide. Its text is empty if
/// there is none.
Diagnostic hidden_cause(const std::string& code);

/// The sides of each __shared__ array that has several, with the file's plain constants put in: "32,32+1".
std::map<std::string, std::string> shared_arrays(const std::string& code);

/// The first line that could make the compiler read a file other than one of CUDA's or C's own headers, or 0.
int foreign_include(const std::string& source);

}  // namespace gpulab::nvrtc
