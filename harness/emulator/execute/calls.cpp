// Each lane has its own call stack, so lanes inside one function run together however they came.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "harness/emulator/costs.hpp"
#include "harness/emulator/execute/block.hpp"
#include "harness/emulator/execute/interpreter.hpp"
#include "harness/emulator/execute/wording.hpp"
#include "harness/emulator/loaded_module.hpp"

namespace warpjudge::emulator {
namespace {

/// Beyond the first frame. Frames here are larger than a compiler's, so both are generous.
constexpr std::uint64_t device_stack_bytes = 128 << 10;
constexpr std::uint64_t host_stack_bytes = 32 << 20;

/// One lane's view of its stack.
class Caller {
 public:
  Caller(Warp& warp, unsigned lane)
      : warp_(warp),
        lane_(lane),
        grid_(warp.block->grid),
        calls_(warp.call_stacks[lane]),
        frame_address_(warp.at<std::uint64_t>(frame_slot)[lane]) {}

  /// Returns where the lane goes.
  std::uint32_t call(const Instruction& instruction) {
    const Code& program = grid_.program;
    const CallSite& site = program.calls[instruction.target];
    const std::uint32_t pc = &instruction - program.code.data();
    const std::uint32_t index =
        site.routine == CallSite::indirect ? pointed_to(instruction) : site.routine;
    const Routine& callee = program.routines[index];
    if (!callee.source->is_defined) {
      call_external(*callee.source, instruction, warp_, lane_, stack() + base());
      return pc + 1;
    }

    const Frame frame{pc, index, base(), warp_.stack_top[lane_]};
    const std::uint64_t new_base = round_up(frame.caller_top, callee.frame_alignment);
    reserve(instruction, new_base + callee.frame_bytes);
    std::fill(stack() + frame.caller_top, stack() + new_base + callee.frame_bytes, std::byte{});
    mark_locals_unwritten(warp_, lane_, callee, new_base);
    copy_fields(stack() + new_base, callee.parameters, stack() + frame.caller_base, site.arguments);
    if (calls_.activations[index]++ > 0 || &callee == &program.root()) save_registers(callee);
    calls_.frames.push_back(frame);
    enter(new_base, new_base + callee.frame_bytes);
    warp_.block->record.work +=
        cost::call + (new_base + callee.frame_bytes - frame.caller_top) / cost::warm_bytes_per_unit;
    return callee.entry;
  }

  std::uint32_t give_back() {
    const Code& program = grid_.program;
    const Frame frame = calls_.frames.back();
    calls_.frames.pop_back();
    const Routine& callee = program.routines[frame.routine];
    const CallSite& site = program.calls[program.code[frame.call].target];
    copy_fields(stack() + frame.caller_base, site.results, stack() + base(), callee.results);
    if (--calls_.activations[frame.routine] > 0 || &callee == &program.root())
      restore_registers(callee);
    enter(frame.caller_base, frame.caller_top);
    return frame.call + 1;
  }

 private:
  std::byte* stack() const { return warp_.stack.data() + std::size_t{lane_} * warp_.stack_stride; }
  std::uint32_t base() const { return frame_address_ - grid_.local.address; }

  void enter(std::uint32_t base, std::uint32_t top) {
    frame_address_ = grid_.local.address + base;
    warp_.stack_top[lane_] = top;
  }

  std::uint32_t pointed_to(const Instruction& instruction) const {
    const std::vector<std::uint32_t>& routines = grid_.program.routine_of_function;
    const Address address = warp_.at<std::uint64_t>(instruction.operands[0])[lane_];
    const std::uint64_t function = function_number(grid_.memory, address);
    if (function < routines.size() && routines[function] != CallSite::indirect)
      return routines[function];
    throw Fault{finding_at(
        warp_, lane_, instruction, Verdict::runtime_error, FindingKind::bad_function_pointer,
        fmt::format("calls address {:#x}, which is not a function that it can call", address))};
  }

