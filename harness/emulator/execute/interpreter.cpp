// Runs one warp. Lanes that part at a branch become groups, and the group that is furthest behind
// in the code runs first, so that groups meet again where their paths do. A group that spins on
// memory steps aside, which lets the lane that holds a lock reach the code that frees it.

#include "harness/emulator/execute/interpreter.hpp"

#include <algorithm>

#include "harness/emulator/costs.hpp"
#include "harness/emulator/execute/block.hpp"
#include "harness/emulator/execute/wording.hpp"

namespace warpjudge::emulator {
namespace {

constexpr std::uint32_t no_pc = ~0U;
constexpr std::uint32_t idle_turns_of_a_slice = 16;

void park(Warp& warp, const Group& parked) {
  if (parked.lanes == 0) return;
  for (Group& group : warp.groups) {
    if (group.pc == parked.pc && group.wait == parked.wait) {
      group.lanes |= parked.lanes;
      return;
    }
  }
  warp.groups.push_back(parked);
}

class Turn {
 public:
  explicit Turn(Warp& warp)
      : warp_(warp),
        block_(*warp.block),
        code_(block_.grid.program.code.data()),
        end_(block_.record.work + work_per_turn) {}

  bool run() {
    while (!is_over_ && (choose() || (release_converged() && choose()))) run_group();
    bool can_go_on = is_over_;
    for (Group& group : warp_.groups) {
      if (group.wait != Wait::turn) continue;
      group.wait = Wait::none;
      can_go_on = true;
    }
    return can_go_on;
  }

 private:
  /// Takes out all runnable lanes at the lowest instruction.
  bool choose() {
    std::vector<Group>& groups = warp_.groups;
    block_.record.work += groups.size() * cost::group;
    pc_ = next_pc_ = no_pc;
    for (const Group& group : groups) {
      if (group.wait == Wait::none) pc_ = std::min(pc_, group.pc);
    }
    lanes_ = 0;
    for (std::size_t i = groups.size(); i-- > 0;) {
      if (groups[i].wait != Wait::none) continue;
      if (groups[i].pc != pc_) {
        next_pc_ = std::min(next_pc_, groups[i].pc);
        continue;
      }
      lanes_ |= groups[i].lanes;
      groups[i] = groups.back();
      groups.pop_back();
    }
    return lanes_ != 0;
  }

  Mask guard_of(const Instruction& instruction) const {
    return warp_.predicate(instruction.guard) ^ instruction.guard_flip;
  }

  void run_group() {
    Warp& warp = warp_;
    const Mask lanes = lanes_;
    const std::byte* const registers = warp.registers;
    for (bool goes_on = true; goes_on;) {
      const Instruction* const first = code_ + pc_;
      const Instruction* at = first;
      for (;; ++at) {
        for (; at->control == Control::none; ++at) {
          const Mask guard = *reinterpret_cast<const Mask*>(registers + at->guard) ^ at->guard_flip;
          if ((lanes & guard) != 0) at->run(*at, warp, lanes & guard);
        }
        if (at->control != Control::pause) break;
        if (!block_.makes_way()) continue;
        is_over_ = true;
        block_.record.work += cost::warp_start + cost::block_start;
        return resume_at(warp, at + 1 - code_, lanes);
      }
      pc_ = at - code_;
      block_.record.work += at->cost;
      const Mask chosen = lanes & guard_of(*at);
      if (block_.reports_flow) report(first, *at, chosen);
      if (chosen == 0) {
        goes_on = go_to(pc_ + 1);
      } else {
        goes_on = control(*at, chosen);
      }
    }
  }

  void report(const Instruction* first, const Instruction& last, Mask chosen) const {
    block_.observer->executed(warp_, {first, &last + 1}, lanes_);
    if (last.control == Control::branch && last.guard != always_slot) {
      block_.observer->branch(warp_, last, lanes_, chosen);
    }
  }

  /// Each of these returns whether the same lanes go on running.
  bool go_to(std::uint32_t pc) {
    pc_ = pc;
    if (pc < next_pc_) return true;
    resume_at(warp_, pc, lanes_);
    return false;
  }

