#include "harness/ptx/declaration.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <set>

namespace warpjudge::ptx {
namespace {

using Kind = Operand::Kind;

constexpr std::uint64_t max_variable_bytes = std::uint64_t{1} << 40;
constexpr std::uint64_t max_skipped_bytes = 1 << 16;
constexpr std::uint64_t max_alignment = 1 << 20;
constexpr std::size_t max_dimensions = 16;

std::optional<Space> space_named(std::string_view directive) {
  static constexpr std::array<std::pair<std::string_view, Space>, 5> spaces{
      {{".global", Space::global},
       {".const", Space::constant},
       {".shared", Space::shared},
       {".local", Space::local},
       {".param", Space::param}}};
  for (const auto& [name, space] : spaces) {
    if (name == directive) return space;
  }
  return std::nullopt;
}

/// 0 if the directive is not a type.
std::uint32_t bits_of(std::string_view type) {
  if (type == ".pred") return 1;
  if (type.ends_with("f16x2")) return 32;
  if (type == ".bf16") return 16;
  if (type == ".texref" || type == ".samplerref" || type == ".surfref") return 64;
  if (type.size() < 3 || std::string_view("bsuf").find(type[1]) == std::string_view::npos) return 0;
  std::uint32_t bits = 0;
  std::from_chars(type.data() + 2, type.data() + type.size(), bits);
  return std::has_single_bit(bits) && bits >= 8 && bits <= 128 ? bits : 0;
}

class InitialiserReader {
 public:
  /// `strides` has the bytes from one item to the next within each level of braces.
  InitialiserReader(Lexer& lexer, const Specifiers& type, std::vector<std::uint64_t> strides,
                    Variable& variable)
      : lexer_(lexer), type_(type), strides_(std::move(strides)), variable_(variable) {}

  void read(std::uint64_t offset, std::size_t level) {
    if (!lexer_.accept("{")) return read_element(offset);
    if (level >= max_dimensions) lexer_.fail("fewer braces");
    const bool is_nested = lexer_.peek() == "{" && level < strides_.size();
    const std::uint64_t stride = is_nested ? strides_[level] : element_bytes();
    for (; !lexer_.accept("}"); offset += stride) {
      read(offset, level + 1);
      if (lexer_.peek() != "}") lexer_.expect(",");
    }
  }

 private:
  std::uint32_t element_bytes() const { return std::max(type_.bits / 8, 1U); }

  std::uint64_t bits_for_type(const Operand& number) const {
    if (!type_.is_float) return number.value;
    double real = static_cast<double>(static_cast<std::int64_t>(number.value));
    if (number.kind == Kind::float64) real = std::bit_cast<double>(number.value);
    if (number.kind == Kind::float32) {
      if (type_.bits == 32) return number.value;
      real = std::bit_cast<float>(static_cast<std::uint32_t>(number.value));
    }
    if (type_.bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(real));
    return type_.bits == 64 ? std::bit_cast<std::uint64_t>(real) : number.value;
  }

  Relocation read_address(std::uint64_t offset) {
    Relocation address{.offset = offset, .bytes = std::min(element_bytes(), 8U)};
    address.name = lexer_.word();
    if (address.name == "generic" && lexer_.accept("(")) {
      address.is_generic = true;
      address.name = lexer_.word();
      lexer_.expect(")");
    }
    if (lexer_.peek() == "+" || lexer_.peek() == "-") address.addend = lexer_.constant().value;
    return address;
  }

  void read_element(std::uint64_t offset) {
    const std::uint64_t end = offset + element_bytes();
    // Braces can skip far ahead, and a few bytes of text must not ask for much memory.
    if (end > max_skipped_bytes + lexer_.since(start_).size() * 16)
      lexer_.fail("a denser initialiser");
    if (variable_.initial.size() < end) variable_.initial.resize(end);
    if (lexer_.kind() == TokenKind::word) {
      variable_.relocations.push_back(read_address(offset));
      return;
    }
    const Operand number = lexer_.constant();
    if (lexer_.accept("(")) {
      // The number is a mask that picks one byte of an address.
      Relocation address = read_address(offset);
      address.first_byte = std::countr_zero(number.value) / 8 % 8;
      address.bytes = 1;
      variable_.relocations.push_back(std::move(address));
      lexer_.expect(")");
      return;
    }
    std::uint64_t bits = bits_for_type(number);
    for (; offset < end; ++offset, bits >>= 8) variable_.initial[offset] = std::byte(bits & 0xff);
  }

  Lexer& lexer_;
  const Specifiers& type_;
  std::vector<std::uint64_t> strides_;
  Variable& variable_;
  std::size_t start_ = lexer_.position();
};

}  // namespace

bool starts_declaration(std::string_view directive) {
  return directive == ".reg" || space_named(directive).has_value();
}

Specifiers read_specifiers(Lexer& lexer) {
  if (!starts_declaration(lexer.peek())) lexer.fail("a declaration");
  Specifiers result;
  result.is_register = lexer.peek() == ".reg";
  result.space = space_named(lexer.next()).value_or(Space::generic);
  bool describes_pointee = false;
  while (lexer.kind() == TokenKind::directive) {
    const std::string_view directive = lexer.next();
    if (directive == ".align") {
      const std::uint64_t alignment = lexer.integer();
      if (!std::has_single_bit(alignment) || alignment > max_alignment) lexer.fail("an alignment");
      if (!describes_pointee) result.alignment = alignment;
    } else if (directive == ".ptr") {
      describes_pointee = true;
    } else if (directive == ".attribute") {
      result.is_managed = lexer.until(')').find(".managed") != std::string_view::npos;
      while (lexer.accept(")")) continue;
    } else if (directive == ".v2" || directive == ".v4" || directive == ".v8") {
      result.vector = directive[2] - '0';
    } else if (const std::uint32_t bits = bits_of(directive)) {
      result.bits = bits;
      result.is_float = directive[1] == 'f';
    }
  }
  if (result.bits == 0) lexer.fail("a type");
  return result;
}

Variable read_variable(Lexer& lexer, const Specifiers& specifiers) {
  Variable variable{.name = std::string(lexer.word()), .space = specifiers.space};
  variable.is_managed = specifiers.is_managed;
  variable.bytes = std::uint64_t{std::max(specifiers.bits / 8, 1U)} * specifiers.vector;
  variable.alignment = specifiers.alignment > 0 ? specifiers.alignment : variable.bytes;

  std::vector<std::uint64_t> extents;
  while (lexer.accept("[")) {
    if (extents.size() == max_dimensions) lexer.fail("fewer dimensions");
    extents.push_back(lexer.peek() == "]" ? 0 : lexer.constant().value);
    lexer.expect("]");
  }
  std::vector<std::uint64_t> strides(extents.size());
  for (std::size_t d = extents.size(); d-- > 0;) {
    strides[d] = variable.bytes;
    if (variable.bytes > 0 && extents[d] > max_variable_bytes / variable.bytes) {
      lexer.fail("a smaller array");
    }
    variable.bytes *= extents[d];
  }

  if (!lexer.accept("=")) return variable;
  InitialiserReader(lexer, specifiers, std::move(strides), variable).read(0, 0);
  if (variable.bytes == 0) variable.bytes = variable.initial.size();
  if (variable.initial.size() > variable.bytes) lexer.fail("fewer values");
  std::set<std::string_view> seen;
  for (const Relocation& address : variable.relocations) {
    if (seen.insert(address.name).second) variable.references.push_back(address.name);
  }
  return variable;
}

}  // namespace warpjudge::ptx
