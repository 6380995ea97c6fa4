#pragma once

#include <vector>

#include "harness/compile/program.hpp"
#include "harness/ptx/module.hpp"

namespace warpjudge {

/// The name, symbol and parameters of each function in a module compiled with -G. PTX itself does
/// not tell `float*` from `size_t`, and an `extern "C"` name does not either; the DWARF does.
std::vector<Declaration> read_declarations(const ptx::Module& module);

}  // namespace warpjudge
