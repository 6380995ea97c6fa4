#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "harness/problem/problem.hpp"

namespace warpjudge {

/// 128-bit FNV-1a over a sequence of texts, the same on every machine. Not cryptographic.
class Hasher {
 public:
  void add(std::string_view text);
  /// Only half the state, so that the steps cannot simply be run backwards to a pinned seed.
  std::uint64_t value() const { return static_cast<std::uint64_t>(state_ >> 64 ^ state_); }

 private:
  __uint128_t state_ = __uint128_t{0x6c62272e07bb0142} << 64 | 0x62b821756295c58d;
};

/// Covers a case's shapes and numbers, but not its points or whether it is hidden.
std::uint64_t hash_of_values(const Case& test);

/// Sixteen hexadecimal digits that cover all that grading reads, and no title, statement or alias.
std::string hash_of(const Problem& problem);

}  // namespace warpjudge
