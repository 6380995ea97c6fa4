#pragma once

// Whether a measured time can be believed.

#include <optional>
#include <string>
#include <string_view>

#include "harness/judge/match/plan.hpp"
#include "harness/judge/run/samples.hpp"

namespace warpjudge {

/// A rule_violation if a run claims more time than passed on the judge's own clock.
std::optional<Finding> audit_run(double claimed_us, double judges_seconds);

/// A rule_violation if the card cannot move a case's bytes in this time. Unless the problem is
/// dense, only the outputs that must be written count.
std::optional<Finding> audit_median(const Plan& plan, std::size_t index, double median_us);

/// Whether an estimate is shorter than the card would need for the bytes that the case must move.
bool skips_work(const Plan& plan, const Timing& estimate);
/// What a report then says.
constexpr std::string_view skipped_work =
    "the run is faster than the card's memory allows, so it skips part of the work";

/// Why a time may not repeat, or nothing. The conditions are from before and after the samples.
std::string noise_in(const Samples& samples, const std::optional<Conditions>& before,
                     const std::optional<Conditions>& after);

}  // namespace warpjudge
