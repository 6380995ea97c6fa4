#include "harness/judge/plan.hpp"

#include <algorithm>
#include <numeric>

#include "harness/problem/custom_case.hpp"

namespace warpjudge {

bool Plan::has_points() const {
  return std::ranges::any_of(cases, [](const Case& each) { return each.points.has_value(); });
}

std::vector<Size> Plan::sizes(std::size_t index) const {
  std::vector<Size> sizes;
  for (std::size_t i = 0; i < signature().arguments.size() && !cases[index].hidden; ++i) {
    const Argument& argument = signature().arguments[i];
    if (argument.is_array()) continue;
    sizes.push_back({argument.name, argument.type, cases[index].values[i].given->at(0)});
  }
  return sizes;
}

Plan make_plan(const Problem& problem, const Fit& fit, const Program& program, const Card& card,
               const Options& options, std::uint64_t seed) {
  const Signature& signature = *fit.signature;
  Plan plan{.fit = fit,
            .setup = {program, fit.entry, card, problem.memory_limit_bytes},
            .block = options.block.value_or(signature.block),
            .seed = seed,
            .time_limit_seconds = options.time_limit_seconds.value_or(problem.time_limit_seconds),
            .shows_outputs = !options.input.empty()};
  if (!options.size.empty()) {
    plan.cases = {case_of_size(signature, options.size)};
  } else if (!options.input.empty()) {
    plan.cases = {case_of_input(signature, options.input)};
  } else {
    plan.cases = signature.tests;
    plan.timed.resize(signature.benchmarks.size());
    std::iota(plan.timed.begin(), plan.timed.end(), plan.cases.size());
  }
  plan.test_count = plan.cases.size();
  if (plan.timed.empty()) {
    const auto largest = std::ranges::max_element(plan.cases, {}, &Case::bytes);
    plan.timed.push_back(largest - plan.cases.begin());
  } else {
    plan.cases.insert(plan.cases.end(), signature.benchmarks.begin(), signature.benchmarks.end());
  }
  return plan;
}

}  // namespace warpjudge
