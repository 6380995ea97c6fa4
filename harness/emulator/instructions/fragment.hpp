#pragma once

// How a matrix is spread over the registers of a warp. PTX says so for mma.sync. It does not for
// WMMA, but kernels index `fragment.x[]` and come to depend on it, so those layouts are an H200's.

#include <span>
#include <string_view>
#include <vector>

#include "harness/emulator/execute/lanes.hpp"
#include "harness/emulator/instructions/words.hpp"

namespace warpjudge::emulator {

struct Cell {
  u8 row = 0;
  u8 column = 0;
};

struct Fragment {
  std::string_view shape;
  /// 'a', 'b', or 'c' for an accumulator.
  char matrix = 'c';
  u32 element_bytes = 0;
  u32 rows = 0;
  u32 columns = 0;
  /// For each of a lane's elements, where it is in the matrix. A lane's registers may have room for
  /// more elements, and then repeat these.
  std::vector<Lanes<Cell>> cells;

  u32 register_bytes() const { return element_bytes == 8 ? 8 : 4; }
  u32 register_count() const { return cells.size() * element_bytes / register_bytes(); }
};

std::span<const Fragment> fragments();

}  // namespace warpjudge::emulator
