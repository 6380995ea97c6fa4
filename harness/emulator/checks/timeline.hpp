#pragma once

#include <algorithm>

#include "harness/emulator/checks/record.hpp"

namespace warpjudge::emulator {

/// What one warp knows, at one moment, to have happened before.
struct View {
  /// Earlier epochs belong to earlier launches, and those from `start` up to `end` to this block.
  Epoch launch = 0;
  Epoch start = 0;
  Epoch end = 0;
  /// The block's accesses before this are ordered; and the warp's own before `synced`.
  Epoch known = 0;
  Epoch synced = 0;

  bool is_own_block(Record record) const { return record.epoch() - start < end - start; }

  bool precedes(Record earlier, std::uint32_t thread) const {
    const Epoch epoch = earlier.epoch();
    if (epoch < launch || epoch - start < known - start) return true;
    if (!is_own_block(earlier) || earlier.thread() / warp_size != thread / warp_size) return false;
    return earlier.thread() == thread || epoch < synced;
  }
};

/// The order of one block's accesses to one space. It errs only towards order: a release publishes
/// all that the block has done so far, and an acquire at any address takes in all that is
/// published.
class Timeline {
 public:
  /// The block may use the epochs from `start` up to `end`.
  void begin(Epoch launch, Epoch start, Epoch end) {
    launch_ = launch;
    start_ = now_ = floor_ = published_ = start;
    end_ = end;
    is_used_ = false;
  }

  Epoch now() const { return now_; }
  /// The epoch for an access that is about to be recorded.
  Epoch use() {
    is_used_ = true;
    return now_;
  }

  View view(std::uint32_t warp) const {
    // What earlier blocks left in the arrays is below the floor.
    return {launch_, start_, end_, std::max(floor_, known_[warp]), synced_[warp]};
  }

  /// The same, without what the warp took in by volatile reads that no loop waited on.
  View firm_view(std::uint32_t warp) const {
    return {launch_, start_, end_, std::max(floor_, firmly_known_[warp]), synced_[warp]};
  }

  /// An epoch after every access so far.
  Epoch advance() {
    if (!is_used_) return std::max(now_, floor_);
    // With no epochs left, all of the block's accesses count as ordered.
    if (now_ + 1 == end_) return floor_ = end_;
    is_used_ = false;
    return ++now_;
  }

  void order_all() { floor_ = advance(); }
  void order_before(std::uint32_t warp) { known_[warp] = firmly_known_[warp] = advance(); }
  void order_within(std::uint32_t warp) { synced_[warp] = advance(); }
  void release() { published_ = advance(); }
  void acquire(std::uint32_t warp) { known_[warp] = std::max(known_[warp], published_); }
  void confirm(std::uint32_t warp) { firmly_known_[warp] = known_[warp]; }

 private:
  Epoch launch_ = 0;
  Epoch start_ = 0;
  Epoch end_ = 0;
  Epoch now_ = 0;
  Epoch floor_ = 0;
  Epoch published_ = 0;
  bool is_used_ = false;
  Lanes<Epoch> known_{};
  Lanes<Epoch> firmly_known_{};
  Lanes<Epoch> synced_{};
};

}  // namespace warpjudge::emulator
