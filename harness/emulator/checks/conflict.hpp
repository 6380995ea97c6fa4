#pragma once

#include "harness/emulator/checks/hazard.hpp"
#include "harness/emulator/checks/reporter.hpp"

namespace warpjudge::emulator {

/// Adds one warp's accesses to the histories of their kind.
class Keeper {
 public:
  /// `first` is the record for the warp's first thread. With `ordering`, which must be as it was
  /// at the access, records also give way to those that flags and locks order after them.
  Keeper(Histories& histories, HistoryKind kind, const View& view, Record first,
         const Ordering* ordering)
      : histories_(histories),
        firsts_(histories.firsts(kind)),
        kind_(kind),
        view_(view),
        first_(first),
        ordering_(ordering != nullptr && ordering->has_finer_order() ? ordering : nullptr) {}

  /// `places` is how many each lane covers.
  template <typename Offset>
  void keep_all(Mask lanes, const Lanes<Offset>& offsets, std::uint32_t places) const {
    // Copies, which the compiler can hold in registers across the stores below.
    const View view = view_;
    const Record first = first_;
    Record* const firsts = firsts_;
    const unsigned shift = kind_.shift();
    const bool has_only_barriers = ordering_ == nullptr;
    for (const unsigned lane : each(lanes)) {
      const Record mine = first.for_lane(lane);
      const std::uint64_t start = offsets[lane] >> shift;
      for (std::uint64_t place = start; place < start + places; ++place) {
        const Record kept = firsts[place];
        if (has_only_barriers && kept.spread() == Distance::grid) continue;
        if (view.settles(kept, mine.thread())) {
          firsts[place] = mine;
        } else if (!has_only_barriers || view.precedes(kept, mine.thread()) ||
                   view.distance(kept, mine.thread()) > kept.spread()) {
          keep_beside(place, mine);
        }
      }
    }
  }

  /// For a history that the View does not settle.
  void keep_beside(std::uint64_t place, Record mine) const;

 private:
  bool precedes(Record earlier, std::uint32_t thread) const;

  Histories& histories_;
  Record* firsts_;
  HistoryKind kind_;
  View view_;
  Record first_;
  const Ordering* ordering_;
};

/// Checks one Access against the histories of each place that it touches, and adds it to them.
class ConflictCheck {
 public:
  /// If `is_speculative`, meeting another block's access throws OrderMatters.
  ConflictCheck(const Access& access, Histories& histories, Ordering& ordering, Reporter& reporter,
                bool is_speculative)
      : access_(access),
        use_(access.instruction.memory),
        histories_(histories),
        ordering_(ordering),
        reporter_(reporter),
        is_speculative_(is_speculative),
        view_(ordering.view(access.warp.index, access.region->space)),
        first_(ordering.use(), access.warp.thread(0), use_.site) {}

  /// Of the histories, only the kinds in `used` can hold anything that matters.
  void run(Mask lanes, Mask used);
  /// Only checks.
  void compare(Mask lanes, Mask kinds);

 private:
  template <std::uint32_t bytes>
  void store_all(Mask lanes, const Keeper& keeper);
  void store_beside(unsigned lane, std::uint64_t place, const Keeper& keeper);
  void examine(unsigned lane, HistoryKind kind, std::uint64_t place);
  /// `is_idle` is whether the earlier access, if it is a store, can have changed nothing.
  void meet(unsigned lane, HistoryKind kind, std::uint64_t place, Record earlier, bool is_idle);
  /// Whether a lane stores what the place holds, or with `follows_lanes` what lower lanes leave.
  bool changes_nothing(unsigned lane, HistoryKind kind, std::uint64_t place,
                       bool follows_lanes) const;

  const Access& access_;
  const MemoryUse& use_;
  Histories& histories_;
  Ordering& ordering_;
  Reporter& reporter_;
  bool is_speculative_;
  View view_;
  Record first_;
  /// A site in the same warp that volatile accesses have been found to meet. All lanes repeat that.
  std::optional<std::uint32_t> volatile_site_;
};

}  // namespace warpjudge::emulator
