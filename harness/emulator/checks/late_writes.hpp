#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "harness/emulator/execute/block.hpp"

namespace warpjudge::emulator {

/// A strong write to global memory may reach other blocks late, until its own block fences. In a
/// Variation, the first strong read from another block therefore misses it. A flag is read again,
/// but data that was published with no fence is not.
class LateWrites {
 public:
  /// Before each access to global memory.
  void prepare(const Access& access);
  void fence(const Block& block);
  /// After that, for a strong load. It may point the load at older values.
  void serve(Access& access);
  /// In place of a lane's atomic whose result is not used.
  void put_off(const Access& access, unsigned lane, const AtomicChange& change);
  /// At the end of the launch.
  void finish();

 private:
  static constexpr std::size_t max_bytes = 8;

  struct Origin {
    std::uint64_t block = 0;
    /// How many fences the block had passed.
    std::uint32_t fences = 0;
    std::uint32_t bytes = 0;
  };

  /// A store is made at once, and an atomic when it can wait no longer.
  struct Store {
    Origin origin;
    std::array<std::byte, max_bytes> old{};
  };
  struct Atomic {
    Origin origin;
    std::byte* place = nullptr;
    AtomicChange change;
    bool was_missed = false;
  };

  Origin origin_of(const Access& access);
  bool can_miss(const Access& access, Origin write);
  void forget_stores(const Access& access, unsigned lane);
  void apply_atomics(const Access& access, unsigned lane);
  std::uint32_t& fences_of(std::uint64_t block);

  std::unordered_map<Address, Store> stores_;
  /// Oldest first, by the address of the eight bytes that hold them.
  std::unordered_map<Address, std::vector<Atomic>> atomics_;
  /// By the blocks' serial numbers.
  std::vector<std::uint32_t> fences_;
  alignas(32) std::array<std::byte, warp_size * max_bytes> served_{};
};

}  // namespace warpjudge::emulator
