#include "harness/device/occupancy.hpp"

#include <algorithm>

#include "harness/base/shape.hpp"

namespace warpjudge {

int Occupancy::blocks() const {
  return std::min({by_threads, by_registers, by_shared_memory, by_blocks});
}

Occupancy occupancy(const Card& card, const KernelResources& kernel, int threads,
                    std::uint64_t dynamic_shared_bytes) {
  // A warp takes its registers in steps of 256, from one of the multiprocessor's four quarters.
  constexpr int quarters = 4;
  const int warps = static_cast<int>(divide_up(threads, 32));
  const auto warp_registers = static_cast<int>(round_up(std::max(kernel.registers, 1) * 32, 256));
  const int register_warps =
      card.registers_per_multiprocessor / quarters / warp_registers * quarters;

  const bool reserves_shared = card.architecture >= 80;
  const std::uint64_t shared =
      round_up(kernel.shared_bytes + dynamic_shared_bytes + (reserves_shared ? 1024 : 0),
               reserves_shared ? 128 : 256);
  return {
      card.threads_per_multiprocessor / 32 / warps, register_warps / warps,
      static_cast<int>(card.shared_bytes_per_multiprocessor / std::max<std::uint64_t>(shared, 1)),
      card.blocks_per_multiprocessor};
}

}  // namespace warpjudge
