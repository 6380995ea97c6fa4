// The bounds check, which every load and store makes.

#include <optional>

#include "harness/emulator/access.hpp"
#include "harness/emulator/decode/decoder.hpp"

namespace warpjudge::emulator {
namespace {

Mask valid_local_lanes(Access& access, Mask lanes, std::uint64_t misaligned) {
  const Warp& warp = access.warp;
  const std::uint32_t bytes = access.instruction.memory.bytes;
  Mask valid = 0;
  for (const unsigned lane : each(lanes)) {
    std::uint64_t& offset = access.offsets[lane];
    const std::uint32_t top = warp.stack_top[lane];
    if (offset < top && offset + bytes <= top && (offset & misaligned) == 0) valid |= bit(lane);
    offset += std::uint64_t{lane} * warp.stack_stride;
  }
  return valid;
}

/// `last` is the greatest valid offset.
Mask valid_lanes(Access& access, Mask lanes, std::uint64_t last, std::uint64_t misaligned) {
  const Lanes<std::uint64_t>& offsets = access.offsets;
  const std::uint64_t bytes = access.instruction.memory.bytes;
  const std::uint64_t forbidden = misaligned | std::uint64_t{1} << 63;
  const auto flaws = [&](std::uint64_t offset) {
    return (offset & forbidden) | ((last - offset) & std::uint64_t{1} << 63);
  };
  if (lanes == all_lanes) {
    std::uint64_t any_flaws = 0;
    std::uint64_t gaps = 0;
    std::uint64_t expected = offsets[0];
    for (unsigned lane = 0; lane < warp_size; ++lane, expected += bytes) {
      any_flaws |= flaws(offsets[lane]);
      gaps |= offsets[lane] ^ expected;
    }
    access.is_contiguous = (any_flaws | gaps) == 0;
    if (any_flaws == 0) return lanes;
  }
  if (is_one_lane(lanes)) return flaws(offsets[first_lane(lanes)]) == 0 ? lanes : 0;
  std::uint64_t valid = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    valid |= flaws(offsets[lane]) == 0 ? lane_bits<std::uint64_t>[lane] : 0;
  }
  return valid & lanes;
}

/// Scattered lanes miss the processor's caches, which takes far longer than an instruction.
std::uint32_t cache_lines(const Access& access) {
  if (access.is_contiguous) return access.instruction.memory.bytes / 2;
  if (is_one_lane(access.lanes)) return 1;
  std::uint64_t starts = 1;
  for (unsigned lane = 1; lane < warp_size; ++lane) {
    const bool is_apart = (access.offsets[lane] ^ access.offsets[lane - 1]) >> 6 != 0;
    starts |= is_apart ? lane_bits<std::uint64_t>[lane] : 0;
  }
  return std::popcount(starts & access.lanes);
}

/// Sets the access's region from one lane's address, and gives the region's own. Nothing if the
/// instruction may not touch it.
std::optional<Address> find_region(Access& access, Address address) {
  Block& block = *access.warp.block;
  const MemoryUse& use = access.instruction.memory;
  const Region* region = region_at(block.grid, use.space, address);
  if (region == nullptr || region->is_freed || (region->spec.read_only && is_write(use.role)))
    return std::nullopt;
  access.region = region;
  access.data = region->space == Space::local ? access.warp.stack.data() : region->data;
  if (region->space != Space::shared) return region->address;
  access.data = block.shared.data() + region->position;
  return region->address +
         (use.space == Space::shared ? 0 : block.grid.memory.start_of(Window::shared));
}

/// Fills in the access for those lanes that validly reach the same region as the first does.
template <typename Word>
void locate(Access& access, Mask lanes, const Lanes<Word>& addresses, std::uint64_t displacement) {
  const MemoryUse& use = access.instruction.memory;
  const unsigned first = first_lane(lanes);
  access.lanes = 0;
  access.is_contiguous = false;
  const std::optional<Address> start = find_region(access, addresses[first] + displacement);
  if (!start) return;

  const std::uint64_t kept = use.space == Space::shared ? 0xffffffff : ~std::uint64_t{0};
  const auto offset_of = [&, from = *start](unsigned lane) {
    return ((addresses[lane] + displacement) & kept) - from;
  };
  if (is_one_lane(lanes)) {
    access.offsets[first] = offset_of(first);
  } else {
    for (unsigned lane = 0; lane < warp_size; ++lane) access.offsets[lane] = offset_of(lane);
  }

  // Processors that run host code do not mind alignment.
  const std::uint64_t misaligned = access.warp.block->grid.memory.is_host() ? 0 : use.bytes - 1;
  const Region& region = *access.region;
  if (region.space == Space::local) {
    access.lanes = valid_local_lanes(access, lanes, misaligned);
  } else if (region.spec.bytes >= use.bytes) {
    access.lanes = valid_lanes(access, lanes, region.spec.bytes - use.bytes, misaligned);
  }
}

template <typename Word>
Mask admit(Access& access, Mask lanes, const void* words, std::uint64_t displacement) {
  const auto& addresses = *static_cast<const Lanes<Word>*>(words);
  const Instruction& instruction = access.instruction;
  Block& block = *access.warp.block;
  locate(access, lanes, addresses, displacement);
  const unsigned first = first_lane(lanes);
  if ((access.lanes & bit(first)) == 0) {
    refuse_access(access, first, addresses[first] + displacement);
    access.lanes = 0;
    return lanes & ~bit(first);
  }
  const Mask left = lanes & ~access.lanes;
  if (left != 0) block.record.work += cost::access;
  if (access.region->space == Space::global)
    block.record.work += cache_lines(access) * cost::cache_line;
  if (block.observer != nullptr && instruction.memory.space != Space::param)
    block.observer->access(access);
  return left;
}

template <typename Word>
[[gnu::flatten]] WARPJUDGE_AVX2 Mask admit_with_avx2(Access& access, Mask lanes, const void* words,
                                                     std::uint64_t displacement) {
  return admit<Word>(access, lanes, words, displacement);
}

}  // namespace

Locator locator(bool has_narrow_addresses, bool uses_avx2) {
  if (has_narrow_addresses)
    return uses_avx2 ? admit_with_avx2<std::uint32_t> : admit<std::uint32_t>;
  return uses_avx2 ? admit_with_avx2<std::uint64_t> : admit<std::uint64_t>;
}

}  // namespace warpjudge::emulator
