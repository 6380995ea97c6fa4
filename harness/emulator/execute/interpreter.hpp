#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/emulator/execute/warp.hpp"

namespace warpjudge::emulator {

/// After this much work a warp's turn ends at its next loop or call.
constexpr std::uint64_t work_per_turn = 100'000;

/// Runs a warp until its turn ends. False if all its lanes have exited or wait at barriers.
bool run_turn(Warp& warp);

/// Makes lanes runnable at an instruction, together with any that already are.
void resume_at(Warp& warp, std::uint32_t pc, Mask lanes);

/// For a frame that has just been made, at `base` in the lane's stack.
void mark_locals_unwritten(Warp& warp, unsigned lane, const Routine& routine, std::uint64_t base);

/// Each of these leaves the lanes runnable where they go next.
void call(const Instruction& instruction, Warp& warp, Mask lanes);
/// Lanes that return from the kernel or launcher itself exit.
void return_from_call(Warp& warp, Mask lanes);

/// The most that a device keeps of what its kernels print between two calls of take_output.
constexpr std::size_t max_output_bytes = 16 << 20;

/// One lane's call of a function that the module only declares: printf, assert, or whatever host
/// code's environment provides. `frame` holds the call site's arguments and results.
void call_external(const ptx::Function& function, const Instruction& instruction, Warp& warp,
                   unsigned lane, std::byte* frame);

}  // namespace warpjudge::emulator
