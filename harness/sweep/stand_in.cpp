#include "harness/sweep/stand_in.hpp"

#include <algorithm>

#include "harness/problem/custom_case.hpp"
#include "harness/problem/smaller_cases.hpp"

namespace warpjudge {
namespace {

bool is_within(const Case& of_case, Budget budget) {
  return of_case.bytes <= budget.bytes && of_case.operations.value_or(0) <= budget.operations;
}

}  // namespace

std::optional<Case> stand_in_for(const Signature& signature, const Case& of_case, Budget budget) {
  if (is_within(of_case, budget)) return std::nullopt;
  for (Case& smaller : smaller_cases(signature, of_case, Spare::nothing)) {
    if (is_within(smaller, budget)) return std::move(smaller);
  }
  std::optional<Case> largest;
  for (const Case& test : signature.tests) {
    if (!test.hidden && is_within(test, budget)) largest = test;
  }
  return largest;
}

std::vector<Size> sizes_of(const Signature& signature, const Case& of_case) {
  std::vector<Size> sizes;
  for (const std::string& name : free_sizes(signature)) {
    const auto argument = std::ranges::find(signature.arguments, name, &Argument::name);
    const Value& value = of_case.values[argument - signature.arguments.begin()];
    sizes.push_back({name, argument->type, value.given->at(0)});
  }
  return sizes;
}

}  // namespace warpjudge
