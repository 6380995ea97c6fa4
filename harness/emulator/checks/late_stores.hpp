#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "harness/emulator/execute/block.hpp"

namespace warpjudge::emulator {

/// A volatile or relaxed store to global memory may reach other blocks late, until its own block
/// fences. In a Variation, the first such read from another block therefore finds the old value.
/// A flag is read again, but data that was published with no fence is not.
class LateStores {
 public:
  /// Before each write to global memory.
  void write(const Access& access);
  void fence(const Block& block);
  /// Before a strong load from global memory.
  void serve(Access& access);

 private:
  static constexpr std::size_t max_bytes = 8;

  struct Store {
    std::uint64_t block = 0;
    /// How many fences the block had passed.
    std::uint32_t fences = 0;
    std::uint32_t bytes = 0;
    std::array<std::byte, max_bytes> old{};
  };

  /// Forgets the stores that a lane's access overlaps.
  void settle(const Access& access, unsigned lane);
  std::uint32_t& fences_of(std::uint64_t block);

  std::unordered_map<Address, Store> stores_;
  /// By the blocks' serial numbers.
  std::vector<std::uint32_t> fences_;
  alignas(32) std::array<std::byte, warp_size * max_bytes> served_{};
};

}  // namespace warpjudge::emulator
