#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/emulator/decode/layout.hpp"

namespace warpjudge::emulator {

/// How a function uses one of its registers.
struct Usage {
  std::uint32_t writes = 0;
  std::uint32_t reads = 0;
  /// The statements that first and last mention it.
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  /// It is set, and then read, within one basic block. Such registers can share slots.
  bool is_temporary = false;
};

/// Calls `visit(index, is_written)` for each register that the statement mentions, reads first.
template <typename Visit>
void for_each_register(const ptx::Statement& statement, Visit visit) {
  const auto walk = [&](const auto& self, const ptx::Operand& operand, bool is_written) -> void {
    if (operand.kind == ptx::Operand::Kind::reg) visit(operand.value, is_written);
    const bool is_address = operand.kind == ptx::Operand::Kind::address;
    for (const ptx::Operand& element : operand.elements)
      self(self, element, is_written && !is_address);
  };
  if (statement.guard) walk(walk, *statement.guard, false);
  if (statement.operands.empty()) return;
  for (std::size_t i = 1; i < statement.operands.size(); ++i)
    walk(walk, statement.operands[i], false);
  const std::string& opcode = statement.opcode;
  const bool is_plain_barrier =
      opcode.starts_with("bar") && opcode.find(".red") == std::string::npos;
  const bool has_no_result = is_plain_barrier || opcode.starts_with("brx") ||
                             opcode.starts_with("call") || opcode.starts_with("nanosleep");
  walk(walk, statement.operands[0], !has_no_result);
}

/// One for each of the function's registers.
std::vector<Usage> find_usage(const ptx::Function& function, std::span<const BasicBlock> blocks);

}  // namespace warpjudge::emulator
