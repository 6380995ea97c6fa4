#pragma once

#include <vector>

#include "harness/base/finding.hpp"
#include "harness/emulator/performance/model.hpp"

namespace warpjudge::emulator {

/// Something that a launch could do better, and about how much of its time that accounts for.
struct Advice {
  Finding finding;
  double wasted_ns = 0;
};

/// All that wastes any time, however little. A kind and line may come more than once.
std::vector<Advice> advise(const Placement& placement, const Sample& sample, const Bounds& bounds);

}  // namespace warpjudge::emulator
