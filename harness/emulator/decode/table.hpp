#pragma once

#include <span>
#include <string_view>

#include "harness/emulator/decode/opcode.hpp"

namespace warpjudge::emulator {

class Decoder;

struct Row {
  /// See Opcode::matches. The first row that matches is used.
  std::string_view pattern;
  void (*decode)(Decoder& decoder);
};

using Rows = std::span<const Row>;

/// Null if the emulator lacks the instruction.
const Row* find_row(const Opcode& opcode);

}  // namespace warpjudge::emulator
