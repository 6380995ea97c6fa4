#pragma once

#include <cstdint>
#include <optional>

#include "harness/emulator/performance/counts.hpp"
#include "harness/emulator/performance/placement.hpp"
#include "harness/emulator/performance/residency.hpp"
#include "harness/emulator/performance/steps.hpp"

namespace warpjudge::emulator {

/// How much a sample may cost, in units of work with a surcharge for each line that it follows.
struct Allowance {
  /// No further block is begun after this, unless one waits for it.
  std::uint64_t for_blocks = 0;
  /// A block is cut short after this, if its loops show how much of it is left.
  std::uint64_t for_one_block = 0;
  /// After this there is no estimate.
  std::uint64_t limit = 0;
  /// Earlier work was left out, so the launch may read nonsense through no fault of its own.
  bool forgives_faults = false;
};

struct SampledLaunch {
  /// Nothing if the record has a fault.
  std::optional<Sample> sample;
  BlockRecord record;
  std::uint64_t cost = 0;
  /// Every block ran to its end.
  bool is_whole = false;
};

/// Runs some of a launch's blocks, always the same ones, and scales what they do to all of them.
SampledLaunch sample_launch(const Placement& placement, const Steps& steps,
                            const Residency& residency, const Allowance& allowance);

}  // namespace warpjudge::emulator
