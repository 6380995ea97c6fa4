#pragma once

#include <memory>
#include <optional>

#include "harness/judge/hints/hints.hpp"
#include "harness/judge/link.hpp"
#include "harness/judge/machine.hpp"
#include "harness/judge/plan.hpp"

namespace warpjudge {

/// Runs a plan's cases at one venue.
class Examiner {
 public:
  /// All three must outlive it.
  Examiner(Venue& venue, const Plan& plan, const ProblemKernels& kernels);

  /// Runs a case, checks it and explains a failure. Its time comes off `seconds_left`.
  CaseReport check(std::size_t index, double& seconds_left);

  struct Timed {
    /// Nothing if a run failed.
    std::optional<Timing> timing;
    /// The run that failed, or else what the runs had to say.
    CaseReport report;
  };
  /// On a GPU, samples a case until its median is steady, each time with new inputs and a checked
  /// output. On the emulator, estimates its time from a sample of its blocks.
  Timed time(std::size_t index);

  /// False once a case's buffers had to be copied.
  bool has_shared_buffers() const { return has_shared_buffers_; }

 private:
  void stage(std::size_t index, bool for_estimate);
  /// Nothing at the time limit.
  std::optional<RunReply> call(std::size_t index, const Draw& draw, double seconds);
  CaseReport run_and_check(std::size_t index, const Draw& draw, double& seconds_left,
                           double& microseconds);
  hints::Trial try_case(std::size_t index, double& seconds_left);
  void check_outputs(CaseReport& report);
  Timed measure(std::size_t index);
  Timed estimate(std::size_t index);
  Timing timing_of(std::size_t index) const;

  Venue& venue_;
  const Plan& plan_;
  std::optional<Oracle> oracle_;
  std::unique_ptr<Worker> worker_;
  std::optional<Link> link_;
  /// The last run's outputs that were not right.
  std::vector<Comparison> wrong_;
  bool has_shared_buffers_ = true;
};

}  // namespace warpjudge
