#pragma once

#include <cstdint>
#include <limits>

namespace warpjudge {

/// The emulator's clock. It counts work and not wall time, so a slow machine changes no verdict.
struct WorkMeter {
  /// One unit is one simple instruction for one warp.
  static constexpr double units_per_second = 100e6;

  std::uint64_t used = 0;
  /// Code that runs past this is stopped with a time_limit finding.
  std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace warpjudge
