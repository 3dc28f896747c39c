#pragma once

#include <variant>

#include "compute/backends/backend.hpp"
#include "compute/core/parameter.hpp"
#include "compute/model/user_kernel.hpp"

namespace gpulab {

/// Works out a list of expressions such as "ceil(rows/16),4". Each result is rounded down, as C's division of
/// integers would. Throws InputError for the setting `key`.
Shape evaluate(const std::string& key, const std::string& formula,
               const std::map<std::string, std::int64_t>& sizes);

/// Those of the parameters that are whole numbers.
std::map<std::string, std::int64_t> whole_numbers(const Parameters& parameters);

/// Throws InputError if the formula of its block or its grid cannot be worked out.
void check_launch(const UserKernel& kernel, const Parameters& parameters);

/// A loaded kernel, with its block, its grid and its shared memory.
class Launcher {
 public:
  static constexpr std::size_t most_arguments = 24;
  /// A number, a device's pointer, or the bytes of a struct.
  using Argument = std::variant<std::int64_t, float, double, const void*, std::span<const std::byte>>;

  /// `types` is empty for a kernel that takes its arguments exactly as they are passed. Throws InputError.
  Launcher(Launch launch, UserKernel kernel, DType dtype, const Parameters& parameters,
           std::vector<ParameterType> types = {});

  std::int64_t block_threads() const { return volume(block_); }
  /// A thread for each item.
  Dimensions covering(std::int64_t items) const;
  /// The kernel's own grid, which may be a formula of `items`, or else the one that covers them.
  Dimensions grid_for(std::int64_t items) const;
  /// The same for a matrix. A kernel that uses y has the columns along x and the rows along y.
  Dimensions grid_for(std::int64_t rows, std::int64_t columns) const;

  /// Converts each number to the kernel's own type. Throws Unsupported if that cannot hold it.
  void call(const Dimensions& grid, std::span<const Argument> arguments) const;

  /// The arguments must be those of the workload's `Signature`.
  template <class... Arguments>
  void operator()(const Dimensions& grid, const Arguments&... arguments) const {
    call(grid, std::array<Argument, sizeof...(Arguments)>{argument_of(arguments)...});
  }

 private:
  template <class T>
  static Argument argument_of(const T& value) {
    if constexpr (std::is_class_v<T>) {
      return std::as_bytes(std::span(&value, 1));
    } else if constexpr (std::is_pointer_v<T>) {
      return static_cast<const void*>(value);
    } else {
      return std::conditional_t<std::is_integral_v<T>, std::int64_t, T>{value};
    }
  }

  Launch launch_;
  UserKernel kernel_;
  std::vector<ParameterType> types_;
  /// What its formulas may use.
  std::map<std::string, std::int64_t> sizes_;
  Dimensions block_{};
  unsigned shared_bytes_ = 0;
};

}  // namespace gpulab
