#include "harness/emulator/grid_runner.hpp"

#include <algorithm>

#include "harness/emulator/checks/checker.hpp"
#include "harness/emulator/scheduler.hpp"

namespace warpjudge::emulator {

GridRunner::GridRunner(const Memory& memory, const EmulatorOptions& options)
    : memory_(memory),
      threads_(options.threads > 0 ? options.threads : usable_cores()),
      shadow_(options.checks ? std::make_unique<Shadow>() : nullptr) {}

GridRunner::~GridRunner() = default;

BlockRecord GridRunner::run(Grid& grid, std::uint64_t budget) {
  const ObserverMaker make_observer = [&] {
    return shadow_ ? make_checker(grid, *shadow_) : nullptr;
  };
  const bool can_spread =
      threads_ > 1 && grid.blocks.count() > 1 && !grid.program.blocks_communicate;
  if (can_spread && (!shadow_ || shadow_->can_speculate(grid))) {
    try {
      if (shadow_) shadow_->begin_attempt(grid, true);
      return run_in_parallel(grid, budget, threads_, make_observer);
    } catch (const OrderMatters&) {
      shadow_->roll_back();
    }
  }
  if (shadow_) shadow_->begin_attempt(grid, false);
  return run_in_order(grid, budget, make_observer);
}

std::vector<Touch> GridRunner::touched() const { return {}; }

std::optional<Address> GridRunner::first_unwritten(Address start, std::uint64_t bytes) {
  if (!shadow_) return std::nullopt;
  const Region& buffer = *memory_.find(start);
  const std::optional<std::uint64_t> offset =
      shadow_->first_unwritten(buffer, start - buffer.address, bytes);
  return offset ? std::optional(buffer.address + *offset) : std::nullopt;
}

bool GridRunner::is_blank(Address buffer) {
  const Region& region = *memory_.find(buffer);
  return std::ranges::all_of(
      std::span(shadow_->of(region).stripes, divide_up(region.spec.bytes, stripe_bytes)),
      [](const Stripe& each) { return each.written == decltype(each.written){}; });
}

void GridRunner::before_read(Address /*start*/, std::uint64_t /*bytes*/) {}

void GridRunner::before_write(Address start, std::uint64_t bytes) {
  const Region& buffer = *memory_.find(start);
  if (shadow_) shadow_->mark_written(buffer, start - buffer.address, bytes);
}

void GridRunner::after_release(Address buffer) {
  if (shadow_) shadow_->forget(*memory_.find(buffer));
}

}  // namespace warpjudge::emulator
