#include "compute/backends/sim/scheduler.hpp"

#include <fmt/format.h>
#include <utility>

#include "compute/backends/sim/collectives.hpp"
#include "compute/backends/sim/printing.hpp"
#include "compute/core/text.hpp"

namespace gpulab::sim {
namespace {

// A path gives way after this many instructions, since it may be spinning on a lock. A read that could be
// such a spin counts for more, so that ordinary loops are seldom cut short.
constexpr int turn_length = 1 << 14;
constexpr int cost_of_polling = 1 << 8;

struct Halted : std::exception {};

class Scheduler {
 public:
  Scheduler(const Program& program, const LaunchContext& context)
      : program_(program), context_(context), warps_((threads_ + warp_size - 1) / warp_size) {
    for (int index = 0; Warp& warp : warps_) {
      warp.index = index++;
      warp.registers.resize(program.registers);
      for (const auto& [bits, place] : program.constants) warp.registers[place].fill(bits);
    }
    for (int thread = 0; thread < threads_; ++thread) places_.push_back(place_in(geometry_.block, thread));
  }

  void run_block(std::int64_t index) {
    begin_block(index);
    for (;;) {
      context_.pacer.advance(static_cast<double>(index) / static_cast<double>(volume(geometry_.grid)));
      bool unfinished = false;
      for (Warp& warp : warps_) unfinished = take_turn(warp) || unfinished;
      if (unfinished) continue;
      if (std::ranges::all_of(warps_, [](const Warp& warp) { return warp.live == 0; })) return;
      pass_barrier();
    }
  }

 private:
  using Action = Instruction::Action;
  using State = Path::State;
  using Kind = KernelFault::Kind;

  void begin_block(std::int64_t index) {
    block_ = index;
    executed_ = 0;
    ordering_.begin_block();
    unit_.begin_block();
    Position position{
        {}, place_in(geometry_.grid, index), geometry_.block, geometry_.grid, 0, 0, context_.shared_bytes};
    for (Warp& warp : warps_) {
      warp.live = all_lanes >> static_cast<unsigned>(std::max(0, warp.thread(warp_size) - threads_));
      warp.paths = {{0, warp.live}};
      warp.busy = 0;
      warp.laps.clear();
      warp.undefined.clear();
      position.warp = warp.index;
      for_lanes(warp.live, [&](int lane) {
        position.thread = places_[warp.thread(lane)];
        position.lane = lane;
        for (const SpecialRegister& special : program_.specials)
          warp.registers[special.index][lane] = special.value(position, special.axis);
      });
    }
  }

  std::string who(const Warp& warp, LaneMask lanes) const {
    return fmt::format("{} of {}", geometry_.thread_text(warp.thread(std::countr_zero(lanes))),
                       geometry_.block_text(block_));
  }

  [[noreturn]] void halt(Kind kind, int line, const std::string& text) const {
    context_.findings.add(kind, line, text);
    throw Halted();
  }

  /// Until each of its paths has ended, waits or has yielded. Returns whether any has yielded.
  bool take_turn(Warp& warp) {
    const auto rank_of = [&](const Path& path) {
      return path.state == State::Ready ? program_.code[path.at].rank : std::numeric_limits<int>::max();
    };
    int credit = turn_length;
    while (!warp.paths.empty()) {
      Path path = *std::ranges::min_element(warp.paths, {}, rank_of);
      if (path.state != State::Ready) {
        if (complete_collectives(warp, program_.code, ordering_)) continue;
        break;
      }
      std::erase_if(warp.paths, [&](const Path& other) {
        const bool joins = other.at == path.at && other.state <= State::Yielded;
        if (joins) path.lanes |= other.lanes;
        return joins;
      });
      int limit = std::numeric_limits<int>::max();
      for (const Path& other : warp.paths) limit = std::min(limit, rank_of(other));
      follow(warp, path, limit, credit);
    }
    bool yielded = false;
    for (Path& path : warp.paths) {
      if (path.state != State::Yielded) continue;
      path.state = State::Ready;
      yielded = true;
    }
    return yielded;
  }

