#pragma once

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "harness/emulator/memory.hpp"

namespace warpjudge::emulator {

/// Large cards keep a line in both halves of L2, so only about half of it holds distinct data.
inline double usable_l2_bytes(const Card& card) { return 0.5 * static_cast<double>(card.l2_bytes); }

/// What earlier work of the same run has left in L2: for each buffer, the part last used.
class Residency {
 public:
  explicit Residency(const Card& card) : capacity_(usable_l2_bytes(card)) {}

  /// Of the part that holds this address.
  double bytes_held(Address address) const {
    const auto found = uses_.find(address >> id_shift);
    if (found == uses_.end()) return 0;
    const Use& use = found->second;
    const bool is_inside = use.lowest <= address && address <= use.highest;
    return is_inside && moved_ - use.began <= capacity_ ? use.bytes : 0;
  }

  /// Call this for each buffer of a launch or copy, and then end_operation.
  void use(Address lowest, Address highest, double bytes) {
    uses_[lowest >> id_shift] = {lowest, highest, moved_, bytes};
    moving_ += bytes;
  }
  void end_operation() { moved_ += std::exchange(moving_, 0); }

 private:
  struct Use {
    Address lowest = 0;
    Address highest = 0;
    double began = 0;
    double bytes = 0;
  };

  double capacity_;
  double moved_ = 0;
  double moving_ = 0;
  std::unordered_map<std::uint64_t, Use> uses_;
};

}  // namespace warpjudge::emulator
