#pragma once

#include <optional>
#include <span>
#include <vector>

#include "harness/emulator/decode/usage.hpp"

namespace warpjudge::emulator {

/// ptxas makes one fma of a `mul` and an `add` or `sub` that carry no rounding mode, which changes
/// the last bit. This does the same where only such sums in the same basic block use the product.
/// Of two products, one with no other use is fused, and else the first operand. The `mul` is left
/// as a statement with no opcode or as a `mov`, and a subtraction marks an operand as negated.
/// Nothing if there is none to fuse.
std::optional<ptx::Function> fuse(const ptx::Function& function,
                                  std::span<const BasicBlock> blocks);

}  // namespace warpjudge::emulator
