#include "harness/emulator/performance/caches.hpp"

#include <algorithm>

namespace warpjudge::emulator {
namespace {

/// L1 and shared memory are one store, of which this much is always L1.
constexpr double least_l1_bytes = 28 << 10;
/// A group of neighbours in the sample, and block 0.
constexpr std::uint32_t few_blocks = 5;

std::uint64_t key_of(const Region& region, const LineUse& use) {
  return region.address / line_bytes + use.number;
}

/// The sectors of the bursts that hold these.
unsigned whole_bursts(unsigned sectors) {
  const unsigned bursts = (sectors | sectors >> 1) & 0b0101;
  return bursts | bursts << 1;
}

}  // namespace

Caches::Caches(const Placement& placement, const Residency& residency)
    : placement_(placement), residency_(residency) {
  const Card& card = placement.profile.card;
  const double warps = placement.grid.warps_per_block();
  const auto blocks = static_cast<double>(placement.blocks_at_once);
  const double unused_shared_bytes =
      std::max(0.0, card.shared_bytes_per_multiprocessor - blocks * placement.grid.shared_bytes);
  // Lines are lost to conflicts and to stores well before the cache is full.
  const double lines = (least_l1_bytes + unused_shared_bytes) / line_bytes * 0.75;
  l1_lines_ = lines / (blocks * warps);
  spare_l1_lines_ = placement.waves() > 1 ? lines / 2 : 0;
  l2_lines_ = usable_l2_bytes(card) / line_bytes /
              (static_cast<double>(placement.resident_blocks()) * warps);
}

Caches::Line& Caches::enter(const Visit& visit, const LineUse& use, Touches& touches) {
  const std::uint64_t key = key_of(*visit.access.region, use);
  Line& line = lines_[key];
  if (line.block == visit.block) return line;
  visit.buffer.lowest = std::min(visit.buffer.lowest, key * line_bytes);
  visit.buffer.highest = std::max(visit.buffer.highest, key * line_bytes);
  if (line.blocks > 0) ++touches.shared_lines;
  if (line.blocks <= few_blocks) {
    ++line.blocks;
  } else if (!line.is_everywhere && line.written == 0 && spare_l1_lines_ >= 1) {
    line.is_everywhere = true;
    --spare_l1_lines_;
  }
  line.block = visit.block;
  line.in_l1 = 0;
  return line;
}

bool Caches::fetch(Line& line, unsigned sectors, BufferTraffic& buffer) {
  const unsigned bursts = whole_bursts(sectors & ~line.written) & ~line.read;
  if (bursts == 0) return false;
  if (line.read == 0) ++buffer.read.lines;
  buffer.read.bytes += sector_bytes * std::popcount(bursts);
  line.read |= bursts;
  return true;
}

void Caches::dirty(Line& line, const LineUse& use, BufferTraffic& buffer) {
  if (line.written == 0) ++buffer.written.lines;
  buffer.written.bytes += sector_bytes * std::popcount(use.sectors() & ~line.written);
  line.written |= use.sectors();
}

double Caches::first_touch_ns(const Region& region, const LineUse& use) const {
  const CardProfile& profile = placement_.profile;
  const auto bytes = static_cast<double>(region.spec.bytes);
  // Blocks outside the sample will have brought in a buffer that is small for its launch.
  const bool is_small = bytes < line_bytes * placement_.blocks && placement_.waves() > 1 &&
                        bytes < usable_l2_bytes(profile.card);
  const bool is_held = residency_.bytes_held(key_of(region, use) * line_bytes) > 0;
  return is_small || is_held ? profile.l2_latency_ns : profile.dram_latency_ns;
}

double Caches::read(const Visit& visit) {
  const CardProfile& profile = placement_.profile;
  const std::uint32_t warp = visit.access.warp.index;
  const std::span<const LineUse> uses = visit.footprint.lines();
  double latency = profile.l1_latency_ns;
  std::uint32_t misses = 0;
  for (const LineUse& use : uses) {
    Line& line = enter(visit, use, visit.buffer.read);
    if (line.is_everywhere) continue;
    const bool is_own = line.in_l1 != 0 && line.warp == warp;
    const double age = is_own ? std::max<double>(visit.fetched - line.fetched_at, uses.size()) : 0;
    if (age > l1_lines_) line.in_l1 = 0;
    const unsigned missing = use.sectors() & ~line.in_l1;
    if (missing != 0 || !is_own) line.fetched_at = visit.fetched;
    line.warp = warp;
    if (missing == 0) continue;

    misses += line.in_l1 == 0 ? 1 : 0;
    line.in_l1 |= missing;
    ++visit.requests.l2_reads;
    visit.requests.l2_read_sectors += std::popcount(missing);
    latency = std::max(latency, profile.l2_latency_ns);
    if (fetch(line, missing, visit.buffer)) {
      latency = std::max(latency, first_touch_ns(*visit.access.region, use));
    } else if (age > l2_lines_ && line.blocks == 1 &&
               static_cast<double>(visit.buffer.size) > usable_l2_bytes(profile.card)) {
      visit.buffer.reread_bytes += sector_bytes * std::popcount(missing);
      latency = profile.dram_latency_ns;
    }
  }
  visit.fetched += misses;
  return latency;
}

void Caches::write(const Visit& visit) {
  for (const LineUse& use : visit.footprint.lines()) {
    dirty(enter(visit, use, visit.buffer.written), use, visit.buffer);
    ++visit.requests.l2_writes;
    visit.requests.l2_write_sectors += std::popcount(use.sectors());
    visit.requests.l2_partial_sectors += use.partial_sectors();
  }
  visit.buffer.stored_bytes += visit.footprint.bytes();
}

double Caches::update_atomically(const Visit& visit, const Step& step) {
  const CardProfile& profile = placement_.profile;
  const bool is_merged =
      step.is_mergeable && visit.footprint.bytes() == visit.access.instruction.memory.bytes;
  const double turn_ns = step.is_float_atomic ? profile.contended_float_atomic_ns
                                              : profile.contended_integer_atomic_ns;
  double latency = profile.l2_latency_ns;
  for (const LineUse& use : visit.footprint.lines()) {
    Line& line = enter(visit, use, visit.buffer.written);
    if (fetch(line, use.sectors(), visit.buffer))
      latency = std::max(latency, first_touch_ns(*visit.access.region, use));
    dirty(line, use, visit.buffer);

    const unsigned repeats = is_merged ? 0 : most_alike(visit.access, use.number, 0) - 1;
    const unsigned turns = std::popcount(use.sectors()) + repeats;
    visit.requests.atomic_sectors += turns;
    visit.buffer.atomic_ns += turns * turn_ns;
    Contention& contention =
        contention_[key_of(*visit.access.region, use) / (atomic_stretch_bytes / line_bytes)];
    contention.ns += turns * turn_ns;
    if (std::exchange(contention.last_block, visit.block) != visit.block) ++contention.blocks;
  }
  return latency;
}

double Caches::hottest_atomic_ns(std::uint32_t blocks, double scale) const {
  double most = 0;
  for (const auto& [key, stretch] : contention_) {
    // A stretch that only a few neighbours share may be theirs alone.
    const bool is_common = stretch.blocks > few_blocks && 2 * stretch.blocks > blocks;
    most = std::max(most, stretch.ns * (is_common ? scale : 1));
  }
  return most;
}

}  // namespace warpjudge::emulator
