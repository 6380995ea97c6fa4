#pragma once

#include <cstdint>
#include <unordered_map>

#include "harness/emulator/performance/counts.hpp"
#include "harness/emulator/performance/footprint.hpp"
#include "harness/emulator/performance/placement.hpp"
#include "harness/emulator/performance/residency.hpp"
#include "harness/emulator/performance/steps.hpp"

namespace warpjudge::emulator {

/// Follows the lines of global memory that a launch's sample touches, to tell how far each access
/// must go: a sector that its own block has read is in L1, and one that another block has is in L2.
///
/// The emulator runs warps one after another, and a card runs them side by side. So a line's age is
/// what its own warp has fetched since, times the warps that share the cache.
class Caches {
 public:
  /// One access, and where its counts go.
  struct Visit {
    const Access& access;
    const Footprint& footprint;
    /// Numbers the block within the sample, from 1.
    std::uint32_t block;
    /// The lines that the warp has fetched so far.
    std::uint32_t& fetched;
    Requests& requests;
    BufferTraffic& buffer;
  };

  Caches(const Placement& placement, const Residency& residency);

  /// Gives the latency in nanoseconds.
  double read(const Visit& visit);
  void write(const Visit& visit);
  double update_atomically(const Visit& visit, const Step& step);

  std::size_t lines() const { return lines_.size(); }
  /// The most time for atomics on any one stretch, in a grid `scale` times as large as a sample of
  /// `blocks`.
  double hottest_atomic_ns(std::uint32_t blocks, double scale) const;

 private:
  struct Line {
    /// Who touched it last, and the sectors that that block's L1 has.
    std::uint32_t block = 0;
    std::uint32_t fetched_at = 0;
    std::uint8_t warp = 0;
    std::uint8_t in_l1 = 0;
    /// Sectors, over the whole sample.
    std::uint8_t read = 0;
    std::uint8_t written = 0;
    /// The blocks that have touched it, up to a few.
    std::uint8_t blocks = 0;
    /// So many blocks read it that every L1 has it.
    bool is_everywhere = false;
  };
  struct Contention {
    double ns = 0;
    std::uint32_t blocks = 0;
    std::uint32_t last_block = 0;
  };

  Line& enter(const Visit& visit, const LineUse& use, Touches& touches);
  /// Whether any of the sectors must come from DRAM.
  static bool fetch(Line& line, unsigned sectors, BufferTraffic& buffer);
  static void dirty(Line& line, const LineUse& use, BufferTraffic& buffer);
  double first_touch_ns(const Region& region, const LineUse& use) const;

  const Placement& placement_;
  const Residency& residency_;
  /// The lines that each warp can count on.
  double l1_lines_;
  double l2_lines_;
  /// How many more lines can be in every L1.
  double spare_l1_lines_;
  std::unordered_map<std::uint64_t, Line> lines_;
  std::unordered_map<std::uint64_t, Contention> contention_;
};

}  // namespace warpjudge::emulator
