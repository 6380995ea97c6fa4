#include "harness/judge/run/variations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/base/keyed_hash.hpp"

namespace warpjudge {
namespace {

using Order = Variation::Order;

constexpr std::array orders{Order::interleaved, Order::reversed, Order::shuffled, Order::shuffled};
/// NaN and -1, a large number of every type, the zeros that fresh memory tends to hold, a flag that
/// is up, and a very negative number.
constexpr std::array<std::uint64_t, 5> kinds_of_garbage{~std::uint64_t{0}, 0x4b4b4b4b4b4b4b4b, 0, 1,
                                                        0xcbcbcbcbcbcbcbcb};
/// A rerun is stopped when it takes this much longer than the first run. In another order that
/// proves nothing, but with garbage alone, and more time, it shows that the garbage steers a loop.
constexpr double most_slowdown = 8;
constexpr double spare_seconds = 0.02;
constexpr double spare_seconds_with_garbage = 0.2;
constexpr std::size_t max_suspects = 6;

bool is_unwritten_read(const Finding& finding) {
  return finding.kind == FindingKind::uninitialised_read;
}

const char* wording_of(Order order) {
  switch (order) {
    case Order::reversed: return "blocks, warps and lanes run highest first";
    case Order::interleaved:
      return "several blocks run at once, and threads take turns at each atomic or volatile access";
    default: return "blocks, warps and lanes take turns in an order drawn from the seed";
  }
}

/// Compares reruns with one first run.
class Comparer {
 public:
  Comparer(Attempt& first, const Variations::Repeat& repeat) : first_(first), repeat_(repeat) {}

  std::optional<Finding> try_order(Variation variation) {
    if (!differs(variation)) return std::nullopt;
    bool is_forbidden = has_found_race_;
    // The simpler order says more of the cause.
    if (variation.order == Order::interleaved && !is_forbidden && differs({Order::reversed})) {
      variation.order = Order::reversed;
      is_forbidden = has_found_race_;
    }
    Finding finding{.kind = FindingKind::order_dependent};
    if (is_forbidden) {
      finding.severity = Severity::note;
      finding.message = fmt::format("the race shows when {}", wording_of(variation.order));
      return finding;
    }
    finding.verdict = Verdict::data_race;
    finding.place = place_of_dependence(variation);
    finding.message = fmt::format("the result is {} when threads run lowest first, but {} when {}",
                                  is_right() ? "right" : "wrong", is_right() ? "wrong" : "right",
                                  wording_of(variation.order));
    finding.hint =
        variation.order == Order::reversed
            ? "A GPU starts blocks and warps in any order. Look for a thread that takes another's "
              "work as done without waiting for it, or for a missing __syncthreads() or "
              "__threadfence()."
            : "Another thread can act between any two accesses, even atomic ones. Look for a value "
              "that is read and then written in two steps, a compare-and-swap with no retry, a "
              "wait that ends too soon, or a missing __syncthreads() or __threadfence().";
    return finding;
  }

  std::optional<Finding> try_garbage(std::uint64_t garbage) {
    Variation variation = order_for_garbage_;
    variation.garbage = garbage;
    if (!differs(variation)) return std::nullopt;
    std::vector<Finding> reads;
    std::ranges::copy_if(first_.findings, std::back_inserter(reads), is_unwritten_read);
    std::ranges::stable_sort(reads, std::greater<>(), &Finding::severity);
    reads.resize(std::min(reads.size(), max_suspects));
    auto guilty = std::ranges::find_if(reads, [&](const Finding& read) {
      variation.garbage_line = read.place.line;
      return reads.size() > 1 && read.block && read.place.line != 0 && differs(variation);
    });
    // No one line's reads are enough where host code makes the read that matters.
    if (guilty == reads.end())
      guilty = std::ranges::find_if(reads, [](const Finding& read) { return !read.block; });
    Finding finding = guilty == reads.end() ? reads.front() : *guilty;
    finding.severity = Severity::error;
    finding.verdict = Verdict::wrong_answer;
    finding.message += ", and the result depends on what is there";
    return finding;
  }

