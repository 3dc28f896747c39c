#include "compute/backends/sim/simulator.hpp"

#include <fmt/format.h>
#include <cstring>
#include <utility>

#include "compute/backends/provider.hpp"
#include "compute/backends/sim/scheduler.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/memory.hpp"

namespace gpulab::sim {
namespace {

// About a second's worth, and more for a problem that one block could rightly take longer over.
constexpr double least_budget = 1 << 23;
constexpr double budget_per_operation = 16;
// As much as a card's own buffer holds.
constexpr std::size_t most_printed_bytes = 1U << 20U;
// A launch after this many blocks could not number them all.
constexpr std::int64_t most_blocks = std::int64_t{1} << 31U;

std::uint64_t address_of(const std::byte* pointer) {
  return std::bit_cast<std::uint64_t>(pointer);
}

}  // namespace

double Simulator::free_memory() {
  return available_host_memory();
}

std::shared_ptr<std::byte> Simulator::allocate(std::size_t bytes) {
  const std::shared_ptr<Buffer> buffer = memory_.allocate("scratch", bytes);
  return {buffer, std::bit_cast<std::byte*>(buffer->address)};
}

void Simulator::fill(std::byte* target, std::byte value, std::size_t bytes) {
  std::fill_n(memory_.at(address_of(target), bytes), bytes, value);
}

void Simulator::upload(std::byte* target, const std::byte* host, std::size_t bytes) {
  std::copy_n(host, bytes, memory_.at(address_of(target), bytes));
}

void Simulator::download(std::byte* host, const std::byte* source, std::size_t bytes) {
  std::copy_n(memory_.at(address_of(source), bytes), bytes, host);
}

double Simulator::time_kernel(const Kernel& /*kernel*/, Cache /*cache*/) {
  throw std::logic_error("a simulated kernel has no time");
}

void Simulator::expect(Pacer& pacer, double work) {
  pacer_ = &pacer;
  budget_ = static_cast<std::int64_t>(least_budget + budget_per_operation * work);
  launched_.clear();
  memory_.forget_touches();
  next_block_ = 1;
  take_trace();
}

void Simulator::label(const std::byte* buffer, const std::string& name, const TensorSpec& spec,
                      bool read_only) {
  Buffer& labelled = *memory_.find(address_of(buffer));
  labelled.name = name;
  labelled.spec = spec;
  labelled.read_only = read_only;
}

std::optional<Trace> Simulator::take_trace() {
  halted_ = false;
  printed_ = 0;
  Trace trace = std::exchange(findings_, {}).trace();
  trace.cubin = cubin_;
  if (!launched_.empty()) {
    trace.grid = launched_.back().geometry.grid;
    trace.block = launched_.back().geometry.block;
  }
  return trace;
}

std::pair<Writer, Geometry> Simulator::last_write(const Buffer& buffer, std::size_t offset) const {
  if (buffer.writes.empty()) return {};
  const Touch& touch = buffer.writes.at(offset >> buffer.granule_bits);
  const auto later = std::ranges::upper_bound(launched_, touch.block, {}, &Launched::first_block);
  if (later == launched_.begin()) return {};
  const auto& [first_block, geometry, program] = *std::prev(later);
  return {{touch.thread, touch.block - first_block,
           static_cast<std::uint64_t>(program->code[touch.instruction].line), 1},
          geometry};
}

std::string Simulator::writer_of(const std::byte* address) {
  const Buffer& buffer = *memory_.find(address_of(address));
  const auto [writer, geometry] = last_write(buffer, address_of(address) - buffer.address);
  return writer.wrote == 1 ? describe(writer, geometry.grid, geometry.block) : "";
}

Tensor Simulator::writers_of(const std::byte* output) {
  const Buffer& buffer = *memory_.find(address_of(output));
  Tensor writers({DType::Int64, buffer.spec.shape});
  auto* each = writers.data<std::int64_t>();
  for (std::size_t offset = 0; offset < buffer.bytes; offset += size_of(buffer.spec.dtype))
    *each++ = std::bit_cast<std::int64_t>(last_write(buffer, offset).first);
  return writers;
}

Launch Simulator::load(const Compilation& compilation) {
  cubin_ = compilation.image;
  const auto program =
      std::make_shared<Program>(link(ptx::parse(compilation.ptx), compilation.entry, memory_));
  for (Buffer& variable : program->variables) {
    if (compilation.shared_shapes.contains(variable.name))
      variable.declared_shape = compilation.shared_shapes.at(variable.name);
  }
  // A submission could keep its answer there, and hand it back while it is timed.
  for (const auto& variable : program->globals)
    variable->read_only = variable->read_only || compilation.stateless;
  return [this, program](const LaunchCall& call) { launch(program, call); };
}

void Simulator::launch(const std::shared_ptr<const Program>& program, const LaunchCall& call) {
  if (halted_) return;
  if (program->most_threads > 0 && volume(call.block) > program->most_threads)
    throw std::runtime_error(fmt::format("its __launch_bounds__ allow {} threads, and the block has {}",
                                         program->most_threads, volume(call.block)));
  if (next_block_ + volume(call.grid) > most_blocks)
    throw Unsupported("the grid has too many blocks for the simulator");
  if (program->parameters.size() != call.sizes.size())
    throw std::runtime_error("the kernel does not take the lab's arguments");
  for (std::size_t i = 0; i < call.sizes.size(); ++i) {
    std::vector<std::byte>& parameter = program->parameters[i]->data;
    std::copy_n(static_cast<const std::byte*>(call.arguments[i]), std::min(parameter.size(), call.sizes[i]),
                parameter.begin());
  }
  // To standard output, where a card's goes too.
  const auto print = [this](const std::string& text) {
    printed_ += text.size();
    if (printed_ <= most_printed_bytes) std::fwrite(text.data(), 1, text.size(), stdout);
  };
  const Launched& now = launched_.emplace_back(Launched{next_block_, {call.grid, call.block}, program});
  next_block_ += static_cast<std::uint32_t>(volume(call.grid));
  halted_ = !run_grid(*program, {now.geometry, call.shared_bytes, now.first_block, budget_, memory_,
                                 findings_, *pacer_, print});
}

}  // namespace gpulab::sim

gpulab::Provider gpulab::simulator_provider() {
  return {DeviceKind::Simulator, [](Environment& /*environment*/) {},
          [](const Environment& /*environment*/, DeviceId /*device*/) -> std::unique_ptr<Backend> {
            return std::make_unique<sim::Simulator>();
          },
          nullptr, nullptr};
}
