#pragma once

#include <optional>
#include <vector>

#include "harness/problem/problem.hpp"
#include "harness/result/report.hpp"

namespace warpjudge {

/// The most that a case may move and compute.
struct Budget {
  std::uint64_t bytes = 0;
  double operations = 0;
};

/// A smaller case to check in place of one that is over the budget; nothing for one within it.
///
/// It is the largest of smaller_cases() that fits, so 4097 × 1023 becomes 1025 × 1023. If none
/// does, it is the largest of the problem's visible tests that is within the budget.
std::optional<Case> stand_in_for(const Signature& signature, const Case& of_case, Budget budget);

/// The case's values of the scalars that its shapes follow from.
std::vector<Size> sizes_of(const Signature& signature, const Case& of_case);

}  // namespace warpjudge
