#include "harness/ptx/body.hpp"

#include <charconv>
#include <unordered_map>
#include <utility>

#include "harness/ptx/declaration.hpp"

namespace warpjudge::ptx {
namespace {

using Kind = Operand::Kind;

constexpr int max_scope_depth = 200;
constexpr int max_operand_depth = 4;

struct Binding {
  Kind kind;
  std::uint64_t index;
};

/// `%r<9>` declares nine registers. Each is made at its first use, so a huge count costs nothing.
struct RegisterRange {
  std::uint64_t count;
  std::uint32_t bits;
};

struct Scope {
  std::size_t parent = 0;
  std::unordered_map<std::string, Binding> names;
  std::unordered_map<std::string, RegisterRange> ranges;
};

struct LabelList {
  std::size_t scope;
  std::vector<std::string> names;
};

class BodyReader {
 public:
  BodyReader(Lexer& lexer, LineTable& lines, Function& function)
      : lexer_(lexer), lines_(lines), function_(function) {}

  std::uint32_t read() {
    scopes_.emplace_back();
    bind_all(function_.parameters, Kind::parameter);
    bind_all(function_.results, Kind::result);
    lexer_.expect("{");
    read_scope(1);
    resolve_names();
    return first_place_;
  }

 private:
  void bind(std::string_view name, Kind kind, std::uint64_t index) {
    scopes_[scope_].names.insert_or_assign(std::string(name), Binding{kind, index});
  }

  void bind_all(const std::vector<Variable>& variables, Kind kind) {
    for (std::size_t i = 0; i < variables.size(); ++i) bind(variables[i].name, kind, i);
  }

  void read_scope(int depth) {
    if (depth > max_scope_depth) lexer_.fail("fewer nested scopes");
    const std::size_t outer = std::exchange(scope_, scopes_.size());
    scopes_.push_back({.parent = outer});
    while (!lexer_.accept("}")) {
      if (lexer_.kind() == TokenKind::end) lexer_.fail("'}'");
      if (lexer_.accept("{")) {
        read_scope(depth + 1);
        continue;
      }
      const Lexer start = lexer_;
      try {
        read_item();
      } catch (const SyntaxError&) {
        lexer_ = start;
        keep_unread_statement();
      }
    }
    scope_ = outer;
  }

  void read_item() {
    if (lexer_.accept(";")) return;
    if (lexer_.accept(".loc")) {
      place_ = lines_.read(lexer_, place_);
      if (function_.statements.empty() && first_place_ == 0) first_place_ = place_;
    } else if (lexer_.peek() == ".pragma") {
      skip_statement();
    } else if (starts_declaration(lexer_.peek())) {
      read_declaration();
    } else {
      read_label_or_statement();
    }
  }

  void skip_statement() {
    for (int braces = 0; !lexer_.accept(";"); lexer_.next()) {
      if (lexer_.peek() == "{") ++braces;
      if (lexer_.kind() == TokenKind::end || (lexer_.peek() == "}" && braces-- == 0)) return;
    }
  }

  void keep_unread_statement() {
    if (lexer_.accept("@")) {
      lexer_.accept("!");
      if (lexer_.kind() == TokenKind::word) lexer_.next();
    }
    Statement statement{.opcode = std::string(lexer_.peek()), .is_understood = false};
    skip_statement();
    add(std::move(statement));
  }

  void add(Statement statement) {
    statement.place = place_;
    function_.statements.push_back(std::move(statement));
    statement_scopes_.push_back(scope_);
  }

