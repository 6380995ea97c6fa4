#include "harness/emulator/checks/late_stores.hpp"

#include <cstring>

#include "harness/emulator/checks/histories.hpp"
#include "harness/emulator/costs.hpp"

namespace warpjudge::emulator {

std::uint32_t& LateStores::fences_of(std::uint64_t block) {
  if (block >= fences_.size()) fences_.resize(block + 1);
  return fences_[block];
}

void LateStores::fence(const Block& block) { ++fences_of(block.serial); }

void LateStores::settle(const Access& access, unsigned lane) {
  const Address start = access.region->address + access.offsets[lane];
  access.warp.block->record.work += cost::signal;
  for (Address word = start / word_bytes * word_bytes;
       word < start + access.instruction.memory.bytes; word += word_bytes)
    stores_.erase(word);
  const auto wide = stores_.find(start / max_bytes * max_bytes);
  if (wide != stores_.end() && wide->second.bytes == max_bytes) stores_.erase(wide);
}

void LateStores::write(const Access& access) {
  const MemoryUse& use = access.instruction.memory;
  const Block& block = *access.warp.block;
  if (use.order.releases && use.order.scope == Scope::device) fence(block);
  const bool can_be_late =
      use.role == Role::strong_write && use.bytes >= word_bytes && use.bytes <= max_bytes;
  if (!can_be_late && stores_.empty()) return;
  for (const unsigned lane : each(access.lanes)) {
    settle(access, lane);
    if (!can_be_late) continue;
    Store store{block.serial, fences_of(block.serial), use.bytes};
    std::memcpy(store.old.data(), access.data + access.offsets[lane], use.bytes);
    stores_[access.region->address + access.offsets[lane]] = store;
  }
}

void LateStores::serve(Access& access) {
  if (stores_.empty()) return;
  const std::size_t bytes = access.instruction.memory.bytes;
  Mask late = 0;
  for (const unsigned lane : each(access.lanes)) {
    const auto found = stores_.find(access.region->address + access.offsets[lane]);
    if (found == stores_.end()) continue;
    const Store& store = found->second;
    if (store.bytes != bytes || store.block == access.warp.block->serial ||
        store.fences != fences_of(store.block))
      continue;
    late |= bit(lane);
    std::memcpy(&served_[lane * bytes], store.old.data(), bytes);
  }
  for (const unsigned lane : each(access.lanes)) settle(access, lane);
  if (late == 0) return;
  for (const unsigned lane : each(access.lanes & ~late))
    std::memcpy(&served_[lane * bytes], access.data + access.offsets[lane], bytes);
  for (const unsigned lane : each(access.lanes)) access.offsets[lane] = lane * bytes;
  access.data = served_.data();
}

}  // namespace warpjudge::emulator
