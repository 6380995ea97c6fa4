#include "harness/emulator/decode/steering.hpp"

#include <algorithm>
#include <map>

#include "harness/base/strings.hpp"
#include "harness/ptx/flow.hpp"

namespace warpjudge::emulator {
namespace {

bool is_strong_access(const ptx::Statement& statement) {
  const std::string& opcode = statement.opcode;
  return ptx::is_atomic(statement) ||
         (opcode.starts_with("ld.") && (contains(opcode, ".volatile") ||
                                        contains(opcode, ".relaxed") || contains(opcode, ".acq")));
}

bool is_fence(const ptx::Statement& statement) {
  return statement.opcode.starts_with("membar") || statement.opcode.starts_with("fence");
}

/// A bit for shared memory, and one for global.
unsigned spaces_of(const ptx::Statement& statement) {
  return contains(statement.opcode, ".shared") ? 1 : contains(statement.opcode, ".global") ? 2 : 3;
}

/// What each value is made from. Registers are its first nodes, and shared variables the rest.
class ValueGraph {
 public:
  explicit ValueGraph(const ptx::Function& function)
      : sources(function.registers.size()),
        variables_(function.registers.size()),
        is_kernel_(function.is_kernel),
        has_fence_(std::ranges::any_of(function.statements, is_fence)) {
    for (const ptx::Statement& statement : function.statements) name_variable(statement);
    for (const ptx::Statement& statement : function.statements) add(statement);
  }

  std::vector<std::vector<std::size_t>> sources;
  std::vector<std::size_t> steering;

 private:
  static constexpr char parameter_mark = '#';

  /// Empty where the variable is not known.
  std::string variable_of(const ptx::Operand& operand) const {
    using Kind = ptx::Operand::Kind;
    if (operand.kind == Kind::reg) return variables_[operand.value];
    if (operand.kind == Kind::local) return std::to_string(operand.value);
    return operand.kind == Kind::symbol && !operand.name.starts_with('%') ? operand.name : "";
  }

  void name_variable(const ptx::Statement& statement) {
    const std::vector<ptx::Operand>& operands = statement.operands;
    if (operands.empty() || operands[0].kind != ptx::Operand::Kind::reg) return;
    std::string& variable = variables_[operands[0].value];
    if (is_kernel_ && statement.opcode.starts_with("ld.param") && operands.size() == 2 &&
        operands[1].elements.size() == 1)
      variable = parameter_mark + std::to_string(operands[1].elements[0].value);
    // A parameter may be only an index into a variable.
    for (std::size_t i = 1; i < operands.size(); ++i) {
      const std::string name = variable_of(operands[i]);
      if (variable.empty() || (variable.starts_with(parameter_mark) && !name.empty()))
        variable = name;
    }
  }

  std::size_t node_of_memory(const ptx::Statement& statement) {
    const ptx::Operand* address = ptx::address_of(statement);
    std::string name = address != nullptr ? variable_of(address->elements[0]) : "";
    if (name.starts_with(parameter_mark) && contains(statement.opcode, ".shared")) name.clear();
    const auto [entry, is_new] = nodes_.try_emplace(name, sources.size());
    if (is_new) sources.emplace_back();
    return entry->second;
  }

  void add(const ptx::Statement& statement) {
    const std::string& opcode = statement.opcode;
    const ptx::Operand* address = ptx::address_of(statement);
    std::vector<std::size_t> read;
    std::vector<std::size_t> written;
    for_each_register(statement, [&](std::size_t index, bool is_written) {
      const auto is = [&](const ptx::Operand& operand) {
        return operand.kind == ptx::Operand::Kind::reg && operand.value == index;
      };
      if (is_written) return written.push_back(index);
      if (statement.guard && is(*statement.guard)) return steering.push_back(index);
      if (address == nullptr || !is(address->elements[0])) return read.push_back(index);
      // An index can be published as a flag is.
      if (has_fence_) steering.push_back(index);
    });
    const bool may_be_shared = (spaces_of(statement) & 1) != 0;
    if (ptx::is_load(statement) && may_be_shared) read.push_back(node_of_memory(statement));
    if (ptx::is_store(statement) && may_be_shared) written.push_back(node_of_memory(statement));
    const bool decides =
        opcode.starts_with("brx") ||
        (opcode.starts_with("st.") && (!is_kernel_ || !ptx::is_store(statement))) ||
        (ptx::is_atomic(statement) &&
         (contains(opcode, ".cas") || contains(opcode, ".min") || contains(opcode, ".max")));
    if (decides) steering.insert(steering.end(), read.begin(), read.end());
    for (const std::size_t node : written)
      sources[node].insert(sources[node].end(), read.begin(), read.end());
  }

  /// For each register, the variable that it may point into.
  std::vector<std::string> variables_;
  std::map<std::string, std::size_t> nodes_;
  bool is_kernel_;
  bool has_fence_;
};

}  // namespace

Steering::Steering(const ptx::Function& function, std::span<const BasicBlock> blocks) {
  if (std::ranges::none_of(function.statements, is_strong_access)) return;
  follow_values(function);
  find_early_loads(function, blocks);
}

void Steering::follow_values(const ptx::Function& function) {
  ValueGraph graph(function);
  steers_.resize(graph.sources.size());
  for (std::vector<std::size_t>& pending = graph.steering; !pending.empty();) {
    const std::size_t node = pending.back();
    pending.pop_back();
    if (steers_[node]) continue;
    steers_[node] = true;
    pending.insert(pending.end(), graph.sources[node].begin(), graph.sources[node].end());
  }
}

void Steering::find_early_loads(const ptx::Function& function, std::span<const BasicBlock> blocks) {
  is_early_.resize(function.registers.size());
  // For each statement that starts a block, the spaces of the atomics that can come from there on.
  std::vector<unsigned> ahead(function.statements.size() + 1);
  // The second pass follows each loop round to its top.
  for (int pass = 0; pass < 2; ++pass) {
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
      unsigned spaces = 0;
      for_each_successor(function, *block, [&](std::uint32_t next) { spaces |= ahead[next]; });
      for (std::uint32_t at = block->end; at-- > block->begin;) {
        const ptx::Statement& statement = function.statements[at];
        if (ptx::is_barrier(statement)) spaces = 0;
        if (ptx::is_atomic(statement)) spaces |= spaces_of(statement);
        if (!ptx::is_load(statement) || (spaces & spaces_of(statement)) == 0) continue;
        for_each_register(statement, [&](std::size_t index, bool is_written) {
          if (is_written) is_early_[index] = true;
        });
      }
      ahead[block->begin] = spaces;
    }
  }
}

}  // namespace warpjudge::emulator
