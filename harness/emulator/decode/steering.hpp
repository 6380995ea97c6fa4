#pragma once

#include <span>
#include <vector>

#include "harness/emulator/decode/passes.hpp"

namespace warpjudge::emulator {

/// Which of a function's loaded values decide what a thread does next. That tells a flag, which may
/// be read while another thread writes it, from data, which may not.
class Steering {
 public:
  Steering(const ptx::Function& function, std::span<const BasicBlock> blocks);

  /// Whether a register's value can reach a branch, a compare-and-swap, or an atomic minimum or
  /// maximum, or else an address in a function that fences. One that leaves the function or goes to
  /// local memory is taken to.
  bool steers(const ptx::Operand& value) const { return has(steers_, value); }
  /// Whether it does, and is loaded where an atomic on the same memory can come before any barrier.
  bool peeks(const ptx::Operand& value) const { return steers(value) && has(is_early_, value); }

 private:
  static bool has(const std::vector<bool>& set, const ptx::Operand& value) {
    return value.kind == ptx::Operand::Kind::reg && value.value < set.size() && set[value.value];
  }
  void follow_values(const ptx::Function& function);
  void find_early_loads(const ptx::Function& function, std::span<const BasicBlock> blocks);

  /// By register. Both are empty for a function with no strong access.
  std::vector<bool> steers_;
  std::vector<bool> is_early_;
};

}  // namespace warpjudge::emulator