  bool control(const Instruction& instruction, Mask chosen) {
    const bool is_whole = chosen == lanes_;
    if (!is_whole) resume_at(warp_, pc_ + 1, lanes_ & ~chosen);
    switch (instruction.control) {
      case Control::branch:
        if (instruction.target <= pc_ && must_step_aside(instruction, chosen)) return false;
        if (is_whole) return go_to(instruction.target);
        resume_at(warp_, instruction.target, chosen);
        return false;
      case Control::converge:
        if (block_.observer != nullptr) block_.observer->approach(warp_, instruction, chosen);
        if (chosen == warp_.alive) {
          announce_convergence(chosen,
                               warp_.at<Mask>(instruction.operands[Instruction::members_operand]));
          instruction.run(instruction, warp_, chosen);
          return go_to(pc_ + 1);
        }
        park(warp_, {pc_, chosen, Wait::lanes});
        release_converged();
        return false;
      case Control::barrier: park(warp_, {pc_, chosen, Wait::barrier}); return false;
      case Control::exit: warp_.alive &= ~chosen; return false;
      case Control::ret: return_from_call(warp_, chosen); return false;
      case Control::call: call(instruction, warp_, chosen); break;
      default: branch_by_index(instruction, chosen);
    }
    block_.last_loop = {&instruction, warp_.thread(first_lane(chosen))};
    is_over_ = block_.record.work >= end_;
    return false;
  }

  void branch_by_index(const Instruction& instruction, Mask chosen) {
    const std::vector<std::uint32_t>& targets = block_.grid.program.lists[instruction.target];
    for (const unsigned lane : each(chosen)) {
      const std::uint32_t index = warp_.at<std::uint32_t>(instruction.operands[0])[lane];
      if (index >= targets.size()) {
        throw Fault{finding_at(warp_, lane, instruction, Verdict::runtime_error,
                               FindingKind::bad_jump,
                               "jumps through an entry that its branch table does not have")};
      }
      resume_at(warp_, targets[index], bit(lane));
      block_.record.work += cost::group;
    }
  }

  /// At the end of a loop's body. If true, the lanes have been parked at its top.
  bool must_step_aside(const Instruction& branch, Mask chosen) {
    block_.last_loop = {&branch, warp_.thread(first_lane(chosen))};
    bool spins = false;
    if (warp_.polled != 0) {
      has_polled_ = true;
      spins = warp_.polled == warp_.polled_before;
      warp_.polled_before = std::exchange(warp_.polled, 0);
    }
    is_over_ = block_.record.work >= end_;
    if (!spins && !is_over_) return false;
    // A wait whose reads differ from turn to turn is known only by how long it lasts.
    if (has_polled_) block_.idle_turns += spins ? 1 : idle_turns_of_a_slice;
    park(warp_, {branch.target, chosen, has_polled_ ? Wait::turn : Wait::none});
    if (is_over_ && has_polled_) {
      is_over_ = false;
      has_polled_ = false;
      end_ = block_.record.work + work_per_turn;
    }
    return true;
  }

  void announce_convergence(Mask lanes, const Lanes<Mask>& members) {
    warp_.converged = lanes;
    if (block_.observer != nullptr) block_.observer->converge(warp_, members);
  }

  /// Of the lanes that wait within the warp, those whose partners all wait with the same mask.
  Mask ready_lanes(Lanes<Mask>& members) const {
    Mask waiting = 0;
    for (const Group& group : warp_.groups) {
      if (group.wait != Wait::lanes) continue;
      waiting |= group.lanes;
      blend(members, warp_.at<Mask>(code_[group.pc].operands[Instruction::members_operand]),
            group.lanes);
    }
    Mask ready = 0;
    while (waiting != 0) {
      const Mask named = members[first_lane(waiting)];
      const Mask alike = lanes_naming(members, named) & waiting;
      if ((named & warp_.alive & ~alike) == 0) ready |= alike;
      waiting &= ~alike;
      block_.record.work += cost::barrier;
    }
    return ready;
  }

  bool release_converged() {
    std::vector<Group>& groups = warp_.groups;
    if (std::ranges::find(groups, Wait::lanes, &Group::wait) == groups.end()) return false;
    Lanes<Mask> members{};
    const Mask ready = ready_lanes(members);
    if (ready == 0) return false;
    announce_convergence(ready, members);
    for (std::size_t i = 0, count = groups.size(); i < count; ++i) {
      const Group met{groups[i].pc, groups[i].lanes & ready};
      if (met.lanes == 0) continue;
      code_[met.pc].run(code_[met.pc], warp_, met.lanes);
      groups[i].lanes &= ~ready;
      groups.push_back({met.pc + 1, met.lanes});
    }
    std::erase_if(groups, [](const Group& group) { return group.lanes == 0; });
    return true;
  }

  Warp& warp_;
  Block& block_;
  const Instruction* code_;
  std::uint64_t end_;
  std::uint32_t pc_ = 0;
  Mask lanes_ = 0;
  /// The lowest instruction at which other lanes could run.
  std::uint32_t next_pc_ = no_pc;
  bool has_polled_ = false;
  bool is_over_ = false;
};

}  // namespace

void resume_at(Warp& warp, std::uint32_t pc, Mask lanes) { park(warp, {pc, lanes}); }

bool run_turn(Warp& warp) { return Turn(warp).run(); }

}  // namespace warpjudge::emulator