  /// Runs the path until it parts, waits or reaches the rank `limit`, and puts what is left of it back.
  void follow(Warp& warp, Path path, int limit, int& credit) {
    const int width = std::popcount(path.lanes);
    std::int64_t count = 0;
    bool inexact = false;
    for (bool going = true; going;) {
      const Instruction& i = program_.code[path.at];
      if (i.rank >= limit || credit <= 0) break;
      ++count;
      credit -= i.strength == Strength::Plain || i.action == Action::Store ||
                        (i.action == Action::Atomic && i.atomic == AtomicOperation::Add)
                    ? 1
                    : cost_of_polling;
      LaneMask lanes = path.lanes;
      if (i.guard >= 0) {
        unit_.require_defined(warp, i.guard, lanes, i.line, "branches on it");
        lanes &= lanes_where(warp.registers[i.guard]) ^ (i.guard_negated ? all_lanes : 0);
      }
      if (lanes == 0 || i.action < Action::Branch) {
        if (lanes != 0) execute(warp, path.at, lanes);
        inexact = inexact || i.inexact;
        ++path.at;
        continue;
      }
      if (i.action == Action::Branch && program_.code[i.target].rank <= i.rank)
        warp.count_lap(i.rank, program_.code[i.target].rank, lanes);
      going = lanes == path.lanes && i.action == Action::Branch;
      if (lanes != path.lanes) warp.paths.push_back({path.at + 1, path.lanes & ~lanes});
      path = {i.action == Action::Branch ? i.target : path.at, lanes,
              i.action == Action::Barrier      ? State::AtBarrier
              : i.action == Action::Collective ? State::AtCollective
                                               : State::Ready};
      if (i.action == Action::Exit) warp.live &= ~std::exchange(path.lanes, 0);
    }
    context_.findings.count_instructions(count * width, inexact);
    executed_ += count;
    if (path.lanes == 0) return;
    if (credit <= 0 && path.state == State::Ready) {
      credit = turn_length;
      path.state = State::Yielded;
      context_.pacer.throw_if_stopped();
    }
    if (executed_ > context_.budget) {
      halt(Kind::EndlessLoop, program_.code[path.at].line,
           fmt::format("{} is still in a loop here after its block has run {} instructions. Check that the "
                       "loop can end, "
                       "and that it waits for no later block",
                       who(warp, path.lanes), format_count(context_.budget)));
    }
    warp.paths.push_back(path);
    if (path.state == State::AtCollective) complete_collectives(warp, program_.code, ordering_);
  }

  void execute(Warp& warp, int at, LaneMask lanes) {
    const Instruction& i = program_.code[at];
    if (i.action == Action::Compute) {
      if (!warp.undefined.empty()) pass_on_undefined(warp, i, lanes);
      i.compute(i, warp.registers.data(), lanes);
    } else if (i.action <= Action::Atomic) {
      unit_.access(warp, at, lanes);
    } else if (i.action == Action::Fence) {
      ordering_.release();
    } else if (i.action == Action::Clock) {
      for_lanes(lanes, [&](int lane) { warp.registers[i.out[0]][lane] = clock_; });
      clock_ += 100;
    } else {
      for_lanes(lanes, [&](int lane) { print_or_trap(warp, i, lane); });
    }
  }

  static void pass_on_undefined(Warp& warp, const Instruction& i, LaneMask lanes) {
    const LaneMask first = i.selects ? lanes_where(warp.registers[i.in[2]]) : 0;
    Undefined result;
    for (int k = 0; k < i.ins; ++k) {
      const Undefined& operand = warp.undefined[i.in[k]];
      const LaneMask used = operand.lanes & lanes &
                            (!i.selects || k == 2 ? all_lanes
                             : k == 0             ? first
                                                  : ~first);
      if (used != 0) result = {result.lanes | used, operand.origin};
    }
    for (int k = 0; k < i.outs; ++k) warp.set_undefined(i.out[k], lanes, result);
  }

