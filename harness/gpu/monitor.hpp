#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpjudge {

/// A card's state at one moment.
struct Conditions {
  unsigned clock_mhz = 0;
  unsigned memory_clock_mhz = 0;
  /// Why the clocks are held down: "power", "heat" or "hardware".
  std::vector<std::string> throttling;
  /// Those with a compute context, ours included.
  unsigned processes = 0;
  /// How much of the last second or so some kernel was running.
  unsigned percent_busy = 0;
};

/// Asks NVML. Nothing where it is missing or does not know the card.
std::optional<Conditions> read_conditions(const std::string& gpu_uuid);

}  // namespace warpjudge
