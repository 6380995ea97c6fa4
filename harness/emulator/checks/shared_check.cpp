#include "harness/emulator/checks/shared_check.hpp"

#include <algorithm>

#include "harness/emulator/costs.hpp"

namespace warpjudge::emulator {
namespace {

constexpr std::size_t max_noted_reads = 8192;
constexpr Epoch last_epoch = Epoch{1} << (tick_bits + serial_bits);

}  // namespace

SharedCheck::SharedCheck(const Grid& grid, Reporter& reporter)
    : grid_(grid),
      reporter_(reporter),
      variables_(grid.shared.size()),
      writes_(words_in(grid.shared_bytes)),
      reads_(writes_.size()),
      is_written_(writes_.size()) {
  timeline.begin(1, 1, last_epoch);
}

void SharedCheck::begin_block() {
  // Earlier blocks' records need no clearing: they are from before this block's first epoch.
  const Epoch start = std::min(timeline.now() + 1, last_epoch - 1);
  timeline.begin(start, start, last_epoch);
  std::ranges::fill(is_written_, 0);
  for (const Region& region : grid_.shared) {
    Variable& variable = variables_[region.id];
    variable.unwritten_words = region.spec.initialised ? 0 : words_in(region.spec.bytes);
    variable.noted.clear();
  }
}

void SharedCheck::order_all() {
  timeline.order_all();
  for (Variable& variable : variables_) variable.noted.clear();
}

void SharedCheck::check_written(const Access& access, std::uint32_t first_word) {
  const std::uint32_t words = words_in(access.instruction.memory.bytes);
  for (const unsigned lane : each(access.lanes)) {
    const std::uint8_t* const flags = &is_written_[first_word + access.offsets[lane] / word_bytes];
    // A vector or structure that is only partly written is often copied whole, harmlessly.
    if (flags[0] == 0 && std::count(flags, flags + words, 0) == words)
      return reporter_.unwritten(access, lane);
  }
}

[[gnu::noinline]] void SharedCheck::check_volatile(const Access& access) {
  if (reads_one_place(access)) return;
  const View view = timeline.firm_view(access.warp.index);
  const std::uint32_t first_word = access.region->position / word_bytes;
  for (const unsigned lane : each(access.lanes)) {
    const std::uint64_t offset = access.offsets[lane];
    const Record written = writes_[first_word + offset / word_bytes];
    if (!view.precedes(written, access.warp.thread(lane)) &&
        grid_.program.sites[written.site()].role == Role::strong_write &&
        (written.bytes() & bytes_within_word(offset, access.instruction.memory.bytes)) != 0)
      return reporter_.conflict(Hazard::volatile_conflict, access, lane, written, std::nullopt);
  }
}

void SharedCheck::mark_written(const Access& access, std::uint32_t first_word, Variable& variable) {
  const std::uint32_t words = words_in(access.instruction.memory.bytes);
  for (const unsigned lane : each(access.lanes)) {
    std::uint8_t* const flags = &is_written_[first_word + access.offsets[lane] / word_bytes];
    for (std::uint32_t word = 0; word < words; ++word)
      variable.unwritten_words -= 1 - std::exchange(flags[word], 1);
  }
}

SharedCheck::NotedRead::NotedRead(const Access& access, Timeline& timeline)
    : view(timeline.view(access.warp.index)),
      first(timeline.use(), access.warp.thread(0), access.instruction.memory.site),
      lanes(access.lanes),
      bytes(access.instruction.memory.bytes) {
  for (unsigned lane = 0; lane < warp_size; ++lane) offsets[lane] = access.offsets[lane];
}

void SharedCheck::record_noted(Variable& variable, std::uint32_t first_word) {
  for (const NotedRead& noted : variable.noted) {
    for (const unsigned lane : each(noted.lanes)) {
      const Record mine =
          noted.first.for_lane(lane, bytes_within_word(noted.offsets[lane], noted.bytes));
      Record* const reads = &reads_[first_word + noted.offsets[lane] / word_bytes];
      for (std::uint32_t word = 0; word < words_in(noted.bytes); ++word)
        WordCheck::keep_read(noted.view, mine, reads[word]);
    }
  }
  variable.noted.clear();
}

[[gnu::noinline]] void SharedCheck::track_written(const Access& access, Variable& variable) {
  const std::uint32_t first_word = access.region->position / word_bytes;
  if (uses_old_value(access.instruction.memory.role)) check_written(access, first_word);
  if (is_write(access.instruction.memory.role)) mark_written(access, first_word, variable);
  access.warp.block->record.work += cost::access;
}

[[gnu::noinline]] void SharedCheck::check_words(const Access& access, Variable& variable,
                                                bool has_acquired) {
  const MemoryUse& use = access.instruction.memory;
  std::uint64_t& work = access.warp.block->record.work;
  const std::uint32_t first_word = access.region->position / word_bytes;
  for (const NotedRead& noted : variable.noted)
    work += cost::checked_words(noted.lanes, words_in(noted.bytes));
  record_noted(variable, first_word);

  work += cost::checked_words(access.lanes, words_in(use.bytes));
  const WordCheck check(access, timeline, reporter_, nullptr, has_acquired);
  if (is_write(use.role)) variable.written_until = timeline.now() + 1;
  check.run(access.lanes, &writes_[first_word], &reads_[first_word], true);
}

void SharedCheck::access(const Access& access, bool has_acquired) {
  const MemoryUse& use = access.instruction.memory;
  Variable& variable = variables_[access.region->id];
  if (variable.unwritten_words != 0) track_written(access, variable);
  if (!can_race(use.role, Space::shared) || use.site == 0) return;
  if (use.role == Role::strong_read) check_volatile(access);
  const bool is_settled = variable.written_until <= timeline.view(access.warp.index).known;
  if (is_write(use.role) || !is_settled || variable.noted.size() == max_noted_reads)
    return check_words(access, variable, has_acquired);
  variable.noted.emplace_back(access, timeline);
  ++access.warp.block->record.work;
}

}  // namespace warpjudge::emulator
