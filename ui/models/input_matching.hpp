#pragma once

#include "compute/core/description.hpp"
#include "ui/imaging/picture_file.hpp"

namespace gpulab {

/// Decides which input each file is for: by its name, as in w1.npy. A single file that was `wanted` for an
/// input, or whose name says nothing, goes to that input or to the first; a numbered one takes the first
/// number that `loaded` lacks. Throws InputError.
InputFiles match_inputs(const WorkloadInfo& workload, const std::vector<InputFile>& files,
                        const std::string& wanted, const InputFiles& loaded);

/// Whether each file's name is that of an input, as with x.npy and w1.npy.
bool named_as_inputs(const std::vector<TensorInfo>& inputs, const std::vector<InputFile>& files);

/// Reads the files that a request names. Slow, and throws InputError.
InputFiles read_input_files(const std::map<std::string, std::string>& paths);

}  // namespace gpulab
