#pragma once

// The rules for one word, in either space. A word keeps one write and one read. Of reads that
// nothing orders it keeps the first: warps and blocks run one after another, so that is the one
// that a later write by anyone else is sure to conflict with.

#include "harness/emulator/checks/reporter.hpp"
#include "harness/emulator/checks/shadow.hpp"
#include "harness/emulator/checks/timeline.hpp"

namespace warpjudge::emulator {

/// Whether an access can be one side of a race at all. Flags and locks cannot.
constexpr bool can_race(Role role, Space space) {
  if (role == Role::signal || role == Role::poll) return false;
  return space == Space::shared || is_atomic(role) || !is_strong(role);
}

/// Whether it matters what the memory held before.
constexpr bool uses_old_value(Role role) {
  return !is_write(role) || role == Role::accumulate || role == Role::update;
}

/// As a flag is read, and unlike an array of data.
inline bool reads_one_place(const Access& access) {
  const std::uint64_t first = access.offsets[first_lane(access.lanes)];
  for (const unsigned lane : each(access.lanes)) {
    if (access.offsets[lane] != first) return false;
  }
  return true;
}

/// Checks one Access against the records of each word that it touches, and updates them.
class WordCheck {
 public:
  /// `shadow` is null for shared memory. `has_acquired` is whether the warp has used a strong read.
  WordCheck(const Access& access, Timeline& timeline, Reporter& reporter, Shadow* shadow,
            bool has_acquired)
      : access_(access),
        reporter_(reporter),
        shadow_(shadow),
        has_acquired_(has_acquired),
        view_(timeline.view(access.warp.index)),
        first_(timeline.use(), access.warp.thread(0), access.instruction.memory.site) {}

  /// `writes` and `reads` hold the region's records. Unless `has_others`, none of the kind that
  /// this access is not can matter, and they are not looked at.
  void run(Mask lanes, Record* writes, Record* reads, bool has_others) const;

  static void keep_read(const View& view, Record mine, Record& read) {
    if (read.epoch() < view.launch) {
      read = mine;
    } else if (view.precedes(read, mine.thread())) {
      read = mine.repeated(read.is_repeated());
    } else if (!view.is_own_block(read)) {
      read = read.repeated();
    }
  }

 private:
  enum class Outcome : std::uint8_t { unrelated, compatible, same_value, conflict };

  template <bool is_store, std::uint32_t words>
  void run_words(Mask lanes, Record* writes, Record* reads, bool has_others) const;
  /// For an earlier access that is not known to precede this one.
  Outcome examine(Record mine, Record earlier) const;
  void examine_read(Record mine, Record read) const;
  /// Gives the record to keep.
  Record overwrite(Record mine, Record written) const;
  Role role_of(Record record) const;
  bool is_published(Record earlier, Role role) const;
  bool changes_nothing(unsigned lane, Record earlier) const;

  const Access& access_;
  Reporter& reporter_;
  Shadow* shadow_;
  bool has_acquired_;
  View view_;
  Record first_;
};

}  // namespace warpjudge::emulator
