#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace warpjudge {

/// SipHash-2-4 of whole little-endian words. Its results tell nothing of the key, nor of each
/// other.
std::uint64_t keyed_hash(std::array<std::uint64_t, 2> key, std::span<const std::uint64_t> words);

}  // namespace warpjudge
