#include "harness/ptx/module.hpp"

#include <algorithm>

namespace warpjudge::ptx {

const Function* Module::function(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

}  // namespace warpjudge::ptx