  void print_or_trap(const Warp& warp, const Instruction& i, int lane) {
    const Peek peek = [&](std::uint64_t address, unsigned bytes) {
      return unit_.peek(address, bytes, warp.thread(lane));
    };
    const auto parameter = [&](int k) {
      return peek(window_of(Space::Local) + warp.registers[i.in[k]][lane], 8);
    };
    const std::string text = string_at(peek, parameter(0));
    if (i.action == Action::Trap)
      halt(Kind::Trap, i.line,
           who(warp, lane_bit(lane)) +
               (text.empty() ? " traps" : fmt::format(" fails the assertion '{}'", text)));
    executed_ += std::ssize(text);  // Or a flood of output would take minutes to use up the budget.
    context_.print(formatted(peek, text, parameter(1)));
  }

  /// All threads have ended or wait.
  void pass_barrier() {
    const Instruction* barrier = nullptr;
    int arrived = 0;
    int votes = 0;
    for (const Warp& warp : warps_) {
      for (const Path& path : warp.paths) {
        const Instruction& i = program_.code[path.at];
        if (path.state == State::AtCollective) {
          halt(Kind::Barrier, i.line,
               who(warp, path.lanes) +
                   " waits here for lanes of its warp that never come. All the lanes "
                   "of the mask must make the same call");
        }
        if (barrier == nullptr) barrier = &i;
        if (&i != barrier && i.aligned && context_.findings.is_new(Kind::Barrier, i.line)) {
          context_.findings.add(Kind::Barrier, i.line,
                                fmt::format("{} waits at this barrier, while other threads wait at another "
                                            "on line {}. All of a block's threads "
                                            "must reach the same __syncthreads()",
                                            who(warp, path.lanes), barrier->line));
        }
        arrived += std::popcount(path.lanes);
        votes += std::popcount(path.lanes & lanes_where(warp.registers[i.in[1]]));
      }
    }
    // A loop need not have a barrier in every turn, if all threads leave it out alike.
    const bool in_every_turn = barrier != nullptr && std::ranges::none_of(warps_, [&](const Warp& warp) {
                                 return (warp.lapped(barrier->rank) & warp.live) != 0;
                               });
    for (Warp& warp : warps_) {
      // A thread that returns early is not waited for, on any card. One that goes on working or looping has
      // gone around.
      const LaneMask absent =
          (std::exchange(warp.busy, 0) | (in_every_turn ? warp.lapped(barrier->rank) : 0)) & ~warp.live;
      warp.laps.clear();
      if (absent != 0 && barrier != nullptr && context_.findings.is_new(Kind::Barrier, barrier->line)) {
        context_.findings.add(
            Kind::Barrier, barrier->line,
            who(warp, absent) +
                " never reaches this barrier, at which others wait. Move __syncthreads() out of the "
                "branch or the loop that only some threads take");
      }
      for (Path& path : warp.paths) {
        const Instruction& i = program_.code[path.at++];
        const int result =
            i.collective == Collective::Count
                ? votes
                : static_cast<int>(i.collective == Collective::All ? votes == arrived : votes > 0);
        for_lanes(path.lanes, [&](int lane) { warp.registers[i.out[0]][lane] = result; });
        path.state = State::Ready;
      }
    }
    ordering_.barrier();
  }

  const Program& program_;
  const LaunchContext& context_;
  const Geometry& geometry_ = context_.geometry;
  int threads_ = static_cast<int>(volume(geometry_.block));
  std::vector<Warp> warps_;
  std::vector<Dimensions> places_;
  Ordering ordering_{context_.first_block, static_cast<int>(warps_.size())};
  LoadStoreUnit unit_{program_,        geometry_, context_.shared_bytes,
                      context_.memory, ordering_, context_.findings};
  std::int64_t block_ = 0;
  std::int64_t executed_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace

bool run_grid(const Program& program, const LaunchContext& context) try {
  Scheduler scheduler(program, context);
  for (std::int64_t block = 0; block < volume(context.geometry.grid); ++block) scheduler.run_block(block);
  return true;
} catch (const Halted&) {
  return false;
}

}  // namespace gpulab::sim
