#pragma once

#include <string_view>

#include "harness/ptx/module.hpp"

namespace warpjudge::ptx {

/// Reads PTX text. A statement inside a function that it cannot make sense of, as inline PTX may
/// be, is kept for the emulator to report if it is reached. Throws judge_error, naming the line, if
/// the module's own structure is broken.
///
/// Every Place is in the submission's own files: those whose `.file` path is not absolute. Code
/// inlined from another file has the place of the call; other code from such a file has none.
Module parse(std::string_view text);

}  // namespace warpjudge::ptx
