#include "harness/emulator/checks/hazard.hpp"

namespace warpjudge::emulator {
namespace {

constexpr bool is_plain(Manner manner) {
  return manner == Manner::read || manner == Manner::peek || manner == Manner::write;
}
constexpr bool is_block_scoped(Manner manner) {
  return manner == Manner::block_read || manner == Manner::block_write;
}
constexpr bool is_atomic_write(Manner manner) {
  return manner == Manner::atomic_write || manner == Manner::block_write;
}
constexpr bool is_volatile_data(Manner manner) {
  return manner == Manner::volatile_read || manner == Manner::volatile_write;
}

/// Whether the two may meet in any order, given that each one's scope includes the other.
constexpr bool are_compatible(Manner a, Manner b) {
  if (is_plain(a) || is_plain(b)) return false;
  if (is_write(a) && is_write(b)) return !is_volatile_data(a) && !is_volatile_data(b);
  return a != Manner::volatile_read && b != Manner::volatile_read;
}

/// For two accesses that nothing but a flag links, if that.
constexpr Hazard hazard_of_unordered(const Encounter& met) {
  const auto either = [&](auto test) { return test(met.earlier) || test(met.later); };
  const bool has_atomic = either(is_atomic_write);
  if (met.distance == Distance::warp && !has_atomic &&
      either([](Manner manner) { return !is_plain(manner); }))
    return Hazard::warp_volatile;
  if (met.is_idle && !has_atomic) return Hazard::same_value;
  if (met.is_plain_signal) return Hazard::plain_signal;
  if (has_atomic && either([](Manner manner) { return manner == Manner::peek; }))
    return Hazard::racy_read;
  const bool are_strong_writes = !either(is_plain) && is_write(met.earlier) && is_write(met.later);
  // Shared memory serves accesses in order, and a read is over once its value is used.
  if (met.link == Link::signalled) {
    return !met.is_shared && is_write(met.earlier) && !(has_atomic && !either(is_plain))
               ? Hazard::unfenced_write
               : Hazard::unreleased;
  }
  if (are_strong_writes && met.may_be_flag) return Hazard::volatile_writes;
  if (has_atomic && either([](Manner manner) { return manner == Manner::volatile_read; }))
    return Hazard::racy_read;
  return met.distance == Distance::warp ? Hazard::warp_race : Hazard::race;
}

constexpr Hazard classify(const Encounter& met) {
  const auto [earlier, later] = std::pair(met.earlier, met.later);
  if (met.link == Link::ordered || (!is_write(earlier) && !is_write(later))) return Hazard::none;
  const bool crosses_blocks = met.distance == Distance::grid;
  if (crosses_blocks && !is_plain(earlier) && !is_plain(later) &&
      (is_block_scoped(earlier) || is_block_scoped(later)))
    return met.link == Link::released ? Hazard::none : Hazard::narrow_scope;
  if (are_compatible(earlier, later)) {
    // Data that is read on the word of a flag must have been fenced, atomic or not. But the word
    // that was read may be no flag at all, so only a wrong answer can make that an error.
    return later == Manner::sample && crosses_blocks && met.link == Link::signalled
               ? Hazard::unreleased
               : Hazard::none;
  }
  if (met.has_observed && is_write(earlier) && !is_plain(earlier)) return Hazard::none;
  if (met.link != Link::released) return hazard_of_unordered(met);
  if (crosses_blocks && met.may_be_stale && is_plain(later) && !is_write(later))
    return Hazard::stale_read;
  // Strong reads and atomics go past the cache that an acquiring fence would empty.
  return is_plain(later) || later == Manner::volatile_write ? Hazard::unacquired : Hazard::none;
}

constexpr std::array<Mask, manner_count> find_rivals(Distance distance) {
  std::array<Mask, manner_count> rivals{};
  for (std::size_t later = 0; later < manner_count; ++later) {
    for (std::size_t earlier = 0; earlier < manner_count; ++earlier) {
      const Encounter worst{static_cast<Manner>(earlier), static_cast<Manner>(later), distance,
                            Link::signalled};
      if (classify(worst) != Hazard::none) rivals[later] |= HistoryKind::all_of(worst.earlier);
    }
  }
  return rivals;
}

}  // namespace

Hazard hazard_of(const Encounter& encounter) { return classify(encounter); }

Mask rivals_of(Manner later, Space space) {
  static constexpr std::array within_block = find_rivals(Distance::block);
  static constexpr std::array within_grid = find_rivals(Distance::grid);
  return (space == Space::shared ? within_block : within_grid)[static_cast<std::size_t>(later)];
}

}  // namespace warpjudge::emulator
