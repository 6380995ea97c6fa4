#pragma once

// The instructions that compute. See decode/lanewise.hpp for how to add one.

#include <vector>

#include "harness/emulator/decode/table.hpp"

namespace warpjudge::emulator {

Rows integer_rows();
Rows float_rows();
Rows compare_rows();
Rows convert_rows();

inline std::vector<Rows> instruction_tables() {
  return {integer_rows(), float_rows(), compare_rows(), convert_rows()};
}

}  // namespace warpjudge::emulator
