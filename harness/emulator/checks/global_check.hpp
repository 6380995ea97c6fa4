#pragma once

#include "harness/emulator/checks/conflict.hpp"

namespace warpjudge::emulator {

/// Finds races on, and reads of unwritten, global memory.
class GlobalCheck {
 public:
  GlobalCheck(Shadow& shadow, Reporter& reporter) : shadow_(shadow), reporter_(reporter) {}

  void begin_block(const Block& block);
  void access(const Access& access);

  /// Makes the block's reads so far known to other blocks.
  void publish_reads(const Block& block);
  /// The same for its writes, from its next write on: only that can tell another block of them.
  void fence(const Block& block);
  void acquire(std::uint32_t warp) { has_acquired_ |= bit(warp); }
  bool has_acquired(std::uint32_t warp) const { return (has_acquired_ & bit(warp)) != 0; }
  /// What the warps that arrive at a barrier have acquired, those that leave it have too.
  void hand_on(const BarrierEvent& event);

  Timeline timeline;

 private:
  void check_stripe(const Access& access, BufferShadow& buffer, std::uint64_t index, Mask lanes,
                    const WordCheck* check);
  void track_written(const Access& access, Stripe& stripe, Mask lanes);
  void track_gaps(const Access& access, Stripe& stripe, Gaps& gaps, Mask lanes);

  Shadow& shadow_;
  Reporter& reporter_;
  bool is_watched_ = false;
  /// What the last fence covers, until a write publishes it; else 0.
  std::uint16_t fenced_ = 0;
  /// One bit for each warp.
  Mask has_acquired_ = 0;
};

}  // namespace warpjudge::emulator
