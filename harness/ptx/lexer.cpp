#include "harness/ptx/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace warpjudge::ptx {
namespace {

using Kind = Operand::Kind;

constexpr int max_nesting = 32;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

template <typename Number, typename... Base>
bool read_whole(std::string_view text, Number& number, Base... base) {
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc{} && end == text.data() + text.size();
}

/// 0 for a token that is not a binary operator.
int precedence_of(std::string_view token) {
  if (token == "*" || token == "/") return 5;
  if (token == "+" || token == "-") return 4;
  if (token == "<<" || token == ">>") return 3;
  if (token == "&") return 2;
  return token == "|" ? 1 : 0;
}

std::uint64_t apply(char operation, std::uint64_t a, std::uint64_t b) {
  const auto signed_a = static_cast<std::int64_t>(a);
  const auto signed_b = static_cast<std::int64_t>(b);
  switch (operation) {
    case '*': return a * b;
    case '/':
      if (b == 0) throw SyntaxError("a constant is divided by zero");
      return signed_b == -1 ? 0 - a : signed_a / signed_b;
    case '+': return a + b;
    case '-': return a - b;
    case '<': return a << (b & 63);
    case '>': return signed_a >> (b & 63);
    case '&': return a & b;
    default: return a | b;
  }
}

}  // namespace

int Lexer::line() const {
  return 1 + static_cast<int>(std::ranges::count(text_.substr(0, start_), '\n'));
}

std::string_view Lexer::since(std::size_t position) const {
  return text_.substr(position, std::max(position, previous_end_) - position);
}

void Lexer::skip_blanks() {
  while (end_ < text_.size()) {
    const std::string_view rest = text_.substr(end_);
    if (static_cast<unsigned char>(rest[0]) <= ' ') {
      ++end_;
    } else if (rest.starts_with("//")) {
      end_ += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      end_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else {
      break;
    }
  }
}

void Lexer::scan_word() {
  // An opcode keeps its modifiers, but `.reg.b32` is two directives.
  while (end_ < text_.size()) {
    if (is_word_character(text_[end_]) || (text_[end_] == '.' && kind_ == TokenKind::word)) {
      ++end_;
    } else if (text_.substr(end_).starts_with("::")) {
      end_ += 2;
    } else {
      break;
    }
  }
}

void Lexer::scan_number() {
  bool is_decimal = true;
  for (; end_ < text_.size(); ++end_) {
    const char c = text_[end_];
    const bool signs_exponent = (c == '-' || c == '+') && (text_[end_ - 1] | ' ') == 'e';
    if (!is_word_character(c) && c != '.' && !(signs_exponent && is_decimal)) break;
    is_decimal = is_decimal && (is_digit(c) || c == '.' || (c | ' ') == 'e');
  }
}

std::string_view Lexer::next() {
  const std::string_view taken = peek();
  previous_end_ = end_;
  skip_blanks();
  start_ = end_;
  if (end_ == text_.size()) {
    kind_ = TokenKind::end;
    return taken;
  }
  const char first = text_[end_++];
  if (is_digit(first)) {
    kind_ = TokenKind::number;
    scan_number();
  } else if (is_word_character(first) || first == '%' || first == '.') {
    kind_ = first == '.' ? TokenKind::directive : TokenKind::word;
    scan_word();
  } else if (first == '"') {
    kind_ = TokenKind::string;
    while (end_ < text_.size() && text_[end_] != '"') end_ += text_[end_] == '\\' ? 2 : 1;
    end_ = std::min(end_ + 1, text_.size());
  } else {
    kind_ = TokenKind::punctuation;
    if ((first == '<' || first == '>') && end_ < text_.size() && text_[end_] == first) ++end_;
  }
  return taken;
}

bool Lexer::accept(std::string_view token) {
  if (peek() != token) return false;
  next();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(fmt::format("'{}'", token));
}

std::string_view Lexer::word() {
  if (kind_ != TokenKind::word) fail("a name");
  return next();
}

std::string_view Lexer::until(char character) {
  const std::size_t from = previous_end_;
  end_ = std::min(text_.find(character, from), text_.size());
  start_ = end_;
  next();
  return text_.substr(from, previous_end_ - from);
}

void Lexer::fail(std::string_view expected) const {
  if (kind_ == TokenKind::end) throw SyntaxError(fmt::format("expected {} at the end", expected));
  throw SyntaxError(fmt::format("expected {} before '{}'", expected, peek().substr(0, 40)));
}

Operand Lexer::literal() {
  if (accept("WARP_SZ")) return {.kind = Kind::integer, .value = 32};
  if (kind_ != TokenKind::number) fail("a number");
  std::string_view text = peek();
  Operand result{.kind = Kind::integer};
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
  if (text.ends_with('U')) text.remove_suffix(1);
  bool is_valid = false;
  if (prefix == 'f' || prefix == 'd' || prefix == 'x' || prefix == 'b') {
    if (prefix == 'f') result.kind = Kind::float32;
    if (prefix == 'd') result.kind = Kind::float64;
    is_valid = read_whole(text.substr(2), result.value, prefix == 'b' ? 2 : 16);
  } else if (text.find_first_of(".eE") != std::string_view::npos) {
    double real = 0;
    is_valid = read_whole(text, real);
    result = {.kind = Kind::float64, .value = std::bit_cast<std::uint64_t>(real)};
  } else {
    is_valid = read_whole(text, result.value, text[0] == '0' ? 8 : 10);
  }
  if (!is_valid) fail("a number");
  next();
  return result;
}

std::uint64_t Lexer::integer() {
  const Operand number = literal();
  if (number.kind != Kind::integer) fail("an integer");
  return number.value;
}

Operand Lexer::factor(int depth) {
  if (depth > max_nesting) fail("a simpler expression");
  if (accept("(")) {
    Operand inner = expression(1, depth + 1);
    expect(")");
    return inner;
  }
  if (peek() != "-" && peek() != "+" && peek() != "~") return literal();
  const char sign = next()[0];
  Operand result = factor(depth + 1);
  if (sign == '~') result.value = ~result.value;
  if (sign != '-') return result;
  if (result.kind == Kind::integer) {
    result.value = 0 - result.value;
  } else {
    result.value ^= std::uint64_t{1} << (result.kind == Kind::float32 ? 31 : 63);
  }
  return result;
}

Operand Lexer::expression(int precedence, int depth) {
  Operand left = factor(depth);
  while (left.kind == Kind::integer && precedence_of(peek()) >= precedence) {
    const std::string_view operation = next();
    const Operand right = expression(precedence_of(operation) + 1, depth + 1);
    if (right.kind != Kind::integer) fail("an integer");
    left.value = apply(operation[0], left.value, right.value);
  }
  return left;
}

Operand Lexer::constant() { return expression(1, 0); }

}  // namespace warpjudge::ptx
