#pragma once

#include <bit>
#include <cstdint>

/// What things cost on the WorkMeter, in units of one simple instruction for one warp. Each is set
/// so that a loop of nothing else still runs near the meter's rate; bench/emulator measures that.
namespace warpjudge::emulator::cost {

constexpr std::uint32_t access = 2;
/// For each cache line that an access touches, in a buffer that fits the processor's caches and in
/// one that does not.
constexpr std::uint32_t near_line = 1;
constexpr std::uint32_t far_line = 3;
constexpr std::uint64_t cached_bytes = 8 << 20;
/// The same for each stretch of a buffer whose records the checks fetch. They are four times its
/// size.
constexpr std::uint32_t near_stripe = 5;
constexpr std::uint32_t far_stripe = 26;
/// For each word where two accesses are not simply ordered.
constexpr std::uint32_t conflict = 2;
/// For each word that a thread signals through or waits on, and each part of a clock that it joins.
constexpr std::uint32_t signal = 4;
constexpr std::uint32_t clock_node = 2;
constexpr std::uint32_t local_lanes_per_unit = 4;
constexpr std::uint32_t atomic = 16;
constexpr std::uint32_t barrier = 3;
/// For each group of a divergent warp, when the next to run is chosen.
constexpr std::uint32_t group = 1;
/// For each lane.
constexpr std::uint32_t call = 4;
constexpr std::uint32_t print = 60;
constexpr std::uint32_t host_call = 20;
constexpr std::uint32_t warp_start = 2;
constexpr std::uint32_t block_start = 6;
constexpr std::uint32_t launch = 300;
/// An allocation, release, copy or fill, apart from its bytes.
constexpr std::uint32_t request = 100;
/// Clearing or copying memory that is likely in the cache, and memory that is not.
constexpr std::uint32_t warm_bytes_per_unit = 256;
constexpr std::uint32_t cold_bytes_per_unit = 32;

/// Comparing lanes' accesses with the records of each word.
constexpr std::uint64_t checked_words(std::uint32_t lanes, std::uint64_t words) {
  return 1 + std::popcount(lanes) * words / 2;
}

/// Looking through what the checks know of a buffer.
constexpr std::uint64_t search(std::uint64_t bytes) { return 1 + bytes / 1024; }

/// New memory is cleared when it is first touched, a huge page at a time.
constexpr std::uint64_t allocation(std::uint64_t bytes) { return request + bytes / 128; }

}  // namespace warpjudge::emulator::cost
