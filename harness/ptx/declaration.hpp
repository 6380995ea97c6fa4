#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "harness/ptx/lexer.hpp"
#include "harness/ptx/module.hpp"

namespace warpjudge::ptx {

/// The directives before a variable's name, such as `.global .align 4 .b8`.
struct Specifiers {
  Space space = Space::global;
  bool is_register = false;
  bool is_managed = false;
  bool is_float = false;
  /// Of one element; 1 for a predicate.
  std::uint32_t bits = 0;
  std::uint32_t vector = 1;
  std::uint32_t alignment = 0;
};

/// Whether the directive names a space, and so starts a declaration.
bool starts_declaration(std::string_view directive);

Specifiers read_specifiers(Lexer& lexer);

/// A name, with its extents and first value if it has them.
Variable read_variable(Lexer& lexer, const Specifiers& specifiers);

}  // namespace warpjudge::ptx
