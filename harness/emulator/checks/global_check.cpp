#include "harness/emulator/checks/global_check.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

#include "harness/emulator/costs.hpp"

namespace warpjudge::emulator {
namespace {

/// Holds a stripe's lock, where one is needed. It is held for tens of nanoseconds.
class StripeLock {
 public:
  StripeLock(Stripe& stripe, bool is_needed) : lock_(stripe.lock), is_held_(is_needed) {
    while (is_needed && lock_.exchange(1, std::memory_order_acquire) != 0)
      std::this_thread::yield();
  }
  StripeLock(const StripeLock&) = delete;
  ~StripeLock() {
    if (is_held_) lock_.store(0, std::memory_order_release);
  }

 private:
  std::atomic_ref<std::uint32_t> lock_;
  bool is_held_;
};

/// The first lanes, as many as lie in one stripe.
Mask leading_lanes(const Access& access, Mask lanes, std::uint64_t stripe) {
  if (access.is_contiguous && access.offsets.back() / stripe_bytes == stripe) return lanes;
  Mask rest = lanes;
  while (rest != 0 && access.offsets[first_lane(rest)] / stripe_bytes == stripe) rest &= rest - 1;
  return lanes & ~rest;
}

}  // namespace

void GlobalCheck::begin_block(const Block& block) {
  is_watched_ = shadow_.watches(block.number);
  has_acquired_ = 0;
  fenced_ = 0;
  if (is_watched_)
    timeline.begin(shadow_.first_epoch(0), shadow_.first_epoch(block.number),
                   shadow_.first_epoch(block.number + 1));
}

void GlobalCheck::publish_reads(const Block& block) {
  if (!is_watched_ || !block.grid.program.blocks_communicate) return;
  Shadow::Published& published = shadow_.published(block.number);
  published.reads = timeline.advance() - shadow_.first_epoch(block.number);
}

void GlobalCheck::fence(const Block& block) {
  if (!is_watched_ || !block.grid.program.blocks_communicate) return;
  publish_reads(block);
  fenced_ = shadow_.published(block.number).reads;
}

void GlobalCheck::hand_on(const BarrierEvent& event) {
  if (has_acquired_ != 0) has_acquired_ |= event.waiting;
}

void GlobalCheck::track_written(const Access& access, Stripe& stripe, Mask lanes) {
  const MemoryUse& use = access.instruction.memory;
  const std::uint32_t words = words_in(use.bytes);
  if (std::ranges::all_of(stripe.written, [](std::uint64_t flags) { return ~flags == 0; })) return;
  for (const unsigned lane : each(lanes)) {
    const std::uint64_t word = access.offsets[lane] / word_bytes % stripe_words;
    std::uint64_t& flags = stripe.written[word / 64];
    const std::uint64_t touched = ((std::uint64_t{1} << words) - 1) << (word % 64);
    if (uses_old_value(use.role) && (flags & touched) == 0) reporter_.unwritten(access, lane);
    if (is_write(use.role)) flags |= touched;
  }
}

void GlobalCheck::track_gaps(const Access& access, Stripe& stripe, Gaps& gaps, Mask lanes) {
  const MemoryUse& use = access.instruction.memory;
  constexpr std::uint8_t whole_word = 15;
  for (const unsigned lane : each(lanes)) {
    const std::uint64_t word = access.offsets[lane] / word_bytes % stripe_words;
    if (use.bytes >= word_bytes) {
      if (is_write(use.role)) std::fill_n(&gaps.now[word], words_in(use.bytes), 0);
      continue;
    }
    std::uint64_t& flags = stripe.written[word / 64];
    const std::uint64_t flag = std::uint64_t{1} << (word % 64);
    const std::uint8_t missing = (flags & flag) == 0 ? whole_word : gaps.now[word];
    const std::uint8_t touched = bytes_within_word(access.offsets[lane], use.bytes);
    if (uses_old_value(use.role) && (missing & touched) == touched)
      reporter_.unwritten(access, lane);
    if (!is_write(use.role)) continue;
    gaps.now[word] = missing & ~touched;
    flags |= flag;
  }
}

void GlobalCheck::check_stripe(const Access& access, BufferShadow& buffer, std::uint64_t index,
                               Mask lanes, const WordCheck* check) {
  const MemoryUse& use = access.instruction.memory;
  const std::uint32_t attempt = shadow_.attempt();
  const bool writes = is_write(use.role);
  Stripe& stripe = buffer.stripes[index];
  const StripeLock lock(stripe, shadow_.is_speculative());
  if (writes && stripe.written_in != attempt) {
    stripe.written_in = attempt;
    stripe.written_before = stripe.written;
    if (stripe.has_gaps) buffer.gaps[index].before = buffer.gaps[index].now;
    const std::uint64_t start = index * stripe_bytes;
    if (shadow_.is_speculative())
      std::memcpy(buffer.backup + start, access.data + start,
                  std::min(stripe_bytes, buffer.region.spec.bytes - start));
  }
  if (!buffer.is_initialised) {
    stripe.has_gaps |= writes && use.bytes < word_bytes;
    if (stripe.has_gaps) track_gaps(access, stripe, buffer.gaps[index], lanes);
    track_written(access, stripe, lanes);
  }
  if (check == nullptr) return;

  // Records that this attempt cannot have set are not looked at, and so never take memory.
  const bool has_others = (writes ? stripe.read_in : stripe.written_in) == attempt;
  if (!writes) stripe.read_in = attempt;
  check->run(lanes, buffer.writes, buffer.reads, has_others);
}

void GlobalCheck::access(const Access& access) {
  const MemoryUse& use = access.instruction.memory;
  const BufferSpec& spec = access.region->spec;
  if (spec.read_only && spec.initialised) return;
  if (fenced_ != 0 && is_write(use.role))
    shadow_.published(access.warp.block->number).writes = std::exchange(fenced_, 0);
  BufferShadow& buffer = shadow_.of(*access.region);
  if (spec.read_only && buffer.is_initialised) return;

  const WordCheck check(access, timeline, reporter_, &shadow_, has_acquired(access.warp.index));
  const bool looks_for_races =
      is_watched_ && !spec.read_only && can_race(use.role, Space::global) && use.site != 0;
  std::uint64_t& work = access.warp.block->record.work;
  work += cost::checked_words(access.lanes, words_in(use.bytes));
  const std::uint32_t stripe_cost =
      4 * spec.bytes > cost::cached_bytes ? cost::far_stripe : cost::near_stripe;
  for (Mask rest = access.lanes; rest != 0; work += stripe_cost) {
    const std::uint64_t stripe = access.offsets[first_lane(rest)] / stripe_bytes;
    const Mask lanes = leading_lanes(access, rest, stripe);
    check_stripe(access, buffer, stripe, lanes, looks_for_races ? &check : nullptr);
    rest &= ~lanes;
  }
}

}  // namespace warpjudge::emulator
