#include "compute/backends/sim/memory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <numeric>

#include "compute/core/errors.hpp"
#include "compute/core/position.hpp"

namespace gpulab::sim {

std::string Buffer::element_text(std::int64_t offset, std::size_t element_bytes) const {
  const auto size = static_cast<std::int64_t>(element_size(element_bytes));
  const std::int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
  const double declared = std::accumulate(declared_shape.begin(), declared_shape.end(),
                                          static_cast<double>(size), std::multiplies());
  if (!declared_shape.empty() && declared == static_cast<double>(bytes)) {
    // An address does not tell which of the indices went too far.
    if (static_cast<std::size_t>(offset) >= bytes)
      return fmt::format("element {} of {}[{}]", index, name, fmt::join(declared_shape, "]["));
    std::string inner;
    std::int64_t outer = index;
    for (std::size_t axis = declared_shape.size() - 1; axis > 0; outer /= declared_shape[axis--])
      inner.insert(0, fmt::format("[{}]", outer % declared_shape[axis]));
    return fmt::format("{}[{}]{}", name, outer, inner);
  }
  const bool inside = index >= 0 && !spec.shape.empty() && index < spec.elements();
  return name + (inside ? position_text(index, spec.shape) : fmt::format("[{}]", index));
}

std::shared_ptr<Buffer> Memory::allocate(std::string name, std::size_t bytes) {
  if (bytes >> (global_slot_bits - 1) != 0) throw Unsupported("the simulator holds no buffer of 32 GiB");
  const auto slot =
      static_cast<std::size_t>(std::find(slots_.begin() + 1, slots_.end(), nullptr) - slots_.begin());
  slots_.resize(std::max(slots_.size(), slot + 1));
  slots_[slot] = new Buffer{std::move(name), Space::Global, address_of_slot(slot, global_slot_bits), bytes,
                            std::vector<std::byte>(bytes)};
  return {slots_[slot], [this, slot](const Buffer* old) {
            slots_[slot] = nullptr;
            delete old;
          }};
}

void Memory::forget_touches() {
  for (Buffer* buffer : slots_) {
    if (buffer != nullptr) buffer->writes.clear();
  }
}

Buffer* Memory::find(std::uint64_t address) const {
  const std::uint64_t slot = address >> global_slot_bits;
  return slot < slots_.size() ? slots_[slot] : nullptr;
}

std::byte* Memory::at(std::uint64_t address, std::size_t bytes) const {
  Buffer* buffer = find(address);
  if (buffer == nullptr || address < buffer->address || address - buffer->address + bytes > buffer->bytes)
    throw std::logic_error("a copy goes outside the simulator's memory");
  return buffer->data.data() + (address - buffer->address);
}

}  // namespace gpulab::sim
