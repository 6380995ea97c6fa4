#include "harness/problem/formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "harness/problem/limits.hpp"
#include "harness/problem/spelling.hpp"

namespace warpjudge {
namespace {

constexpr Number undefined = NAN;

Scalar arithmetic(Number result, Scalar left, Scalar right) {
  if (!left.is_integer || !right.is_integer) return {result, false};
  return {std::fabs(result) < 0x1p64 ? std::trunc(result) : undefined, true};
}

Scalar truth(bool result, Scalar left, Scalar right) {
  if (std::isnan(left.number) || std::isnan(right.number)) return {undefined};
  return {result ? Number{1} : Number{0}};
}

Scalar chosen(bool first, Scalar left, Scalar right) {
  if (std::isnan(left.number) || std::isnan(right.number)) return {undefined};
  return arithmetic(first ? left.number : right.number, left, right);
}

struct Operation {
  std::string_view spelling;
  int precedence;
  Scalar (*apply)(Scalar, Scalar);
};

// A spelling comes before any that it starts with.
constexpr std::array<Operation, 13> operators{{
    {"||", 1,
     [](Scalar a, Scalar b) {
       return truth(a.number != 0 || b.number != 0, a, a.number != 0 ? a : b);
     }},
    {"&&", 2,
     [](Scalar a, Scalar b) {
       return truth(a.number != 0 && b.number != 0, a, a.number == 0 ? a : b);
     }},
    {"==", 3, [](Scalar a, Scalar b) { return truth(a.number == b.number, a, b); }},
    {"!=", 3, [](Scalar a, Scalar b) { return truth(a.number != b.number, a, b); }},
    {"<=", 4, [](Scalar a, Scalar b) { return truth(a.number <= b.number, a, b); }},
    {">=", 4, [](Scalar a, Scalar b) { return truth(a.number >= b.number, a, b); }},
    {"<", 4, [](Scalar a, Scalar b) { return truth(a.number < b.number, a, b); }},
    {">", 4, [](Scalar a, Scalar b) { return truth(a.number > b.number, a, b); }},
    {"+", 5, [](Scalar a, Scalar b) { return arithmetic(a.number + b.number, a, b); }},
    {"-", 5, [](Scalar a, Scalar b) { return arithmetic(a.number - b.number, a, b); }},
    {"*", 6, [](Scalar a, Scalar b) { return arithmetic(a.number * b.number, a, b); }},
    {"/", 6,
     [](Scalar a, Scalar b) {
       return arithmetic(b.number == 0 ? undefined : a.number / b.number, a, b);
     }},
    {"%", 6, [](Scalar a, Scalar b) { return arithmetic(std::fmod(a.number, b.number), a, b); }},
}};

constexpr std::array<Operation, 2> functions{{
    {"min", 0, [](Scalar a, Scalar b) { return chosen(a.number < b.number, a, b); }},
    {"max", 0, [](Scalar a, Scalar b) { return chosen(a.number > b.number, a, b); }},
}};

/// Works a formula out as it reads it. The limit on a formula's length bounds the recursion.
/// Throws std::invalid_argument where the formula is ill formed.
class Evaluator {
 public:
  /// Without scalars, each name counts as 1.
  Evaluator(std::string_view formula, const Scalars* scalars) : rest_(formula), scalars_(scalars) {}

  Scalar run() {
    const Scalar result = conditional();
    if (!trimmed(rest_).empty()) fail("an operator");
    return result;
  }

  const std::vector<std::string>& names() const { return names_; }

 private:
  [[noreturn]] void fail(std::string_view wanted) const {
    throw std::invalid_argument(fmt::format(
        "expected {} {}", wanted, rest_.empty() ? "at its end" : "before " + in_quotes(rest_)));
  }

  bool take(std::string_view token) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail(fmt::format("'{}'", token));
  }

  Scalar conditional() {
    const Scalar condition = binary(1);
    if (!take("?")) return condition;
    const Scalar yes = conditional();
    expect(":");
    const Scalar no = conditional();
    if (std::isnan(condition.number)) return condition;
    return arithmetic(condition.number != 0 ? yes.number : no.number, yes, no);
  }

