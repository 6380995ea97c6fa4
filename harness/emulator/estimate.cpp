// The time of launches, from the work of a sample of their blocks.

#include <algorithm>

#include "harness/emulator/emulated_device.hpp"
#include "harness/emulator/scheduler.hpp"

namespace warpjudge::emulator {
namespace {

constexpr std::uint64_t sampled_blocks = 32;
constexpr double launch_us = 2.8;

class TrafficCounter final : public Observer {
 public:
  void access(const Access& access) override {
    if (access.region->space == Space::global)
      bytes += std::popcount(access.lanes) * access.instruction.memory.bytes;
  }

  std::uint64_t bytes = 0;
};

}  // namespace

void EmulatedDevice::begin_timing() { timed_us_ = 0; }

double EmulatedDevice::end_timing() { return std::exchange(timed_us_, std::nullopt).value_or(0); }

BlockRecord EmulatedDevice::run_timed(const Grid& grid) {
  const std::uint64_t total = grid.blocks.count();
  std::vector<std::uint64_t> sample(std::min(total, sampled_blocks));
  if (sample.empty()) return {};
  for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = total / sample.size() * i;
  TrafficCounter traffic;
  BlockRecord record = run_chosen(grid, work_left(), sample, traffic);
  const double bytes = static_cast<double>(traffic.bytes) * static_cast<double>(total) /
                       static_cast<double>(sample.size());
  *timed_us_ += launch_us + bytes / card_.peak_gbps / 1e3;
  return record;
}

}  // namespace warpjudge::emulator
