#pragma once

#include <cstdint>

#include "harness/emulator/code.hpp"

namespace warpjudge::emulator {

/// A block's own time, which moves on whenever its threads synchronise.
using Tick = std::uint32_t;
/// When an access happened within a launch: one more than its block's serial number, then its tick.
using Epoch = std::uint64_t;

/// How far apart two threads are: the least group that holds both.
enum class Distance : std::uint8_t { thread, warp, block, grid };

/// One access to one place. All zeros is no access.
class Record {
 public:
  Record() = default;
  Record(Epoch epoch, std::uint32_t thread, std::uint32_t site)
      : bits_(epoch << epoch_shift | std::uint64_t{thread} << thread_shift | site << site_shift) {}

  bool is_empty() const { return bits_ == 0; }
  Epoch epoch() const { return bits_ >> epoch_shift; }
  std::uint32_t thread() const { return bits_ >> thread_shift & 1023; }
  std::uint32_t site() const { return bits_ >> site_shift & (Code::max_sites - 1); }
  /// Of a history's first record: how far away its second is, or `thread` if it has none.
  Distance spread() const { return static_cast<Distance>(bits_ >> 1 & 3); }
  /// It is a store of the value that was there.
  bool is_idle() const { return (bits_ & 1) != 0; }

  /// From a record for a warp's first thread.
  Record for_lane(unsigned lane) const { return Record(bits_ + (lane << thread_shift)); }
  Record spread_to(Distance spread) const {
    return Record((bits_ & ~std::uint64_t{6}) | static_cast<std::uint64_t>(spread) << 1);
  }
  /// Takes 0 or 1.
  Record idle_if(std::uint64_t is_idle) const { return Record(bits_ | is_idle); }
  /// Not zero if they differ in more than being idle.
  std::uint64_t difference(Record other) const { return (bits_ ^ other.bits_) >> 1; }

 private:
  static constexpr unsigned site_shift = 3;
  static constexpr unsigned thread_shift = 15;
  static constexpr unsigned epoch_shift = 25;
  static_assert(Code::max_sites == 1 << (thread_shift - site_shift));

  explicit Record(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_ = 0;
};

/// What barriers alone tell one warp at one moment. It settles nearly every access.
struct View {
  /// The block's epochs are from `start` up to `end`.
  Epoch start = 0;
  Epoch end = 0;
  /// Accesses from `oldest` up to `floor` are ordered before all of the block's threads, and the
  /// warp's own before `synced` are ordered before all of its lanes.
  Epoch oldest = 0;
  Epoch floor = 0;
  Epoch synced = 0;

  Distance distance(Record earlier, std::uint32_t thread) const {
    if (earlier.epoch() - start >= end - start) return Distance::grid;
    const std::uint32_t differs = earlier.thread() ^ thread;
    return differs >= warp_size ? Distance::block
           : differs != 0       ? Distance::warp
                                : Distance::thread;
  }

  bool is_below_floor(Record earlier) const { return earlier.epoch() - oldest < floor - oldest; }

  bool precedes(Record earlier, std::uint32_t thread) const {
    return settles(earlier.spread_to(Distance::thread), thread);
  }

  /// Whether all of a history, by its first record, is ordered before the thread. A second record
  /// is never from after a barrier that its first is from before.
  bool settles(Record first, std::uint32_t thread) const {
    if (first.is_empty()) return true;
    if (is_below_floor(first)) return first.spread() != Distance::grid;
    const std::uint32_t differs = first.thread() ^ thread;
    if (differs >= warp_size || first.epoch() - start >= end - start) return false;
    return first.epoch() < synced ? first.spread() <= Distance::warp
                                  : differs == 0 && first.spread() == Distance::thread;
  }

  /// The same for a whole warp whose lanes have `places` histories each, side by side. It knows
  /// only rows that are empty or that one such access left, and tests those with vector code.
  template <std::uint32_t places>
  bool settles_row(const Record* firsts, std::uint32_t first_thread) const {
    const Record head = firsts[0];
    if (!settles(head, first_thread)) return false;
    std::uint64_t differences = 0;
    if (head.is_empty()) {
      for (unsigned i = 0; i < warp_size * places; ++i) differences |= firsts[i].difference(head);
      return differences == 0;
    }
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      for (unsigned i = 0; i < places; ++i)
        differences |= firsts[lane * places + i].difference(head.for_lane(lane));
    }
    return differences == 0 && head.thread() % warp_size == 0;
  }
};

}  // namespace warpjudge::emulator