  void copy_fields(std::byte* to, const std::vector<Field>& to_fields, const std::byte* from,
                   const std::vector<Field>& from_fields) const {
    const std::size_t count = std::min(to_fields.size(), from_fields.size());
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t bytes = std::min(to_fields[i].bytes, from_fields[i].bytes);
      std::copy_n(from + from_fields[i].offset, bytes, to + to_fields[i].offset);
    }
    warp_.block->record.work += count / 2;
  }

  void reserve(const Instruction& instruction, std::uint64_t top) {
    const std::uint64_t limit = grid_.program.root().frame_bytes +
                                (grid_.host != nullptr ? host_stack_bytes : device_stack_bytes);
    if (top + calls_.frames.size() * sizeof(Frame) + calls_.saved.size() * 8 > limit) {
      Finding finding =
          finding_at(warp_, lane_, instruction, Verdict::runtime_error, FindingKind::stack_overflow,
                     fmt::format("runs out of stack, {} calls deep", calls_.frames.size() + 1));
      throw Fault{std::move(finding)};
    }
    if (top <= warp_.stack_stride) return;
    const std::uint64_t stride = round_up(std::min(2 * top, limit), 32);
    widen(warp_.stack, stride);
    if (grid_.is_checked) widen(warp_.stack_unwritten, stride);
    warp_.stack_stride = stride;
  }

  template <typename Byte>
  void widen(std::vector<Byte>& stacks, std::uint64_t stride) const {
    std::vector<Byte> larger(stride * warp_.call_stacks.size());
    for (const unsigned lane : each(warp_.present)) {
      std::copy_n(stacks.data() + std::size_t{lane} * warp_.stack_stride, warp_.stack_top[lane],
                  larger.data() + lane * stride);
    }
    stacks = std::move(larger);
  }

  void save_registers(const Routine& routine) {
    for (const auto [slot, width] : routine.registers) {
      switch (width) {
        case Width::predicate: calls_.saved.push_back(warp_.predicate(slot)); break;
        case Width::narrow: calls_.saved.push_back(warp_.at<std::uint32_t>(slot)[lane_]); break;
        case Width::wide: calls_.saved.push_back(warp_.at<std::uint64_t>(slot)[lane_]); break;
      }
    }
    warp_.block->record.work += routine.registers.size() / 3;
  }

  void restore_registers(const Routine& routine) {
    const std::size_t start = calls_.saved.size() - routine.registers.size();
    const std::uint64_t* value = calls_.saved.data() + start;
    for (const auto [slot, width] : routine.registers) {
      switch (width) {
        case Width::predicate: blend(warp_.predicate(slot), *value, bit(lane_)); break;
        case Width::narrow: warp_.at<std::uint32_t>(slot)[lane_] = *value; break;
        case Width::wide: warp_.at<std::uint64_t>(slot)[lane_] = *value; break;
      }
      ++value;
    }
    calls_.saved.resize(start);
  }

  Warp& warp_;
  unsigned lane_;
  const Grid& grid_;
  CallStack& calls_;
  std::uint64_t& frame_address_;
};

}  // namespace

void mark_locals_unwritten(Warp& warp, unsigned lane, const Routine& routine, std::uint64_t base) {
  if (warp.stack_unwritten.empty()) return;
  std::uint8_t* const frame =
      warp.stack_unwritten.data() + std::size_t{lane} * warp.stack_stride + base;
  std::fill(frame, frame + routine.locals_start, 0);
  std::fill(frame + routine.locals_start, frame + routine.frame_bytes, 1);
}

void call(const Instruction& instruction, Warp& warp, Mask lanes) {
  for (const unsigned lane : each(lanes))
    resume_at(warp, Caller(warp, lane).call(instruction), bit(lane));
}

void return_from_call(Warp& warp, Mask lanes) {
  if (warp.call_stacks.empty()) {
    warp.alive &= ~lanes;
    return;
  }
  for (const unsigned lane : each(lanes)) {
    if (warp.call_stacks[lane].frames.empty()) {
      warp.alive &= ~bit(lane);
    } else {
      resume_at(warp, Caller(warp, lane).give_back(), bit(lane));
    }
  }
}

}  // namespace warpjudge::emulator
