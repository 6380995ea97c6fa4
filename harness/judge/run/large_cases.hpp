#pragma once

// Checks benchmarks' answers on the emulator, within a budget of counted work: the submission's and
// the reference's together. Runs at smaller sizes show what a size will cost. A benchmark that
// costs too much is checked at the largest sizes that do not, once with its depth and once with its
// breadth: a long loop shows a short array or lost precision, and a wide grid shows a cap on it.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/judge/run/case_runner.hpp"

namespace warpjudge {

class LargeCases {
 public:
  /// The session and the kernels must outlive it.
  LargeCases(DeviceSession& emulator, Plan plan, const ProblemKernels& kernels);

  struct Checked {
    /// Its status is `unchecked` if no size could be run. It never fails for the budget, or for
    /// something that the emulator or the machine lacks.
    CaseReport report{.status = CaseReport::Status::unchecked};
    /// What kept a case that has not failed from its full size. It may tell the size.
    std::string obstacle;
  };
  /// Give the benchmarks in their order. Each may use an even share of what the earlier ones left.
  Checked check(std::size_t index);

 private:
  /// Largest first.
  using Ladder = std::vector<Case>;

  /// A run that came to a verdict.
  struct Rung {
    std::size_t place = 0;
    CaseReport report;
    double seconds = 0;
  };

  /// The run of the largest size that is foreseen to fit its place's budget.
  std::optional<Rung> climb(const Ladder& ladder, const std::function<double(std::size_t)>& budget);
  /// Nothing if it is stopped, or comes to no verdict that a GPU would share.
  std::optional<Rung> try_rung(const Ladder& ladder, std::size_t place, double seconds,
                               CaseRunner::AtTheLimit at_the_limit);
  bool is_full_size(const Case& of_case) const;

  DeviceSession& session_;
  /// With the size that is being run in its benchmark's place.
  Plan plan_;
  const ProblemKernels& kernels_;
  std::optional<CaseRunner> runner_;
  /// Of the budget, which pays for the runs that are reported.
  double seconds_left_;
  /// On all runs, with those that only showed the way or were stopped.
  double seconds_spent_ = 0;
  /// These three are of the benchmark in hand.
  std::size_t index_ = 0;
  std::vector<Size> full_sizes_;
  std::string obstacle_;
};

}  // namespace warpjudge
