#include "harness/emulator/checks/late_writes.hpp"

#include <cstring>

#include "harness/emulator/checks/histories.hpp"
#include "harness/emulator/costs.hpp"

namespace warpjudge::emulator {
namespace {

constexpr std::size_t max_late_atomics = 8;

Address address_in(const Access& access, unsigned lane) {
  return access.region->address + access.offsets[lane];
}

}  // namespace

std::uint32_t& LateWrites::fences_of(std::uint64_t block) {
  if (block >= fences_.size()) fences_.resize(block + 1);
  return fences_[block];
}

void LateWrites::fence(const Block& block) { ++fences_of(block.serial); }

LateWrites::Origin LateWrites::origin_of(const Access& access) {
  const std::uint64_t block = access.warp.block->serial;
  return {block, fences_of(block), access.instruction.memory.bytes};
}

bool LateWrites::can_miss(const Access& access, Origin write) {
  return write.bytes == access.instruction.memory.bytes &&
         write.block != access.warp.block->serial && write.fences == fences_of(write.block);
}

void LateWrites::forget_stores(const Access& access, unsigned lane) {
  const Address start = address_in(access, lane);
  for (Address word = start / word_bytes * word_bytes;
       word < start + access.instruction.memory.bytes; word += word_bytes)
    stores_.erase(word);
  const auto wide = stores_.find(start / max_bytes * max_bytes);
  if (wide != stores_.end() && wide->second.origin.bytes == max_bytes) stores_.erase(wide);
}

void LateWrites::apply_atomics(const Access& access, unsigned lane) {
  const MemoryUse& use = access.instruction.memory;
  const bool reads_strongly = use.observes || use.manner == Manner::volatile_read;
  const Address start = address_in(access, lane);
  const std::byte* const first = access.data + access.offsets[lane];
  for (Address key = start / max_bytes * max_bytes; key < start + use.bytes; key += max_bytes) {
    const auto found = atomics_.find(key);
    if (found == atomics_.end()) continue;
    std::vector<Atomic>& late = found->second;
    const auto overlaps = [&](const Atomic& atomic) {
      return atomic.place < first + use.bytes && first < atomic.place + atomic.origin.bytes;
    };
    std::erase_if(late, [&](const Atomic& atomic) {
      const bool stays = !overlaps(atomic) ||
                         (reads_strongly && !atomic.was_missed && can_miss(access, atomic.origin));
      if (!stays) atomic.change.apply(atomic.place, atomic.change);
      return !stays;
    });
    for (Atomic& atomic : late) atomic.was_missed |= overlaps(atomic);
    if (late.empty()) atomics_.erase(found);
  }
}

void LateWrites::prepare(const Access& access) {
  const MemoryUse& use = access.instruction.memory;
  if (use.order.releases && use.order.scope == Scope::device) fence(*access.warp.block);
  const bool can_be_late =
      use.role == Role::strong_write && use.bytes >= word_bytes && use.bytes <= max_bytes;
  const bool forgets = is_write(use.role) && !stores_.empty();
  const bool applies = !atomics_.empty() && (!is_atomic(use.role) || use.observes);
  if (access.region->spec.read_only || (!can_be_late && !forgets && !applies)) return;
  for (const unsigned lane : each(access.lanes)) {
    access.warp.block->record.work += cost::signal;
    if (applies) apply_atomics(access, lane);
    if (forgets) forget_stores(access, lane);
    if (!can_be_late) continue;
    Store store{origin_of(access)};
    std::memcpy(store.old.data(), access.data + access.offsets[lane], use.bytes);
    stores_[address_in(access, lane)] = store;
  }
}

void LateWrites::serve(Access& access) {
  if (stores_.empty()) return;
  const std::size_t bytes = access.instruction.memory.bytes;
  Mask late = 0;
  for (const unsigned lane : each(access.lanes)) {
    access.warp.block->record.work += cost::signal;
    const auto found = stores_.find(address_in(access, lane));
    if (found == stores_.end() || !can_miss(access, found->second.origin)) continue;
    late |= bit(lane);
    std::memcpy(&served_[lane * bytes], found->second.old.data(), bytes);
  }
  for (const unsigned lane : each(access.lanes)) forget_stores(access, lane);
  if (late == 0) return;
  for (const unsigned lane : each(access.lanes & ~late))
    std::memcpy(&served_[lane * bytes], access.data + access.offsets[lane], bytes);
  for (const unsigned lane : each(access.lanes)) access.offsets[lane] = lane * bytes;
  access.data = served_.data();
}

void LateWrites::put_off(const Access& access, unsigned lane, const AtomicChange& change) {
  access.warp.block->record.work += 2 * cost::signal;
  std::vector<Atomic>& late = atomics_[address_in(access, lane) / max_bytes * max_bytes];
  if (late.size() == max_late_atomics) {
    late.front().change.apply(late.front().place, late.front().change);
    late.erase(late.begin());
  }
  late.push_back({origin_of(access), access.data + access.offsets[lane], change});
}

void LateWrites::finish() {
  for (const auto& [key, late] : std::exchange(atomics_, {})) {
    for (const Atomic& atomic : late) atomic.change.apply(atomic.place, atomic.change);
  }
}

}  // namespace warpjudge::emulator
