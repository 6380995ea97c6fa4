#include "harness/emulator/checks/conflict.hpp"

#include <cstring>

#include "harness/emulator/costs.hpp"
#include "harness/emulator/scheduler.hpp"

namespace warpjudge::emulator {
namespace {

/// For two roles that can race, of which at least one writes.
bool conflict(Role a, Role b, Space space) {
  if (a == Role::write || b == Role::write) return true;
  if (is_write(b)) std::swap(a, b);
  // Reading a global maximum or the like while others raise it is a common, harmless shortcut.
  return b == Role::read &&
         (a == Role::accumulate || (a == Role::update && space == Space::shared));
}

}  // namespace

Role WordCheck::role_of(Record record) const {
  return access_.warp.block->grid.program.sites[record.site()].role;
}

bool WordCheck::is_published(Record earlier, Role role) const {
  if (!has_acquired_) return false;
  const Shadow::Published published = shadow_->published(shadow_->block_of(earlier));
  return earlier.epoch() % (1 << tick_bits) < (is_write(role) ? published.writes : published.reads);
}

bool WordCheck::changes_nothing(unsigned lane, Record earlier) const {
  const std::size_t bytes = access_.instruction.memory.bytes;
  const std::byte* before = access_.data + access_.offsets[lane];
  // What a lower lane of this very instruction stores is not in memory yet. Against that lane's
  // read, as in `count[0]++`, it is still a change.
  const unsigned other = earlier.thread() - first_.thread();
  if (is_write(role_of(earlier)) && other < lane && (access_.lanes & bit(other)) != 0 &&
      earlier.epoch() == first_.epoch() && access_.offsets[other] == access_.offsets[lane]) {
    before = access_.values + other * bytes;
  }
  return std::memcmp(before, access_.values + lane * bytes, bytes) == 0;
}

WordCheck::Outcome WordCheck::examine(Record mine, Record earlier) const {
  const bool crosses_blocks = !view_.is_own_block(earlier);
  if (crosses_blocks && shadow_->is_speculative()) throw OrderMatters{};
  if ((mine.bytes() & earlier.bytes()) == 0) return Outcome::unrelated;
  const Role role = access_.instruction.memory.role;
  const Role earlier_role = role_of(earlier);
  if (!conflict(role, earlier_role, access_.region->space)) return Outcome::compatible;
  if (crosses_blocks && is_published(earlier, earlier_role)) return Outcome::unrelated;
  // The thread that draws the last ticket knows that the others are done, and resets the counter.
  if (has_acquired_ && role == Role::write && is_atomic(earlier_role)) return Outcome::unrelated;

  access_.warp.block->record.work += cost::conflict;
  const unsigned lane = mine.thread() % warp_size;
  const auto report = [&](Hazard hazard) {
    reporter_.conflict(hazard, access_, lane, earlier,
                       crosses_blocks ? std::optional(shadow_->block_of(earlier)) : std::nullopt);
  };
  // Where every writer gives the same value, neither their order nor a reader's can matter.
  if (!is_write(role) && earlier.is_repeated()) return Outcome::same_value;
  if (is_write(role) && !is_atomic(role) && !is_atomic(earlier_role) &&
      changes_nothing(lane, earlier)) {
    if (is_write(earlier_role)) report(Hazard::same_value);
    return Outcome::same_value;
  }
  const bool is_own_warp = !crosses_blocks && earlier.thread() / warp_size == access_.warp.index;
  report(is_own_warp ? Hazard::warp_conflict : Hazard::race);
  return Outcome::conflict;
}

void WordCheck::examine_read(Record mine, Record read) const {
  if (read.is_repeated() && shadow_->is_speculative()) throw OrderMatters{};
  if (!view_.precedes(read, mine.thread())) examine(mine, read);
}

Record WordCheck::overwrite(Record mine, Record written) const {
  if (written.epoch() < view_.launch) return mine;
  const bool is_update = is_atomic(access_.instruction.memory.role);
  if (view_.precedes(written, mine.thread())) {
    // One block's clearing of a total must outlast its own atomics, to meet other blocks'.
    return is_update && shadow_ != nullptr && role_of(written) == Role::write ? written : mine;
  }
  switch (examine(mine, written)) {
    case Outcome::same_value: return written.repeated();
    case Outcome::compatible: return is_update ? written : mine;
    default: return mine;
  }
}

template <bool is_store, std::uint32_t words>
void WordCheck::run_words(Mask lanes, Record* writes, Record* reads, bool has_others) const {
  // Copies, which the compiler can keep in registers across the stores below.
  const View view = view_;
  const Record first = first_;
  const std::uint32_t bytes = access_.instruction.memory.bytes;
  const Lanes<std::uint64_t>& offsets = access_.offsets;
  const bool keeps_clearing = shadow_ != nullptr && is_atomic(access_.instruction.memory.role);
  for (const unsigned lane : each(lanes)) {
    const Record mine =
        first.for_lane(lane, words > 1 ? 15 : bytes_within_word(offsets[lane], bytes));
    const std::uint64_t start = offsets[lane] / word_bytes;
    for (std::uint64_t word = start; word < start + words; ++word) {
      if constexpr (is_store) {
        const Record read = has_others ? reads[word] : Record{};
        const bool is_quiet = read.epoch() < view.launch ||
                              (!read.is_repeated() && view.precedes(read, mine.thread()));
        if (!is_quiet) examine_read(mine, read);
        const bool replaces = !keeps_clearing && view.precedes(writes[word], mine.thread());
        writes[word] = replaces ? mine : overwrite(mine, writes[word]);
      } else {
        if (has_others && !view.precedes(writes[word], mine.thread())) examine(mine, writes[word]);
        keep_read(view, mine, reads[word]);
      }
    }
  }
}

void WordCheck::run(Mask lanes, Record* writes, Record* reads, bool has_others) const {
  static constexpr std::array loads{
      &WordCheck::run_words<false, 1>, &WordCheck::run_words<false, 2>,
      &WordCheck::run_words<false, 4>, &WordCheck::run_words<false, 8>};
  static constexpr std::array stores{&WordCheck::run_words<true, 1>, &WordCheck::run_words<true, 2>,
                                     &WordCheck::run_words<true, 4>,
                                     &WordCheck::run_words<true, 8>};
  const MemoryUse& use = access_.instruction.memory;
  (this->*(is_write(use.role) ? stores : loads)[std::countr_zero(words_in(use.bytes))])(
      lanes, writes, reads, has_others);
}

}  // namespace warpjudge::emulator
