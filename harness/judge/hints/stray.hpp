#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "harness/judge/hints/evidence.hpp"

namespace warpjudge::hints {

/// One of the usual ways to give each thread an element.
enum class Layout : std::uint8_t { x_is_column, x_is_row, flat };

/// A thread's element. In a flat layout the row is 0, and the column counts all elements.
struct Position {
  std::int64_t row = 0;
  std::int64_t column = 0;
};

/// A faulting thread, under one layout over one array.
struct Reading {
  Layout layout = Layout::flat;
  Plane plane;
  /// What a bounds check should compare with.
  Position limit;
  Position thread;
  /// The threads of its warp that make the access, and those that skip it.
  std::vector<Position> active;
  std::vector<Position> idle;

  bool is_inside() const { return thread.row < limit.row && thread.column < limit.column; }
  std::int64_t own_element() const { return thread.row * limit.column + thread.column; }
};

/// A kernel's access outside a buffer.
struct Stray {
  BadAccess access;
  /// Of an argument; else the access's own size.
  std::int64_t element_bytes = 1;
  std::int64_t element = 0;
  std::int64_t elements = 0;
  /// Under each layout that the launch allows: over the buffer itself, and over the output.
  std::vector<Reading> over_buffer;
  std::vector<Reading> over_output;
};

/// Nothing unless the case ended in a kernel's out_of_bounds.
std::optional<Stray> stray_of(const Evidence& evidence);

}  // namespace warpjudge::hints
