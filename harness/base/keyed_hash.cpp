#include "harness/base/keyed_hash.hpp"

#include <bit>

namespace warpjudge {

std::uint64_t keyed_hash(std::array<std::uint64_t, 2> key, std::span<const std::uint64_t> words) {
  std::uint64_t a = key[0] ^ 0x736f6d6570736575;
  std::uint64_t b = key[1] ^ 0x646f72616e646f6d;
  std::uint64_t c = key[0] ^ 0x6c7967656e657261;
  std::uint64_t d = key[1] ^ 0x7465646279746573;
  const auto mix = [](std::uint64_t& sum, std::uint64_t& other, int turn) {
    sum += other;
    other = std::rotl(other, turn) ^ sum;
  };
  const auto stir = [&](int rounds) {
    while (rounds-- > 0) {
      mix(a, b, 13);
      a = std::rotl(a, 32);
      mix(c, d, 16);
      mix(a, d, 21);
      mix(c, b, 17);
      c = std::rotl(c, 32);
    }
  };
  const auto absorb = [&](std::uint64_t word) {
    d ^= word;
    stir(2);
    a ^= word;
  };
  for (const std::uint64_t word : words) absorb(word);
  absorb(std::uint64_t{words.size_bytes()} << 56);
  c ^= 0xff;
  stir(4);
  return a ^ b ^ c ^ d;
}

}  // namespace warpjudge
