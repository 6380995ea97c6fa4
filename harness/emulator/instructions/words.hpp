#pragma once

// The integer types, by their names in PTX.

#include <cstdint>

namespace warpjudge::emulator {

using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

template <typename T>
constexpr u32 bits_in = 8 * sizeof(T);

}  // namespace warpjudge::emulator
