#pragma once

// A run on the emulator is one of many that a GPU might make. Where it did something that another
// order of threads, or other contents of unwritten memory, could change, it is made again in other
// Variations. If one is right and another wrong, the submission depends on luck.

#include <functional>
#include <optional>
#include <vector>

#include "harness/base/finding.hpp"
#include "harness/device/variation.hpp"

namespace warpjudge {

/// Whether a rerun's verdict tells of the submission. A limit may be met only because it is a
/// rerun.
constexpr bool is_proof(Verdict verdict) {
  return verdict <= Verdict::memory_error && verdict != Verdict::unsupported;
}

struct Attempt {
  bool has_race() const {
    return std::ranges::count(findings, Verdict::data_race, &Finding::verdict) > 0;
  }
  bool is_wrong() const {
    return has_race() || (verdict != Verdict::accepted && is_proof(verdict));
  }

  /// As for any verdict: `accepted` if the result is right.
  Verdict verdict = Verdict::accepted;
  std::vector<Finding> findings;
  /// By the emulator's clock.
  double seconds = 0;
  std::optional<Place> order_dependence;
  /// At least as many as it launched different kernels.
  std::size_t kernels = 0;
};

class Variations {
 public:
  /// Makes the run again, and stops it after some seconds.
  using Repeat = std::function<Attempt(const Variation& variation, double seconds)>;

  /// All reruns together get `seconds`, which do not count against the submission.
  Variations(std::uint64_t seed, double seconds) : seed_(seed), seconds_left_(seconds) {}

  /// The finding that says what the result depends on, if a rerun shows that. The last rerun that
  /// failed, if any did, is then the one that it speaks of. Otherwise the first attempt's findings
  /// gain what the reruns were warned of.
  std::optional<Finding> find_luck(Attempt& first, const Repeat& repeat);

 private:
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  double seconds_left_;
};

/// Puts what find_luck gave among a run's findings, and drops the reads that only might have
/// mattered.
void settle_doubts(std::vector<Finding>& findings, const std::optional<Finding>& luck);

/// An error that the emulator has proved, however a GPU's run happened to go.
bool is_luck(const Finding& finding);

}  // namespace warpjudge
