#include "harness/ptx/write.hpp"

#include <unordered_map>
#include <vector>

namespace warpjudge::ptx {

std::set<std::string> reachable(const Module& module, const std::set<std::string>& roots) {
  std::unordered_map<std::string_view, std::vector<std::string_view>> uses;
  for (const Function& function : module.functions) {
    for (const Reference& used : function.references) uses[function.name].push_back(used.name);
  }
  for (const Variable& variable : module.variables) {
    for (const std::string& used : variable.references) uses[variable.name].push_back(used);
  }
  std::set<std::string> reached = roots;
  std::vector<std::string_view> pending(roots.begin(), roots.end());
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    for (const std::string_view used : uses[name]) {
      if (reached.emplace(used).second) pending.push_back(used);
    }
  }
  return reached;
}

std::string write(const Module& module, const std::set<std::string>& kept) {
  std::string text;
  for (const Passage& passage : module.passages) {
    if (!passage.owner.empty() && !kept.contains(passage.owner)) continue;
    std::string_view written = passage.text;
    if (written.starts_with(".target")) written = written.substr(0, written.find(", debug"));
    text.append(written).append("\n");
  }
  // Line information names inlined functions in this section. The others describe dropped code.
  if (const auto names = module.sections.find(".debug_str"); names != module.sections.end()) {
    text.append(".section .debug_str\n{").append(names->second).append("}\n");
  }
  return text;
}

}  // namespace warpjudge::ptx
