#pragma once

// Stand-ins for a case that is too much work. A solution need only be right for the kind of sizes
// that its problem has, so each meets the problem's conditions, and keeps all that the case and the
// visible cases have in common: a size's factors, its being a square, and sizes that are equal,
// ordered, multiples of each other, or another's sum or product.

#include <cstdint>
#include <vector>

#include "harness/problem/problem.hpp"

namespace warpjudge {

/// Which sizes are the last to shrink.
enum class Spare : std::uint8_t {
  /// None: the largest goes first, and down to 1.
  nothing,
  /// Those that a grid follows, such as the sides of a product. If that is all of them, the first.
  breadth,
  /// The others, which are what a thread or a block loops over.
  depth,
};

/// Ever smaller cases, each with about half of one size of the last. A spared size stops on the way
/// too, since a cap is often at just half. Empty if there are none.
///
/// A size keeps its remainder by the largest power of two that it still holds, so its edge is as
/// ragged for a block as it was: 4097 becomes 2049. Where sizes are spared, each also keeps those
/// of its factors that a tile may count on, 3 and the powers of two up to 64, until only they are
/// left.
std::vector<Case> smaller_cases(const Signature& signature, const Case& of_case, Spare spare);

}  // namespace warpjudge
