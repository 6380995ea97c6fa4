#include <map>

#include "harness/emulator/decode/passes.hpp"
#include "harness/emulator/decode/symbols.hpp"

namespace warpjudge::emulator {

std::optional<ptx::Function> tag_local_objects(const ptx::Function& function, Symbols& symbols,
                                               const Routine& routine, Code& program) {
  using Kind = ptx::Operand::Kind;
  // The registers that hold the variable's address, as a local and as a generic one.
  std::set<std::uint64_t> bases;
  Location depot;
  std::map<std::uint64_t, std::vector<std::size_t>> makers;
  for (std::size_t at = 0; at < function.statements.size(); ++at) {
    const ptx::Statement& statement = function.statements[at];
    const std::vector<ptx::Operand>& operands = statement.operands;
    if (operands.size() < 2 || operands[0].kind != Kind::reg) continue;
    const ptx::Operand& from = operands[1];
    const bool is_from_base = from.kind == Kind::reg && bases.contains(from.value);
    if (statement.opcode.starts_with("mov.") && from.kind == Kind::local && from.offset == 0 &&
        function.locals[from.value].name.starts_with("__local_depot") && bases.empty()) {
      depot = symbols.locate(from).value_or(Location());
      bases.insert(operands[0].value);
    } else if (is_from_base && statement.opcode == "cvta.local.u64") {
      bases.insert(operands[0].value);
    } else if (is_from_base && statement.opcode == "add.u64" && operands.size() == 3 &&
               operands[2].kind == Kind::integer && operands[2].value < depot.bytes) {
      makers[operands[2].value].push_back(at);
    }
  }
  if (makers.empty() || program.local_objects.size() + makers.size() >= local_tag_count)
    return std::nullopt;

  ptx::Function tagged = function;
  for (auto object = makers.begin(); object != makers.end(); ++object) {
    const std::uint64_t start = object->first;
    const auto next = std::next(object);
    const std::uint64_t end = next == makers.end() ? depot.bytes : next->first;
    program.local_objects.push_back({static_cast<std::uint32_t>(&routine - program.routines.data()),
                                     {static_cast<std::uint32_t>(depot.offset + start),
                                      static_cast<std::uint32_t>(end - start)}});
    for (const std::size_t at : object->second)
      tagged.statements[at].operands[2].value += program.local_objects.size() << local_tag_shift;
  }
  return tagged;
}

}  // namespace warpjudge::emulator