  Scalar binary(int least_precedence) {
    Scalar left = operand();
    for (;;) {
      const auto* found = std::ranges::find_if(operators, [&](const Operation& operation) {
        return operation.precedence >= least_precedence && take(operation.spelling);
      });
      if (found == operators.end()) return left;
      left = found->apply(left, binary(found->precedence + 1));
    }
  }

  Scalar operand() {
    if (take("-")) {
      const Scalar value = operand();
      return {-value.number, value.is_integer};
    }
    if (take("!")) {
      const Scalar value = operand();
      return truth(value.number == 0, value, value);
    }
    if (take("(")) {
      const Scalar value = conditional();
      expect(")");
      return value;
    }
    if (!rest_.empty() && is_identifier(rest_.substr(0, 1))) return named();
    return literal();
  }

  Scalar literal() {
    const std::string text(rest_);
    char* end = nullptr;
    const Number number = std::strtold(text.c_str(), &end);
    const std::string_view spelling = rest_.substr(0, end - text.c_str());
    if (spelling.empty()) fail("a number or a name");
    rest_.remove_prefix(spelling.size());
    return {number, spelling.find_first_of(".eE") == std::string_view::npos};
  }

  Scalar named() {
    const std::string name(rest_.begin(), std::ranges::find_if_not(rest_, is_identifier_character));
    rest_.remove_prefix(name.size());
    if (take("(")) return call(name);
    names_.push_back(name);
    return scalars_ == nullptr ? Scalar{1} : scalars_->at(name);
  }

  Scalar call(const std::string& name) {
    const auto* function = std::ranges::find(functions, name, &Operation::spelling);
    if (function == functions.end()) {
      throw std::invalid_argument(fmt::format("it can call min and max, but not {}", name));
    }
    const Scalar first = conditional();
    expect(",");
    const Scalar second = conditional();
    expect(")");
    return function->apply(first, second);
  }

  std::string_view rest_;
  const Scalars* scalars_;
  std::vector<std::string> names_;
};

}  // namespace

std::string read_formula(const Node& node, const std::vector<Argument>& arguments) {
  if (node.is_list() || node.is_object()) node.fail_expecting("a number or a formula");
  if (!node.is_text()) {
    const Number number = node.number();
    const bool whole = why_unfit(NumberType::i64, number).empty();
    return format_number(whole ? NumberType::i64 : NumberType::f64, number);
  }
  std::string formula(trimmed(node.text()));
  if (formula.size() > problem_limits::formula_length) {
    node.fail(fmt::format("the formula is over the limit of {} characters",
                          problem_limits::formula_length));
  }
  std::vector<std::string> scalars;
  for (const Argument& argument : arguments) {
    if (!argument.is_array()) scalars.push_back(argument.name);
  }
  try {
    for (const std::string& name : names_in({formula})) {
      if (std::ranges::find(scalars, name) != scalars.end()) continue;
      node.fail(fmt::format("{} is not a scalar argument. {}", name, suggest(name, scalars)));
    }
  } catch (const std::invalid_argument& error) {
    node.fail(fmt::format("cannot read the formula {}: {}", in_quotes(formula), error.what()));
  }
  return formula;
}

Number evaluate(std::string_view formula, const Scalars& scalars) {
  return Evaluator(formula, &scalars).run().number;
}

std::vector<std::string> names_in(const std::vector<std::string>& formulas) {
  std::vector<std::string> names;
  for (const std::string& formula : formulas) {
    Evaluator evaluator(formula, nullptr);
    evaluator.run();
    for (const std::string& name : evaluator.names()) {
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
  }
  return names;
}

std::string with_values(const std::vector<std::string>& formulas, const Scalars& scalars) {
  std::vector<std::string> values = names_in(formulas);
  for (std::string& value : values) {
    value += " = " + format_number(NumberType::f64, scalars.at(value).number);
  }
  return values.empty() ? "" : " with " + listed(values, "and");
}

}  // namespace warpjudge
