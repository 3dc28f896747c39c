#pragma once

#include <map>
#include <memory>

#include "compute/backends/sim/instruction.hpp"
#include "compute/core/tensor.hpp"

// A kernel's addresses are not the host's. Each buffer lies alone in the middle of a wide slot, so an access
// that misses it by one element, or by millions, still tells which buffer was meant.
namespace gpulab::sim {

inline constexpr unsigned global_slot_bits = 36;
/// Shared and local variables have 32-bit addresses, which a window turns into generic ones.
inline constexpr unsigned variable_slot_bits = 20;
inline constexpr std::size_t most_variables = (std::size_t{1} << (32 - variable_slot_bits)) - 1;

constexpr std::uint64_t address_of_slot(std::uint64_t slot, unsigned bits) {
  return (2 * slot + 1) << (bits - 1);
}

constexpr std::uint64_t window_of(Space space) {
  return std::uint64_t{space == Space::Shared ? 1U : space == Space::Local ? 2U : 0U} << 32U;
}

constexpr Space space_of(std::uint64_t generic) {
  return generic >> 32U == 1 ? Space::Shared : generic >> 32U == 2 ? Space::Local : Space::Global;
}

/// Who touched a byte, and when.
struct Touch {
  /// Counted from 1 over a variant's launches, and 0 for nobody.
  std::uint32_t block;
  std::uint32_t time;
  unsigned thread : 10;
  unsigned instruction : 19;
  Strength strength : 3;
};

inline constexpr std::size_t most_instructions = std::size_t{1} << 19U;

struct Buffer {
  std::string name;
  Space space = Space::Global;
  std::uint64_t address = 0;
  /// A local variable has this many for each thread.
  std::size_t bytes = 0;
  std::vector<std::byte> data{};
  /// Its shape is empty if it is not known.
  TensorSpec spec{};
  bool read_only = false;
  /// Of a shared array, as read from the kernel's text. It is believed only where it fits `bytes`.
  Shape declared_shape{};

  /// The last write and two reads of each 2^`granule_bits` bytes. Each is made when it is first needed.
  unsigned granule_bits = 0;
  std::vector<Touch> writes{};
  std::vector<std::array<Touch, 2>> reads{};

  /// "x[3, 7]" or "tile[3][7]". Without a shape, the elements are taken to have `element_bytes`.
  std::string element_text(std::int64_t offset, std::size_t element_bytes) const;
  std::size_t element_size(std::size_t otherwise) const {
    return spec.shape.empty() ? otherwise : size_of(spec.dtype);
  }
};

/// The simulated card's global memory.
class Memory {
 public:
  /// It is freed when the last copy of the result is gone, which must be before this is.
  std::shared_ptr<Buffer> allocate(std::string name, std::size_t bytes);
  /// The buffer in whose slot the address lies, or null.
  Buffer* find(std::uint64_t address) const;
  /// For the host. Throws std::logic_error unless all the bytes are in one buffer.
  std::byte* at(std::uint64_t address, std::size_t bytes) const;
  /// So that blocks can be numbered from 1 again.
  void forget_touches();

 private:
  std::vector<Buffer*> slots_{nullptr};
};

}  // namespace gpulab::sim
