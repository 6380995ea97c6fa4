#pragma once

#include "harness/emulator/checks/ordering.hpp"
#include "harness/emulator/checks/shadow.hpp"

namespace warpjudge::emulator {

/// Finds races on, and reads of unwritten, global memory.
void check_global(const Access& access, Shadow& shadow, Ordering& ordering, Reporter& reporter);

}  // namespace warpjudge::emulator
