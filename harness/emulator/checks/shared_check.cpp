#include "harness/emulator/checks/shared_check.hpp"

#include <algorithm>
#include <cstring>

#include "harness/emulator/checks/unwritten.hpp"
#include "harness/emulator/costs.hpp"

namespace warpjudge::emulator {
namespace {

constexpr std::size_t max_noted_reads = 8192;

/// A copy in flight that a lane's access meets, unless that is a store of the same bytes.
std::optional<DueCopy> copy_due_at(const Access& access, unsigned lane) {
  const MemoryUse& use = access.instruction.memory;
  const auto start = static_cast<std::uint32_t>(access.region->address + access.offsets[lane]);
  for (const Warp& warp : access.warp.block->warps) {
    access.warp.block->record.work += warp.copies.size() * cost::near_stripe;
    for (const PendingCopy& copy : warp.copies) {
      const std::uint32_t bytes = copy.store->memory.bytes;
      for (const unsigned owner : each(copy.values.data() == access.values ? 0 : copy.lanes)) {
        const auto due = static_cast<std::uint32_t>(copy.addresses[owner]);
        const std::uint32_t from = std::max(start, due);
        const std::uint32_t to = std::min(start + use.bytes, due + bytes);
        if (from >= to) continue;
        if (use.role != Role::write ||
            std::memcmp(access.values + (lane * use.bytes + from - start),
                        &copy.values[owner * bytes + from - due], to - from) != 0)
          return DueCopy{copy.store, warp.thread(owner)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

SharedCheck::Variable::Variable(const Region& region)
    : histories(region.spec.bytes), written(WrittenBytes::words_for(region.spec.bytes)) {}

SharedCheck::SharedCheck(const Grid& grid, Ordering& ordering, Reporter& reporter)
    : grid_(grid), ordering_(ordering), reporter_(reporter), variables_(grid.shared.size()) {
  for (const Region& region : grid.shared) variables_[region.id] = &storage_.emplace_back(region);
}

void SharedCheck::begin_block() {
  order_all();
  for (const Region& region : grid_.shared) {
    Variable& variable = *variables_[region.id];
    variable.unwritten_bytes = region.spec.initialised ? 0 : region.spec.bytes;
    std::ranges::fill(variable.written, 0);
    if (std::exchange(variable.words_in_flight, 0) != 0) std::ranges::fill(variable.copies, 0);
  }
}

void SharedCheck::order_all() {
  for (Variable* variable : variables_) {
    variable->used = 0;
    variable->noted.clear();
  }
}

SharedCheck::NotedRead::NotedRead(const Access& access, Ordering& ordering)
    : view(ordering.view(access.warp.index, Space::shared)),
      first(ordering.use(), access.warp.thread(0), access.instruction.memory.site),
      lanes(access.lanes),
      use(&access.instruction.memory) {
  for (unsigned lane = 0; lane < warp_size; ++lane) offsets[lane] = access.offsets[lane];
}

void SharedCheck::record_noted(Variable& variable, std::uint64_t& work) {
  for (const NotedRead& noted : variable.noted) {
    const HistoryKind kind = HistoryKind::of(*noted.use);
    const std::uint32_t words = words_in(noted.use->bytes);
    work += cost::checked_words(noted.lanes, words);
    variable.used |= bit(kind.index);
    Keeper(variable.histories, kind, noted.view, noted.first, nullptr)
        .keep_all(noted.lanes, noted.offsets, words);
  }
  variable.noted.clear();
}

[[gnu::noinline]] void SharedCheck::check_copies(const Access& access, Variable& variable) {
  const std::uint32_t words = words_in(access.instruction.memory.bytes);
  access.warp.block->record.work += cost::access;
  for (const unsigned lane : each(access.lanes)) {
    const std::uint16_t* const counts = &variable.copies[access.offsets[lane] / word_bytes];
    std::uint32_t count = 0;
    for (std::uint32_t word = 0; word < words; ++word) count |= counts[word];
    if (count == 0) continue;
    // One lane stands for all, since the search is slow.
    if (const std::optional<DueCopy> copy = copy_due_at(access, lane))
      reporter_.in_flight(access, lane, *copy);
    return;
  }
}

void SharedCheck::count_copies(const Access& access, Variable& variable, int change) {
  const std::uint32_t words = words_in(access.instruction.memory.bytes);
  variable.copies.resize(words_in(access.region->spec.bytes));
  for (const unsigned lane : each(access.lanes)) {
    std::uint16_t* const counts = &variable.copies[access.offsets[lane] / word_bytes];
    for (std::uint32_t word = 0; word < words; ++word) counts[word] += change;
    variable.words_in_flight += change * words;
  }
}

void SharedCheck::start_copy(const Access& access) {
  Variable& variable = *variables_[access.region->id];
  std::uint64_t& work = access.warp.block->record.work;
  if (variable.words_in_flight != 0) check_copies(access, variable);
  count_copies(access, variable, 1);
  record_noted(variable, work);
  work += cost::checked_words(access.lanes, words_in(access.instruction.memory.bytes));
  ConflictCheck(access, variable.histories, ordering_, reporter_, false)
      .compare(access.lanes, variable.used);
}

[[gnu::noinline]] void SharedCheck::track_written(const Access& access, Variable& variable) {
  variable.unwritten_bytes -=
      WrittenBytes(variable.written.data()).track(access, access.lanes, reporter_);
  access.warp.block->record.work += cost::access;
}

[[gnu::noinline]] void SharedCheck::check_histories(const Access& access, Variable& variable) {
  const MemoryUse& use = access.instruction.memory;
  std::uint64_t& work = access.warp.block->record.work;
  work += cost::checked_words(access.lanes, words_in(use.bytes));
  // Reads cannot have met a copy that lands, or check_copies would have found them.
  if (!use.is_async) record_noted(variable, work);
  const Mask used = use.is_async ? 0 : variable.used;
  ConflictCheck(access, variable.histories, ordering_, reporter_, false).run(access.lanes, used);
  variable.used |= bit(HistoryKind::of(use).index);
}

void SharedCheck::access(const Access& access) {
  const MemoryUse& use = access.instruction.memory;
  Variable& variable = *variables_[access.region->id];
  if (variable.words_in_flight != 0) {
    use.is_async ? count_copies(access, variable, -1) : check_copies(access, variable);
  }
  if (variable.unwritten_bytes != 0) track_written(access, variable);
  if (use.manner != Manner::read || (variable.used & rivals_of_read_) != 0 ||
      variable.noted.size() == max_noted_reads)
    return check_histories(access, variable);
  variable.noted.emplace_back(access, ordering_);
  ++access.warp.block->record.work;
}

}  // namespace warpjudge::emulator
