#include "compute/backends/sim/load_store_unit.hpp"

#include <fmt/format.h>
#include <cstring>

#include "compute/backends/sim/float_bits.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"

namespace gpulab::sim {
namespace {

constexpr std::size_t most_block_bytes = std::size_t{1} << 28U;

// Each width has its own copy, which the compiler makes one instruction of.
template <class Visit>
auto with_word_of(unsigned bytes, Visit visit) {
  return bytes == 4   ? visit(std::uint32_t{})
         : bytes == 8 ? visit(std::uint64_t{})
         : bytes == 1 ? visit(std::uint8_t{})
                      : visit(std::uint16_t{});
}

std::uint64_t read_bits(const std::byte* from, unsigned bytes) {
  return with_word_of(bytes, [=](auto word) -> std::uint64_t {
    std::memcpy(&word, from, sizeof word);
    return word;
  });
}

void write_bits(std::byte* to, std::uint64_t bits, unsigned bytes) {
  with_word_of(bytes, [=](auto word) {
    word = static_cast<decltype(word)>(bits);
    std::memcpy(to, &word, sizeof word);
  });
}

unsigned bytes_moved(const Instruction& i) {
  return i.type.bytes() * (i.action == Instruction::Action::Load    ? i.outs
                           : i.action == Instruction::Action::Store ? i.ins - 1
                                                                    : 1);
}

std::uint64_t generic_address(Space space, std::uint64_t address) {
  // A kernel's parameters are global, and those of the functions that it calls are local.
  if (space == Space::Parameter && address >> 32U == 0) space = Space::Local;
  return window_of(space) == 0 ? address : window_of(space) + static_cast<std::uint32_t>(address);
}

bool holds(const Buffer& buffer, std::uint64_t offset, unsigned bytes) {
  return offset < buffer.bytes && bytes <= buffer.bytes - offset;
}

bool is_watched(const Buffer& buffer) {
  return buffer.space != Space::Local && !buffer.read_only;
}

std::uint64_t float_sum(const Instruction& i, std::uint64_t a, std::uint64_t b) {
  const Type& type = i.type;
  if (type.bits == 64) return bits_of(value_of(type, a) + value_of(type, b));
  if (type.bits == 16 || type.pair) {
    const auto half = [&](unsigned shift) {
      return half_bits(type, value_of(type, a >> shift) + value_of(type, b >> shift)) << shift;
    };
    return half(0) | half(16);
  }
  return bits_of(i.space == Space::Shared ? float_of(a) + float_of(b)
                                          : flushed(flushed(float_of(a)) + flushed(float_of(b))));
}

}  // namespace

std::uint64_t combine(const Instruction& instruction, std::uint64_t old, std::uint64_t b, std::uint64_t c) {
  const Type& t = instruction.type;
  switch (instruction.atomic) {
    case AtomicOperation::Add:
      return t.is_float() ? float_sum(instruction, old, b) : old + b;
    case AtomicOperation::Min:
      return t.key(old) < t.key(b) ? old : b;
    case AtomicOperation::Max:
      return t.key(old) > t.key(b) ? old : b;
    case AtomicOperation::And:
      return old & b;
    case AtomicOperation::Or:
      return old | b;
    case AtomicOperation::Xor:
      return old ^ b;
    case AtomicOperation::Exchange:
      return b;
    case AtomicOperation::CompareAndSwap:
      return t.key(old) == t.key(b) ? c : old;
    case AtomicOperation::Increment:
      return t.key(old) >= t.key(b) ? 0 : old + 1;
    case AtomicOperation::Decrement:
      return t.key(old) == 0 || t.key(old) > t.key(b) ? b : old - 1;
  }
  return old;
}

LoadStoreUnit::LoadStoreUnit(const Program& program, const Geometry& geometry, unsigned shared_bytes,
                             Memory& memory, Ordering& ordering, Findings& findings)
    : program_(program), geometry_(geometry), memory_(memory), ordering_(ordering), findings_(findings) {
  std::size_t total = 0;
  for (Buffer& variable : variables_) {
    if (variable.bytes == 0 && variable.space == Space::Shared) variable.bytes = shared_bytes;
    const std::size_t bytes = variable.bytes * (variable.space == Space::Local ? volume(geometry.block) : 1);
    total += variable.space == Space::Local ? bytes : bytes * 4 * sizeof(Touch);
    if (total > most_block_bytes)
      throw Unsupported("a block's shared and local memory is too large for the simulator");
    variable.data.resize(bytes);
  }
}

void LoadStoreUnit::begin_block() {
  // As a float it is a NaN, so a result that depends on it shows.
  for (Buffer& variable : variables_) {
    if (variable.space == Space::Shared) std::ranges::fill(variable.data, std::byte{0xFF});
  }
}

Buffer* LoadStoreUnit::buffer_at(std::uint64_t generic) {
  if (space_of(generic) == Space::Global) return memory_.find(generic);
  const std::size_t index = (static_cast<std::uint32_t>(generic) >> variable_slot_bits) - std::size_t{1};
  return index < variables_.size() && variables_[index].space == space_of(generic) ? &variables_[index]
                                                                                   : nullptr;
}

std::byte* LoadStoreUnit::data_of(Buffer& buffer, std::uint64_t offset, int thread) {
  return buffer.data.data() + offset + (buffer.space == Space::Local ? thread * buffer.bytes : 0);
}

std::uint64_t LoadStoreUnit::peek(std::uint64_t generic, unsigned bytes, int thread) {
  Buffer* buffer = buffer_at(generic);
  if (buffer == nullptr || !holds(*buffer, generic - buffer->address, bytes)) return 0;
  return read_bits(data_of(*buffer, generic - buffer->address, thread), bytes);
}

std::string LoadStoreUnit::block_text() const {
  return geometry_.block_text(ordering_.block() - ordering_.first_block());
}

void LoadStoreUnit::access(Warp& warp, int at, LaneMask lanes) {
  using enum Instruction::Action;
  const Instruction& i = program_.code[at];
  const unsigned bytes = bytes_moved(i);
  require_defined(warp, i.in[0], lanes, i.line, "makes an address of it");
  if (i.releases) ordering_.release();
  if (i.strength != Strength::Plain && i.action != Store) ordering_.acquire(warp.index);
  Lanes addresses{};
  for_lanes(lanes, [&, &base = warp.registers[i.in[0]]](int lane) {
    addresses[lane] = generic_address(i.space, base[lane] + i.offset);
  });
  // Nearly always, all lanes go to one buffer.
  while (lanes != 0) {
    const int first = std::countr_zero(lanes);
    Buffer* buffer = buffer_at(addresses[first]);
    LaneMask served = 0;
    Lanes offsets{};
    if (buffer != nullptr && (i.action == Load || !buffer->read_only)) {
      for_lanes(lanes, [&](int lane) {
        offsets[lane] = addresses[lane] - buffer->address;
        if (holds(*buffer, offsets[lane], bytes) && (offsets[lane] & (bytes - 1)) == 0)
          served |= lane_bit(lane);
      });
    }
    if (buffer == nullptr || (served & lane_bit(first)) == 0) {
      report_address(i, buffer, addresses[first], warp.thread(first));
      for (int part = 0; part < i.outs; ++part) warp.registers[i.out[part]][first] = 0;
      lanes &= lanes - 1;
      continue;
    }
    lanes &= ~served;
    const WarpRequest request{*buffer, served, offsets, bytes, i.action != Load};
    if (is_watched(*buffer)) races_.prepare(*buffer, i.action == Load);
    if (i.action != Atomic && buffer->space != Space::Local && i.space != Space::Parameter &&
        i.space != Space::Constant)
      findings_.count(i.line, request,
                      [&] { return fmt::format("warp {} of {}", warp.index, block_text()); });
    if (i.action == Atomic && buffer->space != Space::Local)
      findings_.count_atomics(i.line, served, buffer->space == Space::Shared);
    if (i.action != Load && buffer->space != Space::Local) warp.busy |= served;
    i.action == Load    ? load(warp, at, request, *buffer)
    : i.action == Store ? store(warp, at, request, *buffer)
                        : update(warp, at, request, *buffer);
  }
}

void LoadStoreUnit::load(Warp& warp, int at, const WarpRequest& request, Buffer& buffer) {
  const Instruction& i = program_.code[at];
  const Type type = i.type;
  const unsigned bytes = type.bytes();
  const bool watched = is_watched(buffer);
  for (int part = 0; part < i.outs; ++part) {
    LaneMask unwritten = 0;
    for_lanes(request.lanes, [&, &out = warp.registers[i.out[part]]](int lane) {
      const std::uint64_t offset = request.offsets[lane] + std::uint64_t{bytes} * part;
      out[lane] = type.extend(read_bits(data_of(buffer, offset, warp.thread(lane)), bytes));
      if (watched && !races_.read(buffer, offset, bytes, ordering_.touch(warp.thread(lane), at, i.strength)))
        unwritten |= lane_bit(lane);
    });
    // Right code may load such a value and then drop it, so it is a fault only when it is used.
    warp.set_undefined(i.out[part], request.lanes, {unwritten, at});
    if (unwritten != 0) unwritten_[at] = &buffer;
  }
}

void LoadStoreUnit::store(Warp& warp, int at, const WarpRequest& request, Buffer& buffer) {
  const Instruction& i = program_.code[at];
  const unsigned bytes = i.type.bytes();
  for (int part = 0; part + 1 < i.ins; ++part) {
    const int from = i.in[part + 1];
    if (buffer.space == Space::Global)
      require_defined(warp, from, request.lanes, i.line, "stores a result that depends on it");
    const LaneMask undefined = warp.undefined_in(from).lanes;
    for_lanes(request.lanes, [&](int lane) {
      const std::uint64_t offset = request.offsets[lane] + std::uint64_t{bytes} * part;
      std::byte* to = data_of(buffer, offset, warp.thread(lane));
      const std::uint64_t value = warp.registers[from][lane] & i.type.mask;
      const Strength strength = (undefined & lane_bit(lane)) != 0 ? Strength::Undefined : i.strength;
      if (is_watched(buffer))
        races_.write(buffer, offset, bytes, ordering_.touch(warp.thread(lane), at, strength),
                     read_bits(to, bytes) != value);
      write_bits(to, value, bytes);
    });
  }
}

void LoadStoreUnit::update(Warp& warp, int at, const WarpRequest& request, Buffer& buffer) {
  const Instruction& i = program_.code[at];
  require_defined(warp, i.in[1], request.lanes, i.line, "gives it to an atomic");
  for_lanes(request.lanes, [&](int lane) {
    const std::uint64_t offset = request.offsets[lane];
    const Touch now = ordering_.touch(warp.thread(lane), at, i.strength);
    if (buffer.space == Space::Shared && i.atomic != AtomicOperation::Exchange &&
        buffer.writes[offset >> buffer.granule_bits].block != now.block) {
      unwritten_[at] = &buffer;
      report_undefined(at, warp.thread(lane), i.line, "updates it with an atomic");
    }
    std::byte* to = data_of(buffer, offset, warp.thread(lane));
    const std::uint64_t old = read_bits(to, request.bytes);
    write_bits(to, combine(i, old, warp.registers[i.in[1]][lane], warp.registers[i.in[2]][lane]),
               request.bytes);
    warp.registers[i.out[0]][lane] = i.type.extend(old);
    if (is_watched(buffer))
      races_.write(buffer, offset, request.bytes, now, read_bits(to, request.bytes) != old);
  });
  warp.set_undefined(i.out[0], request.lanes, {});
}

void LoadStoreUnit::require_defined(const Warp& warp, int index_of_register, LaneMask lanes, int line,
                                    const char* use) {
  const Undefined undefined = warp.undefined_in(index_of_register);
  if ((undefined.lanes & lanes) != 0)
    report_undefined(undefined.origin, warp.thread(std::countr_zero(undefined.lanes & lanes)), line, use);
}

void LoadStoreUnit::report_undefined(int origin, int thread, int line, const char* use) {
  const int read_on = program_.code[origin].line;
  if (!findings_.is_new(KernelFault::Kind::Uninitialised, read_on)) return;
  const std::string& name = unwritten_.at(origin)->name;
  findings_.add(
      KernelFault::Kind::Uninitialised, read_on,
      fmt::format(
          "an uninitialised value is read from '{}', and {} of {} {} on line {}. Shared memory does not "
          "start at zero: write each element before it is read, and let no thread return before it has "
          "written its own",
          name, geometry_.thread_text(thread), block_text(), use, line),
      name);
}

void LoadStoreUnit::report_address(const Instruction& instruction, const Buffer* buffer,
                                   std::uint64_t generic, int thread) {
  using enum KernelFault::Kind;
  const unsigned bytes = bytes_moved(instruction);
  const std::uint64_t offset = buffer != nullptr ? generic - buffer->address : 0;
  const KernelFault::Kind kind = buffer == nullptr || !holds(*buffer, offset, bytes) ? OutOfBounds
                                 : offset % bytes != 0                               ? Misaligned
                                                                                     : ReadOnly;
  if (!findings_.is_new(kind, instruction.line)) return;
  std::string what = "an address that lies in no buffer. Check the pointer, and whether its index overflows";
  if (buffer != nullptr) {
    const std::size_t size = buffer->element_size(instruction.type.bytes());
    // Of a wide access that begins inside, the first element that is outside.
    const std::uint64_t named = kind == OutOfBounds && offset < buffer->bytes ? buffer->bytes : offset;
    what = buffer->element_text(static_cast<std::int64_t>(named), size);
    what += kind == OutOfBounds
                ? fmt::format(", out of bounds: it has {}. Check the index before you use it",
                              format_count(static_cast<std::int64_t>(buffer->bytes / size), "element"))
            : kind == Misaligned
                ? fmt::format(" as {0} bytes at once, but its address is no multiple of {0}", bytes)
            : buffer->spec.shape.empty()
                ? ". A submission may keep nothing from one call to the next; use shared memory"
                : ", which is an input. A kernel must leave its inputs as they are";
    if (kind == OutOfBounds && buffer->space == Space::Shared)
      what += fmt::format(", and that the kernel is written for its block of {} threads",
                          sides_text(geometry_.block));
  }
  findings_.add(kind, instruction.line,
                fmt::format("{} of {} {} {}", geometry_.thread_text(thread), block_text(),
                            instruction.action == Instruction::Action::Load ? "reads" : "writes", what));
}

}  // namespace gpulab::sim
