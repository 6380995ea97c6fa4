#pragma once

#include <cstdint>

#include "harness/compile/image.hpp"
#include "harness/device/card.hpp"

namespace warpjudge {

/// How many of a kernel's blocks each resource lets one multiprocessor hold at once.
struct Occupancy {
  int by_threads = 0;
  int by_registers = 0;
  int by_shared_memory = 0;
  int by_blocks = 0;

  /// The least of them. Zero means that such a block cannot launch.
  int blocks() const;
};

/// `threads` must be at least 1.
Occupancy occupancy(const Card& card, const KernelResources& kernel, int threads,
                    std::uint64_t dynamic_shared_bytes);

}  // namespace warpjudge
