#pragma once

#include "harness/ptx/lexer.hpp"
#include "harness/ptx/line_table.hpp"
#include "harness/ptx/module.hpp"

namespace warpjudge::ptx {

/// Reads from a function's opening brace to its closing one, and resolves the names within it.
/// Returns the index of the function's own place.
std::uint32_t read_body(Lexer& lexer, LineTable& lines, Function& function);

}  // namespace warpjudge::ptx