  void read_declaration() {
    const Specifiers specifiers = read_specifiers(lexer_);
    do {
      if (specifiers.is_register) {
        read_register(specifiers);
      } else {
        function_.locals.push_back(read_variable(lexer_, specifiers));
        bind(function_.locals.back().name, Kind::local, function_.locals.size() - 1);
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void read_register(const Specifiers& specifiers) {
    RegisterRange range{.count = 0, .bits = specifiers.bits * specifiers.vector};
    const std::string name(lexer_.word());
    if (lexer_.accept("<")) {
      range.count = lexer_.integer();
      lexer_.expect(">");
    }
    scopes_[scope_].ranges.insert_or_assign(name, range);
  }

  void read_label_or_statement() {
    Statement statement;
    if (lexer_.accept("@")) statement.guard = read_term(0);
    statement.opcode = lexer_.word();
    if (!statement.guard && lexer_.accept(":")) return read_label(statement.opcode);
    while (lexer_.kind() == TokenKind::directive) statement.opcode += lexer_.next();
    is_call_ = statement.opcode.starts_with("call");
    statement.operands = read_operands(";", 0);
    add(std::move(statement));
  }

  void read_label(const std::string& name) {
    if (lexer_.accept(".branchtargets")) {
      LabelList list{.scope = scope_};
      do list.names.emplace_back(lexer_.word());
      while (lexer_.accept(","));
      bind(name, Kind::label_list, label_lists_.size());
      label_lists_.push_back(std::move(list));
    } else if (lexer_.peek() == ".callprototype" || lexer_.peek() == ".calltargets") {
      bind(name, Kind::sink, 0);
      skip_statement();
    } else {
      bind(name, Kind::label, function_.statements.size());
    }
  }

  std::vector<Operand> read_operands(std::string_view closer, int depth) {
    if (depth > max_operand_depth) lexer_.fail("a simpler operand");
    std::vector<Operand> operands;
    while (!lexer_.accept(closer)) {
      if (!operands.empty()) lexer_.expect(",");
      Operand operand = read_term(depth);
      if (lexer_.accept("|")) {
        operand = {.kind = Kind::pair, .elements = {std::move(operand), read_term(depth)}};
      }
      operands.push_back(std::move(operand));
    }
    return operands;
  }

  Operand read_term(int depth) {
    const auto group = [&](Kind kind, std::string_view closer) {
      return Operand{.kind = kind, .elements = read_operands(closer, depth + 1)};
    };
    if (lexer_.accept("[")) return group(Kind::address, "]");
    if (lexer_.accept("{")) return group(Kind::vector, "}");
    if (is_call_ && lexer_.accept("(")) return group(Kind::list, ")");
    if (lexer_.accept("_")) return {};
    const bool is_negated = lexer_.accept("!");
    if (lexer_.kind() != TokenKind::word || lexer_.peek() == "WARP_SZ") {
      Operand number = lexer_.constant();
      number.is_negated = is_negated;
      return number;
    }
    Operand name{.kind = Kind::symbol, .is_negated = is_negated};
    name.name = lexer_.word();
    if (lexer_.peek() == "+" || lexer_.peek() == "-") name.offset = lexer_.constant().value;
    return name;
  }

  static const RegisterRange* range_declaring(const Scope& scope, const std::string& name) {
    if (scope.ranges.empty()) return nullptr;
    const auto single = scope.ranges.find(name);
    if (single != scope.ranges.end() && single->second.count == 0) return &single->second;
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const auto range = scope.ranges.find(name.substr(0, digits));
    std::uint64_t number = 0;
    const bool is_numbered =
        std::from_chars(name.data() + digits, name.data() + name.size(), number).ec == std::errc{};
    if (range == scope.ranges.end() || !is_numbered) return nullptr;
    return number < range->second.count ? &range->second : nullptr;
  }

  std::optional<Binding> look_up(const std::string& name, std::size_t index) {
    for (;; index = scopes_[index].parent) {
      Scope& scope = scopes_[index];
      if (const auto found = scope.names.find(name); found != scope.names.end()) {
        return found->second;
      }
      if (const RegisterRange* range = range_declaring(scope, name)) {
        function_.registers.push_back({range->bits});
        const Binding binding{Kind::reg, function_.registers.size() - 1};
        scope.names.emplace(name, binding);
        return binding;
      }
      if (index == 0) return std::nullopt;
    }
  }

  void resolve(Operand& operand, std::size_t scope) {
    for (Operand& element : operand.elements) resolve(element, scope);
    if (operand.kind != Kind::symbol) return;
    if (const std::optional<Binding> binding = look_up(operand.name, scope)) {
      operand.kind = binding->kind;
      operand.value = binding->index;
    }
  }

  /// Labels may be used before they stand, so this waits for the end of the function.
  void resolve_names() {
    for (std::size_t i = 0; i < function_.statements.size(); ++i) {
      Statement& statement = function_.statements[i];
      if (statement.guard) resolve(*statement.guard, statement_scopes_[i]);
      for (Operand& operand : statement.operands) resolve(operand, statement_scopes_[i]);
    }
    for (const LabelList& list : label_lists_) {
      std::vector<std::uint32_t>& targets = function_.label_lists.emplace_back();
      for (const std::string& name : list.names) {
        const std::optional<Binding> label = look_up(name, list.scope);
        if (!label || label->kind != Kind::label) throw SyntaxError("no label is named " + name);
        targets.push_back(label->index);
      }
    }
  }

  Lexer& lexer_;
  LineTable& lines_;
  Function& function_;
  std::vector<Scope> scopes_;
  std::size_t scope_ = 0;
  std::vector<std::size_t> statement_scopes_;
  std::vector<LabelList> label_lists_;
  std::uint32_t place_ = 0;
  std::uint32_t first_place_ = 0;
  bool is_call_ = false;
};

}  // namespace

std::uint32_t read_body(Lexer& lexer, LineTable& lines, Function& function) {
  return BodyReader(lexer, lines, function).read();
}

}  // namespace warpjudge::ptx
