#pragma once

#include <memory>
#include <span>
#include <vector>

#include "harness/compile/program.hpp"
#include "harness/emulator/work_meter.hpp"
#include "harness/host/runtime.hpp"

namespace warpjudge {

class Launcher;

/// What a solution is allowed and how it is called.
struct Setup {
  Program program;
  /// A launcher, or a bare kernel.
  Declaration entry;
  Card card;
  std::uint64_t memory_limit_bytes = 0;
};

struct CallArgument {
  /// An index into the run's buffers, for an array.
  std::optional<std::uint32_t> buffer;
  /// For a scalar.
  std::uint64_t bits = 0;
};

/// A compiled program, loaded on a device and ready to be called on one case after another.
class Solution {
 public:
  /// The device and the meter must outlive it.
  Solution(Device& device, const Setup& setup, WorkMeter& meter);
  ~Solution();

  /// `shape` is for a bare kernel.
  Run run(const std::vector<Region>& buffers, std::span<const CallArgument> arguments,
          const LaunchShape& shape, bool timed);

 private:
  void launch_bare_kernel(std::span<const std::uint64_t> arguments, const LaunchShape& shape);

  Declaration entry_;
  Runtime runtime_;
  std::unique_ptr<Launcher> launcher_;
};

}  // namespace warpjudge
