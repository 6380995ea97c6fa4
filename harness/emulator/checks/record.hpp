#pragma once

#include <cstdint>
#include <optional>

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
  Record for_lane(unsigned lane) const {
    return Record(bits_ + (std::uint64_t{lane} << thread_shift));
  }
  Record spread_to(Distance spread) const {
    return Record((bits_ & ~std::uint64_t{6}) | static_cast<std::uint64_t>(spread) << 1);
  }
  Record idle_if(bool is_idle) const { return Record(bits_ | (is_idle ? 1 : 0)); }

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

  /// Of the threads up to this far from `earlier`, all that came before it or with it are ordered
  /// before this thread. Nothing if `earlier` itself may not be.
  std::optional<Distance> reach(Record earlier, std::uint32_t thread) const {
    if (earlier.epoch() - oldest < floor - oldest || earlier.is_empty()) return Distance::block;
    const Distance apart = distance(earlier, thread);
    if (apart <= Distance::warp && earlier.epoch() < synced) return Distance::warp;
    return apart == Distance::thread ? std::optional(Distance::thread) : std::nullopt;
  }

  bool precedes(Record earlier, std::uint32_t thread) const {
    return reach(earlier, thread).has_value();
  }

  /// Whether all of a history, by its first record, is ordered before the thread.
  bool settles(Record first, std::uint32_t thread) const {
    const std::optional<Distance> covered = reach(first, thread);
    return covered && first.spread() <= *covered;
  }
};

}  // namespace warpjudge::emulator
