#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

// Two registers are the same or apart, so a loop over lanes needs no test for overlap.
#ifdef __clang__
#define WARPJUDGE_INDEPENDENT_LANES
#else
#define WARPJUDGE_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

namespace warpjudge::emulator {

constexpr unsigned warp_size = 32;

/// One bit for each lane of a warp.
using Mask = std::uint32_t;
constexpr Mask all_lanes = ~Mask{0};

template <typename T>
using Lanes = std::array<T, warp_size>;

constexpr Mask bit(unsigned lane) { return Mask{1} << lane; }
constexpr unsigned first_lane(Mask lanes) { return std::countr_zero(lanes); }
constexpr bool is_one_lane(Mask lanes) { return (lanes & (lanes - 1)) == 0; }

/// `for (const unsigned lane : each(mask))` visits the set bits, lowest first.
constexpr auto each(Mask mask) {
  struct Bits {
    Mask rest;

    constexpr Bits begin() const { return *this; }
    constexpr Bits end() const { return {0}; }
    constexpr unsigned operator*() const { return first_lane(rest); }
    constexpr void operator++() { rest &= rest - 1; }
    constexpr bool operator!=(const Bits& other) const { return rest != other.rest; }
  };
  return Bits{mask};
}

/// bit(lane) as a table, which lets loops between masks and lanes become vector code.
template <typename Word>
inline constexpr Lanes<Word> lane_bits = [] {
  Lanes<Word> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = bit(lane);
  return bits;
}();

/// The lanes whose mask is this one.
inline Mask lanes_naming(const Lanes<Mask>& masks, Mask named) {
  Mask alike = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    alike |= masks[lane] == named ? lane_bits<Mask>[lane] : 0;
  return alike;
}

/// Eight lanes' words. GCC moves arrays 16 bytes at a time even for AVX2, and a 32-byte load must
/// then wait for two such stores to reach the cache; so whole registers are moved as these.
typedef std::uint32_t Octet __attribute__((vector_size(32), aligned(1), may_alias));

template <std::size_t bytes>
void copy_octets(void* to, const void* from) {
  for (std::size_t i = 0; i < bytes / sizeof(Octet); ++i) {
    static_cast<Octet*>(to)[i] = static_cast<const Octet*>(from)[i];
  }
}

/// Copies the chosen lanes.
template <typename Word>
void blend(Lanes<Word>& to, const Lanes<Word>& from, Mask lanes) {
  if (lanes == all_lanes) return copy_octets<sizeof to>(&to, &from);
  WARPJUDGE_INDEPENDENT_LANES
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const Word kept = Word{0} - Word{(lanes & lane_bits<Word>[lane]) == 0};
    to[lane] = (to[lane] & kept) | (from[lane] & ~kept);
  }
}

inline void blend(Mask& to, Mask from, Mask lanes) { to = (to & ~lanes) | (from & lanes); }

}  // namespace warpjudge::emulator
