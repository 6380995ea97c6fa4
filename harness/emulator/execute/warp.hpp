#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "harness/emulator/code.hpp"

namespace warpjudge::emulator {

class Block;

enum class Wait : std::uint8_t {
  none,
  /// It spins on memory, and lets the warp's other lanes go first.
  turn,
  /// It stands at a Control::converge or a Control::barrier.
  lanes,
  barrier,
};

/// Lanes of a warp that are at the same instruction.
struct Group {
  std::uint32_t pc = 0;
  Mask lanes = 0;
  Wait wait = Wait::none;
};

struct Frame {
  /// The call instruction.
  std::uint32_t call = 0;
  std::uint32_t routine = 0;
  std::uint32_t caller_base = 0;
  std::uint32_t caller_top = 0;
};

struct CallStack {
  std::vector<Frame> frames;
  /// The registers of routines that were called again before they returned.
  std::vector<std::uint64_t> saved;
  /// For each routine, how many frames it has.
  std::vector<std::uint32_t> activations;
};

/// A cp.async that has read its source and not yet written.
struct PendingCopy {
  const Instruction* store = nullptr;
  Mask lanes = 0;
  Lanes<std::uint32_t> group;
  Lanes<std::uint64_t> addresses;
  /// The lanes that read all their bytes from memory that can change, and from where.
  Mask exposed = 0;
  Lanes<std::uint64_t> sources;
  std::array<std::byte, warp_size * 16> values;
  /// The mbarrier objects that wait for it, by their shared addresses, and for which lanes.
  std::vector<std::pair<std::uint32_t, Mask>> barriers;
};

/// A cp.async.bulk whose bytes have been read but not yet written.
struct BulkCopy {
  std::uint32_t thread = 0;
  const Instruction* load = nullptr;
  /// Null until it has started.
  const Instruction* store = nullptr;
  Address from = 0;
  Address to = 0;
  /// What waits for it: the mbarrier at a shared address, or else the thread's group.
  std::optional<std::uint32_t> barrier;
  std::uint32_t group = 0;
  std::vector<std::byte> values;
  void (*land)(Block& block, BulkCopy& copy) = nullptr;
};

struct Warp {
  std::byte* registers = nullptr;
  Block* block = nullptr;
  /// Within the block.
  std::uint32_t index = 0;
  /// The lanes that have a thread, and those whose thread has not exited.
  Mask present = 0;
  Mask alive = 0;
  /// While a Control::converge runs: all the lanes that met, here or at another such instruction.
  Mask converged = 0;
  /// Every live lane is in one, except while it runs.
  std::vector<Group> groups;

  /// A digest of the strong reads in this turn of a loop, and in the turn before. If they are the
  /// same, the lanes are waiting for another thread.
  std::uint64_t polled = 0;
  std::uint64_t polled_before = 0;
  /// Digests of a few of its latest strong reads of global memory.
  std::array<std::uint64_t, 8> recent_reads{};
  /// Its latest strong store, and the value.
  std::pair<const Instruction*, std::uint64_t> last_store;

  /// Local memory: `stack_stride` bytes for each lane, of which `stack_top` are in use.
  std::vector<std::byte> stack;
  /// 1 for each byte of a local variable that is unwritten. Empty unless Grid::is_checked.
  std::vector<std::uint8_t> stack_unwritten;
  std::uint32_t stack_stride = 0;
  Lanes<std::uint32_t> stack_top{};
  /// One for each lane, if the program makes calls.
  std::vector<CallStack> call_stacks;

  std::vector<PendingCopy> copies;
  Lanes<std::uint32_t> committed_copy_groups{};
  Lanes<std::uint32_t> committed_bulk_groups{};

  /// `Word` is std::uint32_t or std::uint64_t.
  template <typename Word>
  Lanes<Word>& at(Slot slot) const {
    return *reinterpret_cast<Lanes<Word>*>(registers + slot);
  }
  Mask& predicate(Slot slot) const { return *reinterpret_cast<Mask*>(registers + slot); }

  /// The lane's thread, numbered within the block.
  std::uint32_t thread(unsigned lane) const { return index * warp_size + lane; }
};

}  // namespace warpjudge::emulator
