#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/files.hpp"
#include "compute/model/launch.hpp"

// CUDA source that is compiled when it is needed, and run as one more variant.

namespace gpulab {

inline constexpr std::size_t largest_kernel_bytes = std::size_t{1} << 20U;
inline constexpr const char* automatic_grid = "auto";
inline constexpr const char* user_variant_prefix = "cuda/user-";

struct UserKernel {
  std::string name;
  /// Empty for the workload's own starter of that name, with the starter's settings.
  std::string source{};
  /// "256", "16x16", or a formula of the problem's sizes.
  std::string block = "256";
  /// The same, such as "ceil(items/4/block)", or `automatic_grid`.
  std::string grid = automatic_grid;
  bool fma = true;
  bool fast_math = false;
  /// The user typed it, named it or agreed to it. Never saved, so whatever comes from a file lacks it.
  bool trusted = false;
  /// The text of the files that it includes with quotes, by their names as written. They travel with it,
  /// since the engine may be on another machine.
  std::map<std::string, std::string> headers{};
  /// The bytes of its `extern __shared__` memory, as a number or a formula. Empty for none.
  std::string shared{};
  /// The kernel to launch, as in "tiled<T,32>". Empty for the one that the text suggests.
  std::string entry{};
  /// The compute capability to compile for without a GPU, as "8.0". Empty for the default.
  std::string target{};
  /// It is being graded, so it may read no file, and gets no helper that holds the answer.
  bool sealed = false;

  std::string variant() const { return user_variant_prefix + name; }
  bool may_run() const { return trusted || source.empty(); }
  bool operator==(const UserKernel&) const = default;
};

/// Its source and then its headers: all that someone who agrees to run it should see.
std::string whole_code(const UserKernel& kernel);

/// Whether a block or a grid needs the problem's sizes.
bool is_formula(const std::string& typed);
/// "16,16" for "(16,16)" or "dim3(16,16)".
std::string bare_sides(const std::string& sides);
/// Both are empty if they depend on the problem. These throw InputError.
std::optional<Dimensions> block_of(const UserKernel& kernel);
std::optional<Dimensions> grid_of(const UserKernel& kernel);
/// 80 for "8.0", and 0 for none.
int target_of(const UserKernel& kernel);
/// Those three, the name and the size.
void check_kernel(const UserKernel& kernel);

/// A .cu file: the source, and a last line of settings such as "// gpulab: workload=axpy block=256".
struct KernelFile {
  UserKernel kernel;
  /// Empty if the file does not say.
  std::string workload{};
  /// Where its headers are looked for. Empty if it came from no file.
  std::string folder{};
  /// Of its headers.
  InputGuard guard{};
  /// It names a block or a grid.
  bool has_launch = false;
};

inline constexpr std::string_view settings_mark = "// gpulab:";

/// The words of each line that starts with that mark. Spaces inside brackets or beside an operator end no
/// word.
std::vector<std::vector<std::string>> settings_lines(const std::string& text);
/// Sets what those lines say, such as "block=256", and passes over a problem's own. Throws InputError.
void apply_settings(KernelFile& file, const std::string& text);

/// The kernel is named after `path`. Both throw InputError.
KernelFile parse_kernel_file(std::string text, const std::string& path);
KernelFile read_kernel_file(const std::string& path);
std::string kernel_file_text(const KernelFile& file);
/// Reads what the kernel includes with quotes as nvcc does: from beside the including file. What is not there
/// is left for the compiler to find or to miss. Throws InputError.
void read_headers(KernelFile& file);

/// The text of the files that an engine was built from, by their paths in the project.
using Sources = std::map<std::string, std::string>;

inline std::string kernel_folder(const std::string& workload) {
  return "compute/workloads/" + workload + "/kernels/";
}
inline constexpr const char* prelude_file = "compute/workloads/common/kernels/prelude.cuh";
/// Of a kernels folder: helpers that solve the exercise. The editor does not show them, and a submission
/// lacks them.
inline constexpr const char* answer_file = "answer.cuh";

/// As a kernel spells it: "float". Throws InputError for a type that no kernel takes.
std::string cuda_type(DType dtype);

/// The kernels to start from. Empty for a workload that takes none.
std::vector<std::string> starter_names(const Sources& sources, const std::string& workload);
/// Throws InputError.
UserKernel starter(const Sources& sources, const std::string& workload, const std::string& name);

}  // namespace gpulab
