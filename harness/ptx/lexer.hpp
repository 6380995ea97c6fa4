#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "harness/ptx/module.hpp"

namespace warpjudge::ptx {

/// Text that is not PTX. It never leaves the parser.
struct SyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class TokenKind : std::uint8_t { end, word, directive, number, string, punctuation };

/// A cursor over PTX tokens. A copy remembers a position.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { next(); }

  TokenKind kind() const { return kind_; }
  std::string_view peek() const { return text_.substr(start_, end_ - start_); }
  std::size_t position() const { return start_; }
  int line() const;
  /// The text from a position to the end of the last token taken.
  std::string_view since(std::size_t position) const;

  std::string_view next();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view word();
  /// One integer literal.
  std::uint64_t integer();
  /// A floating-point literal or an integer expression.
  Operand constant();

  /// Takes all that comes before the next `character`, without reading it as tokens.
  std::string_view until(char character);

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void skip_blanks();
  void scan_word();
  void scan_number();
  Operand literal();
  Operand factor(int depth);
  Operand expression(int precedence, int depth);

  std::string_view text_;
  TokenKind kind_ = TokenKind::end;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  std::size_t previous_end_ = 0;
};

}  // namespace warpjudge::ptx
