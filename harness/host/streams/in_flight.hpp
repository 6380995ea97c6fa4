#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "harness/device/device.hpp"
#include "harness/host/streams/work.hpp"

namespace warpjudge::streams {

/// The memory that is used by work which host code has not waited for.
///
/// For each byte, lane and kind of touch it keeps the last work alone: whatever comes after that
/// comes after the lane's earlier work too.
class InFlight {
 public:
  /// Past this many ranges in a lane, the oldest are forgotten.
  static constexpr std::size_t max_ranges = 1 << 20;

  /// Is given the part of an earlier touch that overlaps. Returns whether to go on.
  using Visitor = std::function<bool(const Touch& earlier, const Work& work)>;

  void add(Work work, std::vector<Touch> touches);
  void drop_ended(const Clock& ended);
  /// For memory that is freed, since its address may be given out again.
  void forget(Address start, std::uint64_t bytes);

  /// Whether it has any work that may not have ended.
  bool outlasts(const Clock& ended) const;
  /// Visits the touches of one kind, in a range, by work that may not have ended. False if the
  /// visitor stopped it.
  bool visit(Address start, std::uint64_t bytes, Touch::Kind kind, const Clock& ended,
             const Visitor& visitor);
  /// The same for all kinds that conflict with a touch.
  bool visit_conflicts(const Touch& touch, const Clock& ended, const Visitor& visitor);

 private:
  struct Use {
    Address end = 0;
    std::shared_ptr<const Work> work;
    const Place* place = nullptr;
  };
  /// By start. They do not overlap.
  using Uses = std::map<Address, Use>;

  struct Lane {
    Stamp last;
    /// By Touch::Kind.
    std::array<Uses, 4> uses;
    /// Work that is not in `uses` yet. Most is waited for before anything asks about it.
    std::deque<std::pair<std::shared_ptr<const Work>, std::vector<Touch>>> backlog;
    std::size_t backlog_ranges = 0;

    void drop_oldest();
    void catch_up();
  };

  static void erase(Uses& uses, Address start, Address end);

  std::map<std::uint32_t, Lane> lanes_;
};

}  // namespace warpjudge::streams
