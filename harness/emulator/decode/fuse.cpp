#include "harness/emulator/decode/fuse.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace warpjudge::emulator {
namespace {

using Kind = ptx::Operand::Kind;

/// What follows the name in a fusable opcode; else empty.
std::string_view fusable_suffix(const ptx::Statement& statement) {
  static constexpr std::array<std::string_view, 7> suffixes{".f32",   ".f64",  ".ftz.f32", ".f16",
                                                            ".f16x2", ".bf16", ".bf16x2"};
  if (statement.operands.size() != 3 || statement.opcode.size() < 4) return {};
  const auto* const found =
      std::ranges::find(suffixes, std::string_view(statement.opcode).substr(3));
  return found == suffixes.end() ? std::string_view{} : *found;
}

class Fuser {
 public:
  Fuser(const ptx::Function& function, std::span<const BasicBlock> blocks)
      : function_(function), usages_(find_usage(function, blocks)), last_write_(usages_.size()) {}

  void scan(const BasicBlock& block) {
    for (std::uint32_t at = block.begin; at < block.end; ++at) {
      const ptx::Statement& statement = function_.statements[at];
      if (statement.opcode.starts_with("add") || statement.opcode.starts_with("sub")) {
        if (!fusable_suffix(statement).empty() && !try_fuse(at, 1)) try_fuse(at, 2);
      }
      for_each_register(statement, [&](std::size_t index, bool is_written) {
        if (is_written) last_write_[index] = at + 1;
      });
    }
  }

  std::optional<ptx::Function> result;

 private:
  /// Whether the operand has one value from just before statement `from` to just before `to`.
  bool is_steady(const ptx::Operand& operand, std::uint32_t from, std::uint32_t to) const {
    return operand.kind != Kind::reg || last_write_[operand.value] <= from ||
           last_write_[operand.value] > to;
  }

  bool try_fuse(std::uint32_t at, std::size_t side) {
    const ptx::Statement& sum = function_.statements[at];
    const ptx::Operand& product = sum.operands[side];
    if (product.kind != Kind::reg) return false;
    const Usage& usage = usages_[product.value];
    if (!usage.is_temporary || usage.writes != 1 || usage.reads != 1) return false;
    const ptx::Statement& mul = function_.statements[usage.first];
    const std::string suffix(fusable_suffix(sum));
    if (!mul.opcode.starts_with("mul") || fusable_suffix(mul) != suffix) return false;
    if (!is_steady(mul.operands[1], usage.first, at) ||
        !is_steady(mul.operands[2], usage.first, at))
      return false;

    if (!result) result = function_;
    ptx::Statement& first = result->statements[usage.first];
    ptx::Statement& second = result->statements[at];
    second.opcode = "fma.rn" + suffix;
    second.operands = {sum.operands[0], mul.operands[1], mul.operands[2], sum.operands[3 - side]};
    first.opcode.clear();
    first.operands.clear();
    if (sum.opcode.starts_with("sub")) second.operands[side == 1 ? 3 : 1].is_negated ^= true;
    return true;
  }

  const ptx::Function& function_;
  std::vector<Usage> usages_;
  /// For each register, one more than the statement that last wrote it.
  std::vector<std::uint32_t> last_write_;
};

}  // namespace

std::optional<ptx::Function> fuse(const ptx::Function& function,
                                  std::span<const BasicBlock> blocks) {
  Fuser fuser(function, blocks);
  for (const BasicBlock& block : blocks) fuser.scan(block);
  return std::move(fuser.result);
}

}  // namespace warpjudge::emulator
