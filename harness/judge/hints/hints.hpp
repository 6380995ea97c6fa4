#pragma once

// Names the cause of a failure, or says nothing. The first case to fail is usually tiny, and fits
// several causes. A cause is named only if it fits that case and is the clear reading either of it
// or of a witness: another small case, run for the purpose, whose result the report leaves out.

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "harness/judge/hints/rule.hpp"
#include "harness/judge/match/plan.hpp"

namespace warpjudge::hints {

/// One run of one of a plan's cases.
struct Trial {
  CaseReport report;
  std::vector<Comparison> wrong;
};

struct Cause {
  std::string_view name;
  Match match;
};

/// Every cause that fits, the most specific first.
std::vector<Cause> causes_that_fit(const Evidence& evidence);

/// The visible, small tests that best tell causes apart, the best first.
std::vector<std::size_t> choose_witnesses(std::span<const Case> tests, std::size_t failed);

/// Adds a likely_cause to a wrong answer, or a hint to a memory_error. `run_witness` is called with
/// a case's index, and only when a cause is in doubt.
void explain(const Plan& plan, std::size_t index, Trial& trial,
             const std::function<Trial(std::size_t)>& run_witness);

/// For a wrong answer in a benchmark after the tests have passed, if no rule has explained it.
void blame_size(CaseReport& report);

void drop_cause(CaseReport& report);

}  // namespace warpjudge::hints
