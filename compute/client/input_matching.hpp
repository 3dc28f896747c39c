#pragma once

#include "compute/diff/picture_file.hpp"
#include "compute/model/description.hpp"
#include "compute/model/request.hpp"

namespace gpulab {

/// Decides which input each file is for: by its name, as in w1.npy. A single file that was `wanted` for an
/// input, or whose name says nothing, goes to that input or to the first; a numbered one takes the first
/// number that `loaded` lacks. Throws InputError.
InputFiles match_inputs(const WorkloadInfo& workload, const std::vector<InputFile>& files,
                        const std::string& wanted, const InputFiles& loaded);

/// Whether each file's name is that of an input, as with x.npy and w1.npy.
bool named_as_inputs(const std::vector<TensorInfo>& inputs, const QStringList& paths);

/// What the engine gets of the files, for one of `workloads` or for a problem file.
Tensors tensors_for(const std::vector<WorkloadInfo>& workloads, const std::string& workload,
                    const InputFiles& files);

/// Of those, for a plan. It copies no values.
TensorSpecs specs_for(const std::vector<WorkloadInfo>& workloads, const std::string& workload,
                      const InputFiles& files);

/// Notes in the request where its inputs came from, and their hashes.
void record_inputs(Request& request, const InputFiles& files);

/// Reads the very files that an earlier run had: where it names them, or else beside `origin`, the file that
/// the run came from. Slow. Throws InputError, naming no folder, unless each has the hash that the run
/// recorded.
InputFiles read_same_inputs(const Request& request, const QString& origin);
/// The same for a lesson's run, whose author may have named a file without a hash.
InputFiles read_lesson_inputs(const Request& request, const QString& lesson_path);

/// Each copy's path, and that of its original.
using Copies = std::map<QString, QString>;
/// A saved lesson names no folder, so it finds its inputs only beside itself. These are the ones that the
/// lesson at `origin` has, and one at `destination` would lack.
Copies inputs_to_copy(const Request& request, const QString& origin, const QString& destination);
/// Replaces no file. Slow, and throws InputError.
void make_copies(const Copies& copies);

}  // namespace gpulab
