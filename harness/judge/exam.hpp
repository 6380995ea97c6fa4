#pragma once

#include "harness/judge/machine.hpp"
#include "harness/judge/plan.hpp"
#include "harness/judge/report.hpp"

namespace warpjudge {

/// Runs a plan's cases in order and, if all pass and `with_timing`, times it. Fills in the report's
/// cases and performance, and adds to its notes.
void run_exam(Machine& machine, const Plan& plan, bool with_timing, Report& report);

}  // namespace warpjudge
