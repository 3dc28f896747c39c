#include "compute/backends/sim/races.hpp"

#include <fmt/format.h>

namespace gpulab::sim {

RaceDetector::RaceDetector(const Program& program, const Geometry& geometry, const Ordering& ordering,
                           Findings& findings)
    : program_(program), geometry_(geometry), ordering_(ordering), findings_(findings) {
  using enum Instruction::Action;
  for (const Instruction& i : program.code) {
    if ((i.action == Load || i.action == Store || i.action == Atomic) && i.space != Space::Parameter)
      granule_bits_ = std::min<unsigned>(granule_bits_, std::countr_zero(i.type.bytes()));
  }
}

void RaceDetector::prepare(Buffer& buffer, bool reads) const {
  const std::size_t granules = (buffer.bytes >> granule_bits_) + 1;
  if (buffer.writes.empty() || buffer.granule_bits != granule_bits_) {
    buffer.granule_bits = granule_bits_;
    buffer.writes.assign(granules, Touch());
    buffer.reads.clear();
  }
  if (reads) buffer.reads.resize(granules);
}

bool RaceDetector::clashes(const Buffer& buffer, const Touch& earlier, const Touch& now) const {
  if (ordering_.precedes(earlier, now.thread)) return false;
  const auto is_strong = [](const Touch& touch) {
    return touch.strength >= Strength::Volatile && touch.strength <= Strength::Retrying;
  };
  if (!is_strong(earlier) || !is_strong(now)) return true;
  // The old way to reduce within a warp counts on its lanes being in step, which they need not be.
  return buffer.space == Space::Shared && earlier.strength == Strength::Volatile &&
         now.strength == Strength::Volatile && earlier.thread / warp_size == now.thread / warp_size;
}

bool RaceDetector::read(Buffer& buffer, std::size_t offset, std::size_t bytes, const Touch& now) {
  bool defined = buffer.space != Space::Shared;
  for (std::size_t i = offset >> granule_bits_; i <= (offset + bytes - 1) >> granule_bits_; ++i) {
    const Touch& written = buffer.writes[i];
    const bool is_its_own = buffer.space != Space::Shared || written.block == now.block;
    if (is_its_own && clashes(buffer, written, now) && written.strength != Strength::Retrying &&
        written.strength != Strength::Agreed)
      report(buffer, offset, written, true, now, false);
    defined = defined || (is_its_own && written.strength != Strength::Undefined);
    // A writer can be one of two readers, but not both.
    auto& [last, other] = buffer.reads[i];
    const auto is_over = [&](const Touch& touch) {
      return (buffer.space == Space::Shared && touch.block != now.block) ||
             ordering_.precedes(touch, now.thread);
    };
    if (is_over(other) && !is_over(last)) other = last;
    last = now;
  }
  return defined;
}

void RaceDetector::write(Buffer& buffer, std::size_t offset, std::size_t bytes, Touch now, bool changes) {
  for (std::size_t i = offset >> granule_bits_; i <= (offset + bytes - 1) >> granule_bits_; ++i) {
    const auto races = [&](const Touch& earlier) {
      return (buffer.space != Space::Shared || earlier.block == now.block) && clashes(buffer, earlier, now);
    };
    Touch& written = buffer.writes[i];
    const bool rival = races(written);
    if (rival && changes) report(buffer, offset, written, true, now, true);
    if (changes && now.strength != Strength::Retrying && !buffer.reads.empty()) {
      for (const Touch& reader : buffer.reads[i]) {
        if (races(reader)) report(buffer, offset, reader, false, now, true);
      }
    }
    written = now;
    if (rival && !changes && now.strength == Strength::Plain) written.strength = Strength::Agreed;
  }
}

void RaceDetector::report(const Buffer& buffer, std::size_t offset, const Touch& earlier, bool it_wrote,
                          const Touch& now, bool writes) {
  const Instruction& second = program_.code[now.instruction];
  const int first_line = program_.code[earlier.instruction].line;
  const int line = std::max(first_line, second.line);
  if (!findings_.is_new(KernelFault::Kind::Race, line)) return;
  const auto who = [&](const Touch& touch) {
    return fmt::format("{} of {}", geometry_.thread_text(touch.thread),
                       geometry_.block_text(touch.block - ordering_.first_block()));
  };
  const auto advice = [&] {
    // An update such as += shows as a read against a write, so two writes on one line are plain stores.
    if (it_wrote && writes && first_line == second.line)
      return "Check the index, so that each element has one writer. To combine the values, use an atomic";
    if (earlier.block != now.block)
      return "Blocks run in any order: use an atomic, or give each element to one block";
    if (buffer.space == Space::Global)
      return "Use an atomic, or give each element to one thread. "
             "__syncthreads() orders only one block's threads";
    if (first_line == second.line)
      return "Put __syncthreads() between them: read into a variable, wait, and then write";
    if (earlier.thread / warp_size == now.thread / warp_size)
      return "Even a warp's lanes need not run in step: put __syncthreads() between them, or "
             "__syncwarp() if no other warp takes part";
    return "Put __syncthreads() between them";
  };
  findings_.add(KernelFault::Kind::Race, line,
                fmt::format("a race on {}: {} {} it on line {}, and {} {} it on line {}. {}",
                            buffer.element_text(static_cast<std::int64_t>(offset), second.type.bytes()),
                            who(earlier), it_wrote ? "writes" : "reads", first_line, who(now),
                            writes ? "writes" : "reads", second.line, advice()),
                buffer.name);
}

}  // namespace gpulab::sim
