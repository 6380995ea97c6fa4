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
    variable.unwritten_words = words_in(region.spec.bytes);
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

void SharedCheck::mark_written(const Access& access, std::uint32_t first_word, Variable& variable) {
  const std::uint32_t words = words_in(access.instruction.memory.bytes);
  for (const unsigned lane : each(access.lanes)) {
    std::uint8_t* const flags = &is_written_[first_word + access.offsets[lane] / word_bytes];
    for (std::uint32_t word = 0; word < words; ++word)
      variable.unwritten_words -= 1 - std::exchange(flags[word], 1);
  }
}

void SharedCheck::note(const Access& access, Variable& variable) {
  const MemoryUse& use = access.instruction.memory;
  NotedRead& noted = variable.noted.emplace_back();
  std::ranges::copy(access.offsets, noted.offsets.begin());
  noted.view = timeline.view(access.warp.index);
  noted.first = Record(timeline.use(), access.warp.thread(0), use.site);
  noted.lanes = access.lanes;
  noted.bytes = use.bytes;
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

void SharedCheck::access(const Access& access, bool has_acquired) {
  const MemoryUse& use = access.instruction.memory;
  Variable& variable = variables_[access.region->id];
  std::uint64_t& work = access.warp.block->record.work;
  const std::uint32_t first_word = access.region->position / word_bytes;
  const std::uint32_t words = words_in(use.bytes);
  const bool writes = is_write(use.role);
  if (variable.unwritten_words != 0) {
    if (uses_old_value(use.role)) check_written(access, first_word);
    if (writes) mark_written(access, first_word, variable);
    work += cost::access;
  }
  if (!can_race(use.role, Space::shared) || use.site == 0) return;

  const bool is_settled = variable.written_until <= timeline.view(access.warp.index).known;
  if (!writes && is_settled && variable.noted.size() < max_noted_reads)
    return note(access, variable);
  for (const NotedRead& noted : variable.noted)
    work += cost::checked_words(noted.lanes, words_in(noted.bytes));
  record_noted(variable, first_word);

  work += cost::checked_words(access.lanes, words);
  const WordCheck check(access, timeline, reporter_, nullptr, has_acquired);
  if (writes) variable.written_until = timeline.now() + 1;
  for (const unsigned lane : each(access.lanes)) {
    const Record mine = check.record(lane);
    const std::uint64_t first = first_word + access.offsets[lane] / word_bytes;
    for (std::uint64_t word = first; word < first + words; ++word) {
      if (writes) {
        check.write(mine, writes_[word], reads_[word]);
      } else {
        check.read(mine, writes_[word], reads_[word]);
      }
    }
  }
}

}  // namespace warpjudge::emulator
