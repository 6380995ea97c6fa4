#include "harness/emulator/performance/estimator.hpp"

#include <algorithm>

#include "harness/emulator/performance/sampler.hpp"

namespace warpjudge::emulator {
namespace {

// What sampling may cost, as in Allowance.
constexpr std::uint64_t cost_for_blocks = 500'000;
constexpr std::uint64_t cost_for_one_block = 4'000'000;
constexpr std::uint64_t cost_limit = 30'000'000;
/// Past these, a run's launches get smaller samples, and then none if the kernel has had one.
constexpr std::uint64_t cost_of_full_samples = 3'000'000;
constexpr std::uint64_t cost_of_all_samples = 8'000'000;

/// Copies and fills move this much in all, and after that only the start of each.
constexpr std::uint64_t max_moved_bytes = 128 << 20;
constexpr std::uint64_t least_moved_bytes = 16 << 10;

/// Of the run's time, for advice to be worth reading.
constexpr double least_wasted_share = 0.2;
constexpr std::size_t max_advice = 5;

}  // namespace

BlockRecord Estimator::launch(const Grid& grid, const KernelResources& kernel,
                              std::uint64_t work_left) {
  if (grid.blocks.count() == 0) return {};
  const Placement placement(profile_, grid, kernel);
  Precedent& precedent = precedents_[{&grid.program, grid.threads.count()}];
  if (precedent.blocks > 0 && cost_ > cost_of_all_samples) {
    has_skipped_work_ = true;
    add_launch(precedent, placement.blocks);
    return {};
  }

  const Allowance allowance{.for_blocks = cost_for_blocks / (cost_ > cost_of_full_samples ? 16 : 1),
                            .for_one_block = std::min(cost_for_one_block, work_left / 32),
                            .limit = std::min(cost_limit, work_left / 2),
                            .forgives_faults = has_skipped_work_};
  const Steps& steps = steps_.try_emplace(&grid.program, grid.program).first->second;
  SampledLaunch sampled = sample_launch(placement, steps, residency_, allowance);
  cost_ += sampled.cost + Block::footprint(grid) / 32 + grid.program.code.size();
  has_skipped_work_ |= !sampled.is_whole;
  if (sampled.sample) {
    const Bounds bounds = bounds_of(placement, *sampled.sample, residency_);
    precedent = {placement.blocks, bounds.total(), advise(placement, *sampled.sample, bounds)};
    add_launch(precedent, placement.blocks);
  }
  return std::move(sampled.record);
}

void Estimator::add_launch(const Precedent& precedent, double blocks) {
  // Fewer blocks than multiprocessors take no less time.
  const double least = profile_.card.multiprocessors;
  const double scale = std::max(blocks, least) / std::max(precedent.blocks, least);
  add_operation(cold_start_ns(profile_) + scale * precedent.ns);
  for (const Advice& advice : precedent.advice) {
    const Finding& finding = advice.finding;
    Waste& waste = wastes_[{finding.kind, finding.place.file, finding.place.line}];
    waste.ns += scale * advice.wasted_ns;
    if (advice.wasted_ns > waste.worst.wasted_ns) waste.worst = advice;
  }
}

void Estimator::add_operation(double ns) {
  ns_ += ns + (std::exchange(starts_segment_, false) ? profile_.first_launch_ns
                                                     : profile_.next_launch_ns);
}

std::uint64_t Estimator::worth_moving(std::uint64_t bytes) {
  if (bytes > least_moved_bytes && moved_bytes_ + bytes > max_moved_bytes) {
    has_skipped_work_ = true;
    return least_moved_bytes;
  }
  moved_bytes_ += bytes;
  return bytes;
}

std::uint64_t Estimator::copy(Address to, Address from, std::uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  add_operation(copy_ns(profile_, std::max(0.0, size - residency_.bytes_held(from)), size));
  residency_.use(from, from + bytes, size);
  residency_.use(to, to + bytes, size);
  residency_.end_operation();
  return worth_moving(bytes);
}

std::uint64_t Estimator::fill(Address to, std::uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  add_operation(copy_ns(profile_, 0, size));
  residency_.use(to, to + bytes, size);
  residency_.end_operation();
  return worth_moving(bytes);
}

void Estimator::transfer(std::uint64_t bytes) {
  ns_ += profile_.transfer_ns + static_cast<double>(bytes) / profile_.transfer_gbps;
  starts_segment_ = true;
}

std::vector<Finding> Estimator::advice() const {
  std::vector<const Waste*> costly;
  for (const auto& [key, waste] : wastes_) {
    if (waste.ns >= least_wasted_share * ns_) costly.push_back(&waste);
  }
  std::ranges::stable_sort(costly, std::greater{}, &Waste::ns);
  std::vector<Finding> findings;
  for (const Waste* waste : costly) {
    if (findings.size() < max_advice) findings.push_back(waste->worst.finding);
  }
  return findings;
}

}  // namespace warpjudge::emulator
