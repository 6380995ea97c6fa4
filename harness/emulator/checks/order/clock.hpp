#pragma once

#include <cstdint>
#include <memory>

#include "harness/emulator/checks/record.hpp"

namespace warpjudge::emulator {

/// A vector clock: for any thread of a launch, the tick before which its accesses are covered.
///
/// It is a tree whose nodes never change and are shared among clocks. So a copy costs nothing, and
/// a join costs only as much as the two differ, however many blocks have passed a lock.
class Clock {
 public:
  Clock() = default;
  /// For whole warps of a block, by their numbers.
  static Clock of_warps(std::uint64_t serial, const Lanes<Tick>& ticks);
  static Clock of_lanes(std::uint64_t serial, std::uint32_t warp, const Lanes<Tick>& ticks);

  bool is_empty() const { return root_ == nullptr; }
  /// True only for copies of one clock.
  bool is_same(const Clock& other) const { return root_ == other.root_; }
  bool covers(std::uint64_t serial, std::uint32_t thread, Tick tick) const;
  /// Comes to cover all that the other does too, and adds the cost of that to `work`.
  void join(const Clock& other, std::uint64_t& work);

 private:
  struct Node;
  struct Leaf;
  using Tree = std::shared_ptr<const Node>;

  explicit Clock(Tree root) : root_(std::move(root)) {}
  static Tree leaf(std::uint64_t key, const Lanes<Tick>& ticks);
  static Tree merge(const Tree& a, const Tree& b, std::uint64_t& work);
  static Tree merge_leaves(const Tree& a, const Tree& b);
  Tick tick_at(std::uint64_t key, unsigned index) const;

  Tree root_;
};

}  // namespace warpjudge::emulator
