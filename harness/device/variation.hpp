#pragma once

#include <cstdint>
#include <optional>

namespace warpjudge {

/// One of the ways in which a GPU is free to run a submission. The emulator can take any of them.
struct Variation {
  enum class Order : std::uint8_t {
    /// Blocks, warps and lanes go lowest first, and each goes on for as long as it can.
    usual,
    /// The same, highest first.
    reversed,
    /// Several blocks run at once, and take turns at each atomic or volatile access.
    interleaved,
    /// The order and the turns are drawn from the seed.
    shuffled,
    last = shuffled,
  };

  Order order = Order::usual;
  std::uint64_t seed = 0;
  /// What a read finds in the bytes that nothing has written, lowest first and over again.
  std::optional<std::uint64_t> garbage;
  /// If not 0, only kernels' reads on this line find the garbage.
  int garbage_line = 0;
  /// Only this kernel takes the order. They count from 0, as they are first launched.
  std::optional<std::uint32_t> only_kernel;

  bool is_varied() const { return order != Order::usual || garbage; }
};

}  // namespace warpjudge
