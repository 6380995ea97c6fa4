#include "harness/emulator/checks/unwritten.hpp"

#include <algorithm>
#include <cstring>

#include "harness/emulator/execute/wording.hpp"

namespace warpjudge::emulator {
namespace {

/// Calls `visit(word, flags)` for each word of a bit map that a range reaches, until it gives true.
template <typename Visit>
void for_each_word(std::uint64_t offset, std::uint64_t bytes, Visit visit) {
  for (const std::uint64_t end = offset + bytes; offset < end;) {
    const std::uint64_t count = std::min(end - offset, 64 - offset % 64);
    if (visit(offset / 64, ~std::uint64_t{0} >> (64 - count) << offset % 64)) return;
    offset += count;
  }
}

std::byte byte_of(std::uint64_t garbage, unsigned index) {
  return static_cast<std::byte>(garbage >> index % 8 * 8);
}

/// Whether it matters what the memory held before.
bool uses_old_value(const MemoryUse& use) {
  return !is_write(use.role) || use.role == Role::update || use.observes;
}

std::optional<std::uint64_t> garbage_for(const Warp& warp, unsigned lane,
                                         const Instruction& instruction) {
  const Variation& variation = warp.block->grid.variation;
  if (variation.garbage_line != 0 &&
      variation.garbage_line != place_of(warp, lane, instruction).line)
    return std::nullopt;
  return variation.garbage;
}

/// `missing` has a bit for each of the lane's bytes that is unwritten.
void read_unwritten(const Access& access, unsigned lane, std::uint64_t missing,
                    Reporter& reporter) {
  const std::uint32_t bytes = access.instruction.memory.bytes;
  reporter.unwritten(access, lane, missing + 1 != std::uint64_t{1} << bytes);
  const std::optional<std::uint64_t> garbage = garbage_for(access.warp, lane, access.instruction);
  if (!garbage || access.region->spec.read_only) return;
  for (const unsigned byte : each(missing))
    access.data[access.offsets[lane] + byte] = byte_of(*garbage, byte);
}

template <std::uint32_t bytes>
void track_stack(const Access& access, Reporter& reporter) {
  static constexpr std::array<std::uint8_t, bytes> written{};
  std::uint8_t* const flags = access.warp.stack_unwritten.data();
  if (is_write(access.instruction.memory.role)) {
    const Mask lanes = access.lanes;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      if (lanes == all_lanes || (lanes & bit(lane)) != 0)
        std::memcpy(flags + access.offsets[lane], written.data(), bytes);
    }
    return;
  }
  if (bytes == word_bytes && access.lanes == all_lanes) {
    std::uint32_t any = 0;
    for (const std::uint64_t offset : access.offsets) {
      std::uint32_t word = 0;
      std::memcpy(&word, flags + offset, sizeof word);
      any |= word;
    }
    if (any == 0) return;
  }
  for (const unsigned lane : each(access.lanes)) {
    const std::uint8_t* const own = flags + access.offsets[lane];
    if (std::memcmp(own, written.data(), bytes) == 0) continue;
    std::uint64_t missing = 0;
    for (std::uint32_t byte = 0; byte < bytes; ++byte) missing |= std::uint64_t{own[byte]} << byte;
    read_unwritten(access, lane, missing, reporter);
  }
}

}  // namespace

std::uint64_t WrittenBytes::mark(std::uint64_t offset, std::uint64_t bytes) const {
  std::uint64_t count = 0;
  for_each_word(offset, bytes, [&](std::uint64_t word, std::uint64_t flags) {
    const std::uint64_t fresh = flags & ~std::exchange(bits_[word], bits_[word] | flags);
    count += ~fresh == 0 ? 64 : fresh == 0 ? 0 : std::popcount(fresh);
    return false;
  });
  return count;
}

std::optional<std::uint64_t> WrittenBytes::first_unwritten(std::uint64_t offset,
                                                           std::uint64_t bytes) const {
  std::optional<std::uint64_t> first;
  for_each_word(offset, bytes, [&](std::uint64_t word, std::uint64_t flags) {
    if ((flags & ~bits_[word]) != 0) first = word * 64 + std::countr_zero(flags & ~bits_[word]);
    return first.has_value();
  });
  return first;
}

void WrittenBytes::fill_unwritten(std::byte* data, std::uint64_t offset, std::uint64_t bytes,
                                  std::uint64_t garbage) const {
  for_each_word(offset, bytes, [&](std::uint64_t word, std::uint64_t flags) {
    for (std::uint64_t rest = flags & ~bits_[word]; rest != 0; rest &= rest - 1)
      data[word * 64 + std::countr_zero(rest)] = byte_of(garbage, std::countr_zero(rest));
    return false;
  });
}

std::uint64_t WrittenBytes::track(const Access& access, Mask lanes, Reporter& reporter) const {
  const MemoryUse& use = access.instruction.memory;
  const bool reads = uses_old_value(use);
  const bool writes = is_write(use.role);
  if (access.is_contiguous) {
    const std::uint64_t start = access.offsets[first_lane(lanes)];
    const std::uint64_t bytes = access.offsets[std::bit_width(lanes) - 1] + use.bytes - start;
    if (!reads) return mark(start, bytes);
    if (!first_unwritten(start, bytes)) return 0;
  }
  const std::uint64_t whole = (std::uint64_t{1} << use.bytes) - 1;
  std::uint64_t count = 0;
  for (const unsigned lane : each(lanes)) {
    const std::uint64_t offset = access.offsets[lane];
    const std::uint64_t missing = ~bits_[offset / 64] >> offset % 64 & whole;
    if (missing == 0) continue;
    if (reads) read_unwritten(access, lane, missing, reporter);
    if (!writes) continue;
    bits_[offset / 64] |= whole << offset % 64;
    count += missing == whole ? use.bytes : std::popcount(missing);
  }
  return count;
}

void track_local(const Access& access, Reporter& reporter) {
  static constexpr std::array trackers{track_stack<1>, track_stack<2>,  track_stack<4>,
                                       track_stack<8>, track_stack<16>, track_stack<32>};
  trackers[std::countr_zero(access.instruction.memory.bytes)](access, reporter);
}

void use_unset_register(Warp& warp, const Instruction& instruction, Mask lanes, SizedSlot slot,
                        Reporter& reporter) {
  reporter.unset_register(warp, instruction, first_lane(lanes));
  const std::optional<std::uint64_t> garbage = garbage_for(warp, first_lane(lanes), instruction);
  if (!garbage) return;
  if (slot.width == Width::predicate)
    return blend(warp.predicate(slot.slot), *garbage != 0 ? all_lanes : 0, lanes);
  const std::size_t bytes = slot.width == Width::wide ? 8 : 4;
  for (const unsigned lane : each(lanes))
    std::memcpy(warp.registers + slot.slot + lane * bytes, &*garbage, bytes);
}

}  // namespace warpjudge::emulator
