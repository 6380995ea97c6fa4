#pragma once

#include "harness/emulator/checks/order/ordering.hpp"
#include "harness/emulator/checks/shadow.hpp"

namespace warpjudge::emulator {

/// Finds races on, and reads of unwritten, global memory.
void check_global(const Access& access, Shadow& shadow, Ordering& ordering, Reporter& reporter);

/// Records a launch's reads of `__constant__` variables, which only another stream can race with.
class ConstantReads {
 public:
  void note(const Access& access, Shadow& shadow);

 private:
  /// Reads that are recorded already, as most are, by their address and size.
  std::array<std::uint64_t, 1024> recent_{};
};

}  // namespace warpjudge::emulator