  double seconds_spent = 0;
  /// More reruns would only meet the same limit.
  bool has_met_limit = false;

 private:
  bool is_right() const { return first_.verdict == Verdict::accepted; }

  /// In the first kernel whose order alone makes the difference.
  Place place_of_dependence(Variation variation) {
    const std::uint32_t kernels = std::min<std::uint32_t>(first_.kernels, max_suspects);
    for (std::uint32_t kernel = 0; kernels > 1 && kernel < kernels; ++kernel) {
      variation.only_kernel = kernel;
      if (differs(variation) && dependence_) return *dependence_;
    }
    return first_.order_dependence.value_or(Place());
  }

  bool differs(const Variation& variation) {
    const bool keeps_order = variation.order == Order::usual;
    Attempt rerun =
        repeat_(variation, most_slowdown * first_.seconds +
                               (keeps_order ? spare_seconds_with_garbage : spare_seconds));
    seconds_spent += rerun.seconds;
    has_met_limit |= !is_proof(rerun.verdict);
    has_found_race_ = rerun.has_race();
    dependence_ = rerun.order_dependence;
    if (rerun.verdict == Verdict::accepted) keep_warnings(rerun.findings, variation);
    if (!is_right()) return rerun.verdict == Verdict::accepted;
    return rerun.is_wrong() || (keeps_order && rerun.verdict == Verdict::time_limit);
  }

  void keep_warnings(std::vector<Finding>& findings, const Variation& variation) {
    for (Finding& finding : findings) {
      const bool is_known = std::ranges::any_of(first_.findings, [&](const Finding& known) {
        return known.kind == finding.kind &&
               (known.place == finding.place || known.related == finding.place);
      });
      if (!finding.block || is_known) continue;
      if (is_unwritten_read(finding)) order_for_garbage_ = {variation.order, variation.seed};
      first_.findings.push_back(std::move(finding));
    }
  }

  Attempt& first_;
  const Variations::Repeat& repeat_;
  /// Both of the last rerun.
  bool has_found_race_ = false;
  std::optional<Place> dependence_;
  /// A flag that was never cleared may be read unwritten only in some orders.
  Variation order_for_garbage_;
};

}  // namespace

std::optional<Finding> Variations::find_luck(Attempt& first, const Repeat& repeat) {
  // A race that CUDA forbids, or a limit, needs no other cause.
  if (first.has_race() || !is_proof(first.verdict)) return std::nullopt;
  Comparer comparer(first, repeat);
  // Later runs get their share.
  const auto can_afford = [&](std::size_t round) {
    return comparer.seconds_spent + first.seconds <= seconds_left_ / (round == 0 ? 1 : 3);
  };
  std::optional<Finding> luck;
  for (std::size_t round = 0; round < kinds_of_garbage.size() && !luck; ++round) {
    // The worker learns this seed, and must not learn the plan's from it.
    if (round < orders.size() && first.order_dependence && can_afford(round))
      luck = comparer.try_order({orders.at(round), keyed_hash({seed_, 1}, std::array{++draws_})});
    if (!luck && std::ranges::any_of(first.findings, is_unwritten_read) && can_afford(round))
      luck = comparer.try_garbage(kinds_of_garbage.at(round));
    if (comparer.has_met_limit && round > 0) break;
  }
  seconds_left_ -= comparer.seconds_spent;
  return luck;
}

void settle_doubts(std::vector<Finding>& findings, const std::optional<Finding>& luck) {
  std::erase_if(findings, [&](const Finding& finding) {
    return is_unwritten_read(finding) &&
           (finding.severity == Severity::note ||
            (luck && is_unwritten_read(*luck) && luck->place.line == finding.place.line));
  });
  if (luck) findings.insert(is_luck(*luck) ? findings.begin() : findings.end(), *luck);
}

bool is_luck(const Finding& finding) {
  return finding.severity == Severity::error &&
         (is_unwritten_read(finding) || finding.kind == FindingKind::order_dependent);
}

}  // namespace warpjudge
