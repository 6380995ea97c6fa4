#pragma once

#include <cstdint>
#include <vector>

#include "harness/ptx/module.hpp"

namespace warpjudge::emulator {

/// Statements that run one after another, entered only at the first.
struct BasicBlock {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// Control may go on to the statement at `end`.
  bool falls_through = true;
};

/// The function's reachable blocks: the entry first, each after all that lead to it except by a
/// loop, and each loop's together. The compiler's own order moves rare paths to the end, where
/// lanes that took them would never catch up. The function's end is a block with no statements.
std::vector<BasicBlock> lay_out(const ptx::Function& function);

}  // namespace warpjudge::emulator
